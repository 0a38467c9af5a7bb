import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import { portablePath } from '../host/files.ts';
import { plainLine, withoutCredentials } from '../host/plain-text.ts';
import { sourceLines } from '../host/text-form.ts';
import type { Site } from '../impact/findings.schema.ts';
import { declarationIn } from '../project/declaration-site.ts';
import { readableText } from '../project/readable-text.ts';
import { repositoryAround } from '../project/repository.ts';

export type Place = Omit<Site, 'via'>;

const WIDTH = 100;

/** The files that a report speaks of, as they are on disk. */
export class SourceLines {
  readonly #directory: string;
  /** The project's folder in its repository. */
  readonly #folder: string;
  readonly #lines = new Map<string, string[]>();

  constructor(directory: string) {
    this.#directory = directory;
    this.#folder = portablePath(repositoryAround(directory) ?? directory, directory);
  }

  lineAt({ file, line }: Place): string {
    return remembered(this.#lines, file, () => sourceLines(this.#textOf(file)))[line - 1] ?? '';
  }

  /** The line as it may be shown: a long one is cut to the part around the place. */
  excerptAt(place: Place): string {
    const text = withoutCredentials(this.lineAt(place));
    const start = text.trim().length > WIDTH ? Math.max(0, place.column - WIDTH / 2) : 0;
    const shown = plainLine(text.slice(start)).trim();
    return (text.slice(0, start).trim() ? '…' : '') + clipped(shown, WIDTH);
  }

  /** Where the first of these workspaces declares a package, or else the top of its manifest. */
  declarationOf(name: string, [workspace = '.']: string[]): Place {
    const file = posix.join(workspace, 'package.json');
    return { file, line: 1, column: 1, ...declarationIn(this.#textOf(file), name) };
  }

  /** A host knows a file by its path from the top of the repository. */
  pathInRepository(file: string): string {
    return posix.join(this.#folder, file);
  }

  #textOf(file: string): string {
    return readableText({ directory: this.#directory }, file);
  }
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
