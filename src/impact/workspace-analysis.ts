import { sortedBy } from '../host/collections.ts';
import { detectInBaseConfigs } from './build/base-configs.ts';
import { detectInCompiler } from './build/compiler-upgrade.ts';
import { detectInConfigs } from './configs/detector.ts';
import {
  type Detection,
  type Symptom,
  failsBuild,
  hasFault,
  joined,
  lineOf,
  placeOf,
  targetLinesOf,
} from './detection.ts';
import { detectInOwnSyntax } from './markup/own-syntax.ts';
import { unsettledUses } from './markup/unjudged.ts';
import { detectMissingDependencies } from './peers/detector.ts';
import { detectInPeerImports } from './peers/peer-imports.ts';
import { detectLeftBehind } from './peers/lockstep.ts';
import { reconcile } from './reconcile.ts';
import { detectInCode } from './runtime/detector.ts';
import { detectInScripts } from './scripts/detector.ts';
import { detectInStyles } from './styles/detector.ts';
import { detectInTypes } from './types/detector.ts';
import type { Workspace } from './workspace.ts';

/** Each detector checks one sort of use against both installs. */
const DETECTORS: ((workspace: Workspace) => Partial<Detection>)[] = [
  detectInImports,
  detectInScripts,
  detectInConfigs,
  detectInStyles,
  detectInOwnSyntax,
  detectInCompiler,
  detectInBaseConfigs,
  detectMissingDependencies,
  detectInPeerImports,
  detectLeftBehind,
];

/** These compile the project, which takes far longer than all the others. */
const COMPILING: unknown[] = [detectInImports, detectInCompiler, detectInBaseConfigs];

export function analyseWorkspace(workspace: Workspace): Detection {
  return completed(
    workspace,
    DETECTORS.map((detect) => detect(workspace)),
  );
}

/** Runs the quick detectors first, and stops at the first that keeps the upgrade from being clear. */
export function probeWorkspace(workspace: Workspace): Detection {
  const parts: Partial<Detection>[] = [];
  for (const detect of sortedBy(DETECTORS, (one) => Number(COMPILING.includes(one)))) {
    const part = detect(workspace);
    if (hasFault(part)) return joined([part]);
    parts.push(part);
  }
  return completed(workspace, parts);
}

function completed(workspace: Workspace, parts: Partial<Detection>[]): Detection {
  const found = joined(parts);
  return joined([
    { ...found, symptoms: withoutCompilerEchoes(withoutEchoes(found.symptoms)) },
    { unchecked: unsettledUses(workspace, found) },
  ]);
}

/**
 * Drops duplicates. A config that the project also passes to its tool in code would be reported twice for one cause.
 */
function withoutEchoes(symptoms: Symptom[]): Symptom[] {
  const settings = symptoms.filter(({ change }) => change.kind === 'setting-refused');
  const refused = new Set(settings.filter(({ level }) => level === 'breaking').flatMap(targetLinesOf));
  const doubted = new Set(settings.flatMap(targetLinesOf));
  const failing = new Set(symptoms.filter(failsBuild).flatMap(targetLinesOf));
  const isEcho = (one: Symptom): boolean =>
    (one.level === 'possible' && settings.includes(one) && targetLinesOf(one).every((key) => failing.has(key))) ||
    (one.basis === 'code' && targetLinesOf(one).every((key) => refused.has(key))) ||
    (one.level === 'possible' &&
      one.change.kind === 'option-removed' &&
      targetLinesOf(one).every((key) => doubted.has(key)));
  return symptoms.filter((one) => !isEcho(one));
}

/** A new TypeScript, or new options, are not blamed for a line that a package's new types are proved to break. */
function withoutCompilerEchoes(symptoms: Symptom[]): Symptom[] {
  const broken = new Set(
    symptoms.filter((one) => failsBuild(one) && !one.isOfWholeBuild).flatMap(({ sites }) => sites.map(lineOf)),
  );
  return symptoms.filter(
    ({ isOfWholeBuild, sites }) => !isOfWholeBuild || !sites.every((site) => broken.has(lineOf(site))),
  );
}

/** Imports are checked against both the package's code and its types, which can disagree. */
function detectInImports(workspace: Workspace): Detection {
  workspace.onStep('code');
  const code = detectInCode(workspace);
  // No type can excuse these, so a probe has its answer.
  const proved = code.symptoms.filter(({ level, basis }) => level === 'breaking' && basis === 'code');
  if (workspace.isProbe && hasFault({ symptoms: proved })) return joined([{ symptoms: proved }]);
  const doubtful = [
    ...code.unchecked,
    ...code.symptoms.flatMap(({ basis, sites }) => (basis === 'names' ? sites : [])),
  ];
  workspace.onStep('types');
  const types = detectInTypes(workspace, [...workspace.job.uses, ...doubtful], code);
  workspace.onStep('tools');
  const typed = new Set(types.checked.map(placeOf));
  const unchecked = code.unchecked.filter((place) => !typed.has(placeOf(place)));
  const symptoms = code.symptoms.filter(
    ({ sites }) => sites.length === 0 || sites.some((site) => !types.excused.includes(site)),
  );
  return { ...joined([{ ...code, unchecked }, types]), symptoms: reconcile({ ...code, symptoms }, types) };
}
