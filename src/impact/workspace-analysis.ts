import { posix } from 'node:path';
import type { WorkspaceResult } from './job.ts';
import { compareTypes } from './types/compare-types.ts';
import { Workspace, type WorkspaceInputs } from './workspace.ts';

export async function analyseWorkspace(inputs: WorkspaceInputs): Promise<WorkspaceResult> {
  const workspace = new Workspace(inputs);
  const types = compareTypes(workspace);
  for (const compiler of Object.values(workspace.compilers)) compiler.close();
  const unread = [...workspace.configs.faults].map(([path, message]) => ({
    file: posix.relative(inputs.job.project, path),
    reason: 'malformed-config',
    message,
  }));
  return { symptoms: types.symptoms, checkedLines: types.checkedLines, reaches: [], blind: [], unread };
}
