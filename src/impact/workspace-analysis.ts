import { posix } from 'node:path';
import type { Site } from './findings.schema.ts';
import { type Symptom, type WorkspaceResult, lineOf } from './job.ts';
import { type RuntimeEvidence, compareRuntime } from './runtime/compare-runtime.ts';
import { type TypeEvidence, compareTypes } from './types/compare-types.ts';
import type { TypeSymptom } from './types/type-symptoms.ts';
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

/** Where the build fails, the compiler speaks first. Where types only describe JavaScript, the real code does. */
function reconcile(types: TypeEvidence, runtime: RuntimeEvidence, typed: Set<string>): Symptom[] {
  const isRefuted = ({ kind, symbol, sites: [site] }: TypeSymptom): boolean =>
    site !== undefined &&
    runtime.confirmed.has(`${lineOf(site)} ${kind === 'call' ? '()' : kind === 'type' ? '' : symbol}`);
  const isOverruled = (site: Site): boolean => /\.[cm]?tsx?$/.test(site.file) && typed.has(placeOf(site));
  const inOrder: Symptom[] = [
    ...types.symptoms.filter(({ failsBuild, level }) => failsBuild || level === 'deprecated'),
    ...runtime.symptoms.filter(({ isByName, sites }) => !isByName || !sites.every(isOverruled)),
    ...types.symptoms.filter((symptom) => !symptom.failsBuild && symptom.level !== 'deprecated' && !isRefuted(symptom)),
  ];

  // A line that is proved broken needs no second finding, unless the compiler has a second error for it.
  const claims = new Map<string, Symptom>();
  const kept: Symptom[] = [];
  for (const level of ['breaking', 'possible', 'deprecated'] as const) {
    for (const symptom of inOrder.filter((one) => one.level === level)) {
      const isOwnError = 'failsBuild' in symptom && symptom.failsBuild;
      const rivalAt = (site: Site): Symptom | undefined => {
        const rival = claims.get(lineOf(site));
        const isSame = rival?.symbol === symptom.symbol;
        return isSame ||
          (level !== 'deprecated' && !isOwnError && (rival?.level !== level || !isNamed(rival) || !isNamed(symptom)))
          ? rival
          : undefined;
      };
      const rival = symptom.sites.map(rivalAt).find((one) => one?.level === level);
      const sites = symptom.sites.filter((site) => !rivalAt(site));
      if (rival) rival.sites.push(...sites);
      else if (sites.length > 0) kept.push(Object.assign(symptom, { sites }));
      for (const site of sites) if (!claims.has(lineOf(site))) claims.set(lineOf(site), rival ?? symptom);
    }
  }
  return kept;
}

/** Two missing names on one line are two causes. */
function isNamed({ cause }: Symptom): boolean {
  return /^(?:export|member|option) /.test(cause);
}

function placeOf(site: Site): string {
  return `${lineOf(site)}:${site.column}`;
}
