import { digestOf, digestOfValue } from '../host/digest.ts';
import { sortedUnique } from '../host/collections.ts';
import { inCleanForm } from '../host/text-form.ts';
import type { Project } from '../project/project.ts';
import { readableText } from '../project/readable-text.ts';
import type { CheckReport } from './check.schema.ts';

/**
 * Identifies a project by the name and the repository in its main manifest. Those are the same in every checkout,
 * unlike a path or a git remote. A project with no name is identified by its dependencies.
 */
export function repositoryIdentity({ roots }: Project): string {
  const main = roots[0]?.workspaces[0];
  const name = main?.name ?? main?.declarations.map((declaration) => declaration.name) ?? null;
  return digestOfValue({ name, repository: main?.manifest.data.repository ?? null });
}

/** The digests of source files, by which a plan later tells that a check is out of date. */
export function sourceDigests(project: Project, files: string[]): CheckReport['sources'] {
  return sortedUnique(files).map((path) => ({ path, digest: digestOf(inCleanForm(readableText(project, path))) }));
}
