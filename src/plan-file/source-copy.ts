import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sortedBy } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import { configDirectory } from '../host/directories.ts';
import { writeFileAtomically } from '../host/files.ts';
import { isConfigFile } from '../modules/tsconfigs.ts';
import type { Project } from '../project/project.ts';
import { readableText } from '../project/readable-text.ts';
import { isSourceFile } from '../usage/analyzers.ts';
import { ProjectSources } from '../usage/project-sources.ts';
import type { Plan } from './plan.schema.ts';

// Verify must tell a new compiler error from an old one. Compiling for every plan would be slow, and most never need
// it. So a copy of the source is kept instead, beside the journals, where only the user can read it.

const MOST_KEPT = 20;

export function isCompiled(path: string): boolean {
  return isSourceFile(path) || isConfigFile(path);
}

/** The text of each file that a compiler reads, by its path. */
export function compiledFiles(project: Project): Map<string, string> {
  return new Map(
    new ProjectSources(project).files.filter(isCompiled).map((path) => [path, readableText(project, path)]),
  );
}

export function hasSourceCopy(plan: Plan, project: Project): boolean {
  return existsSync(pathOf(plan, project));
}

/** If the copy can't be kept, verify uses git, or reports that it can't tell. */
export async function keepSourceCopy(plan: Plan, project: Project): Promise<void> {
  const path = pathOf(plan, project);
  const folder = dirname(path);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await writeFileAtomically(path, gzipSync(JSON.stringify([...compiledFiles(project)]), { level: 1 }));
    const copies = readdirSync(folder).map((name) => ({ name, age: -statSync(join(folder, name)).mtimeMs }));
    for (const { name } of sortedBy(copies, ({ age }) => age).slice(MOST_KEPT))
      rmSync(join(folder, name), { force: true });
  } catch {
    return;
  }
}

export function readSourceCopy(plan: Plan, project: Project): Map<string, string> | null {
  try {
    return new Map(JSON.parse(gunzipSync(readFileSync(pathOf(plan, project))).toString()) as [string, string][]);
  } catch {
    return null;
  }
}

function pathOf({ fingerprint }: Plan, { directory }: Project): string {
  return configDirectory('sources', `${stableId(directory, fingerprint)}.json.gz`);
}
