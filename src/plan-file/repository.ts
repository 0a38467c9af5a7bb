import type { Project } from '../project/project.ts';
import type { CheckReport } from './check.schema.ts';

export function repositoryIdentity(_project: Project): string {
  return '';
}

/** The digests of source files, by which a plan later tells that a check is out of date. */
export function sourceDigests(_project: Project, _files: string[]): CheckReport['sources'] {
  return [];
}
