import { sortedUnique } from '../host/collections.ts';
import { objectOf } from '../host/json.ts';
import type { Workspace } from '../project/install-root.ts';
import { allWorkspaces, openProject } from '../project/project.ts';
import type { ProjectOptions } from './context.ts';

/** A shell expands the words that it completes, so a name with any other character is not offered. */
const PLAIN_WORD = /^[\w@./:-]+$/;

const NAMES_IN = {
  dependencies: ({ declarations }: Workspace) => declarations.map(({ name }) => name),
  workspaces: ({ path, name }: Workspace) => [path, name ?? path],
  scripts: ({ manifest }: Workspace) => Object.keys(objectOf(manifest.data.scripts)),
};
export type NameKind = keyof typeof NAMES_IN;

/** The project's names that a shell can offer. It reads no lock and asks no registry. */
export async function namesToComplete(kind: NameKind, { cwd = process.cwd() }: ProjectOptions): Promise<string[]> {
  const names = allWorkspaces(await openProject(cwd)).flatMap(NAMES_IN[kind]);
  return sortedUnique(names.filter((name) => PLAIN_WORD.test(name)));
}
