import type { Task } from '../host/task.ts';
import type { Project } from '../project/project.ts';
import type { UsageIndex } from './usage-index.ts';

export interface ScanOptions extends Task {
  /** Only these packages. By default, every name that a workspace declares. */
  names?: string[];
  /** Only the files that these workspaces own. */
  workspaces?: string[];
  sourceCache?: boolean;
}

export async function scanUsage(_project: Project, _options: ScanOptions = {}): Promise<UsageIndex> {
  return { imports: [], uses: [], tooling: [], warnings: [] };
}
