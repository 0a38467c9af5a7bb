import { joined, placeOf } from './detection.ts';
import type { WorkspaceResult } from './job.ts';
import { reconcile } from './reconcile.ts';
import { detectInCode } from './runtime/detector.ts';
import { detectInTypes } from './types/detector.ts';
import type { Workspace } from './workspace.ts';

/** Runs the detectors that need both installs, and settles where they disagree. */
export function analyseWorkspace(workspace: Workspace): WorkspaceResult {
  const code = detectInCode(workspace);
  const doubtful = [
    ...code.unchecked,
    ...code.symptoms.flatMap(({ basis, sites }) => (basis === 'names' ? sites : [])),
  ];
  const types = detectInTypes(workspace, [...workspace.job.uses, ...doubtful]);
  const typed = new Set(types.checked.map(placeOf));
  const unchecked = code.unchecked.filter((place) => !typed.has(placeOf(place)));
  return { ...joined([{ ...code, unchecked }, types]), symptoms: reconcile(code, types), reaches: code.reaches };
}
