import { posix } from 'node:path';
import { type WorkspaceResult, lineOf, placeOf } from './job.ts';
import { reconcile } from './reconcile.ts';
import { type RuntimeEvidence, compareRuntime } from './runtime/compare-runtime.ts';
import { compareTypes } from './types/compare-types.ts';
import { Workspace, type WorkspaceInputs } from './workspace.ts';

/** Holds one workspace against both versions' JavaScript and both versions' types, and reconciles the two. */
export function analyseWorkspace(inputs: WorkspaceInputs): WorkspaceResult {
  const { job } = inputs;
  const workspace = new Workspace(inputs);
  const runtime = compareRuntime(workspace);
  const doubtful = [
    ...runtime.blind,
    ...runtime.symptoms.filter(({ isByName }) => isByName).flatMap(({ sites }) => sites),
  ];
  const types = compareTypes(workspace, [...job.uses, ...doubtful]);

  const typed = new Set(types.typed.map(placeOf));
  return {
    symptoms: reconcile(types, runtime, typed),
    checkedLines: [...types.typed.map(lineOf), ...runtime.checkedLines],
    reaches: runtime.reaches,
    blind: [...runtime.blind.filter((site) => !typed.has(placeOf(site))), ...types.blind],
    unread: unreadFiles(workspace, runtime),
  };
}

function unreadFiles({ job, configs }: Workspace, { unfinished }: RuntimeEvidence): WorkspaceResult['unread'] {
  const nameOf = (path: string): string => posix.relative(job.project, path);
  return [
    ...[...configs.faults].map(([path, message]) => ({ file: nameOf(path), reason: 'malformed-config', message })),
    ...unfinished.map(nameOf).map((file) => ({
      file,
      reason: 'step-limit',
      message: `The analysis reached its limit of steps before it had followed every function of ${file}.`,
    })),
  ];
}
