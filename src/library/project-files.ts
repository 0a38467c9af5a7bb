import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { exists, isInside, readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import { sourceLines } from '../host/text-form.ts';
import type { Site } from '../impact/findings.schema.ts';
import { findProjectDirectory } from '../project/find-root.ts';
import type { ProjectOptions } from './context.ts';

export interface SourceExcerpt {
  /** The file, absolute and with no symbolic link in it. */
  path: string;
  /** The number of the first of `lines`. */
  firstLine: number;
  lines: string[];
}

type Where = Pick<ProjectOptions, 'cwd'>;

const CONTEXT_LINES = 2;

/** The absolute path that a path relative to the project means. */
export async function pathInProject(path: string, { cwd = process.cwd() }: Where = {}): Promise<string> {
  return resolve(await findProjectDirectory(cwd), path);
}

/** The lines around a site, as they are now. A plan may come from anyone, so nothing outside the project is read. */
export async function sourceAround({ file, line }: Site, where: Where = {}): Promise<SourceExcerpt> {
  const directory = await pathInProject('.', where);
  const isPresent = isInside(directory, file) && exists(directory, file);
  const path = isPresent ? realpathSync(resolve(directory, file)) : null;
  const source = path && isInside(directory, path) && readTextFile(directory, file, LIMITS.sourceBytes);
  if (!source) throw new ApmError('no-such-file', `This project has no file ${file}.`);

  const lines = sourceLines(source.text.replace(/\r?\n$/, ''));
  if (lines[line - 1] === undefined) throw new ApmError('no-such-line', `${file} has no line ${line} now.`);
  const firstLine = Math.max(1, line - CONTEXT_LINES);
  return { path, firstLine, lines: lines.slice(firstLine - 1, line + CONTEXT_LINES) };
}
