import { remembered } from '../../../host/collections.ts';
import type { TextFile } from '../../../host/files.ts';
import type { Workspace } from '../../../project/install-root.ts';
import { type Project, ownerFinder } from '../../../project/project.ts';
import { declaredEntries, sourceCandidates } from './entry-points.ts';
import type { ModuleResolver } from './module-resolver.ts';

interface Offered {
  files: string[];
  /** What the paths behind each `*` pattern begin with. */
  prefixes: string[];
}

/** Tells whether a workspace's manifest offers a file to other packages. An app's `main` that exports nothing is not one. */
export function offeredFileFilter(project: Project, resolver: ModuleResolver): (file: TextFile) => boolean {
  const ownerOf = ownerFinder(project);
  const known = new Map<Workspace, Offered>();
  return ({ path, text }) => {
    const workspace = ownerOf(path);
    if (!workspace) return false;
    const { files, prefixes } = remembered(known, workspace, () => offeredBy(workspace, project, resolver));
    return (files.includes(path) || prefixes.some((prefix) => path.startsWith(prefix))) && /\bexports?\b/.test(text);
  };
}

function offeredBy(workspace: Workspace, project: Project, resolver: ModuleResolver): Offered {
  const entries = declaredEntries(workspace);
  const prefixOf = (pattern: string): string | undefined =>
    sourceCandidates(workspace, pattern)
      .map((candidate) => candidate.slice(0, candidate.indexOf('*')))
      .find((prefix) => project.files.some((file) => file.startsWith(prefix)));
  return {
    files: entries.flatMap((entry) => resolver.sourcesOfEntry(workspace, entry)),
    prefixes: entries.filter((entry) => entry.includes('*')).flatMap((pattern) => prefixOf(pattern) ?? []),
  };
}
