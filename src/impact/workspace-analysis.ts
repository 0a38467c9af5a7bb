import { detectInCompiler } from './build/compiler-upgrade.ts';
import { detectInConfigs } from './configs/detector.ts';
import { type Detection, type Symptom, joined, lineOf, placeOf } from './detection.ts';
import { detectInOwnSyntax } from './markup/own-syntax.ts';
import { unsettledUses } from './markup/unjudged.ts';
import { detectMissingDependencies } from './peers/detector.ts';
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
  detectMissingDependencies,
];

export function analyseWorkspace(workspace: Workspace): Detection {
  const found = joined(DETECTORS.map((detect) => detect(workspace)));
  return joined([
    { ...found, symptoms: withoutEchoes(found.symptoms) },
    { unchecked: unsettledUses(workspace, found) },
  ]);
}

/**
 * Drops duplicates. A config that the project also passes to its tool in code would be reported twice for one cause.
 */
function withoutEchoes(symptoms: Symptom[]): Symptom[] {
  const keysOf = ({ target, sites }: Symptom): string[] => sites.map((site) => `${target} ${lineOf(site)}`);
  const refused = new Set(
    symptoms.filter(({ level, change }) => level === 'breaking' && change.kind === 'setting-refused').flatMap(keysOf),
  );
  return symptoms.filter((one) => one.basis !== 'code' || !keysOf(one).every((key) => refused.has(key)));
}

/** Imports are checked against both the package's code and its types, which can disagree. */
function detectInImports(workspace: Workspace): Detection {
  workspace.onStep('code');
  const code = detectInCode(workspace);
  const doubtful = [
    ...code.unchecked,
    ...code.symptoms.flatMap(({ basis, sites }) => (basis === 'names' ? sites : [])),
  ];
  workspace.onStep('types');
  const types = detectInTypes(workspace, [...workspace.job.uses, ...doubtful], code);
  workspace.onStep('tools');
  const typed = new Set(types.checked.map(placeOf));
  const unchecked = code.unchecked.filter((place) => !typed.has(placeOf(place)));
  return { ...joined([{ ...code, unchecked }, types]), symptoms: reconcile(code, types) };
}
