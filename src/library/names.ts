import { sortedUnique } from '../host/collections.ts';
import { allWorkspaces, openProject } from '../project/project.ts';
import type { ProjectOptions } from './context.ts';

/** A shell expands the words that it completes, so a name with any other character is left out. */
const PLAIN_WORD = /^[\w@./-]+$/;

/** What a shell can offer for a dependency or a workspace. It reads no lock and asks no registry. */
export async function namesToComplete(
  kind: 'dependencies' | 'workspaces',
  { cwd = process.cwd() }: ProjectOptions,
): Promise<string[]> {
  const names = allWorkspaces(await openProject(cwd)).flatMap(({ path, name, declarations }) =>
    kind === 'workspaces' ? [path, name ?? path] : declarations.map((each) => each.name),
  );
  return sortedUnique(names.filter((name) => PLAIN_WORD.test(name)));
}
