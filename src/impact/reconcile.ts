import { isTypeScriptFile } from '../usage/analyzers.ts';
import { LEVELS } from './findings.ts';
import { type Symptom, lineOf, placeOf } from './job.ts';
import type { Site } from './findings.schema.ts';
import type { RuntimeEvidence } from './runtime/compare-runtime.ts';
import type { TypeEvidence } from './types/compare-types.ts';
import type { TypeSymptom } from './types/type-symptoms.ts';

/** Where the build fails, the compiler speaks first. Where types only describe JavaScript, the real code does. */
export function reconcile(types: TypeEvidence, runtime: RuntimeEvidence, typed: Set<string>): Symptom[] {
  const isRefuted = ({ kind, symbol, sites: [site] }: TypeSymptom): boolean =>
    site !== undefined &&
    runtime.confirmed.has(`${lineOf(site)} ${kind === 'call' ? '()' : kind === 'type' ? '' : symbol}`);
  const isOverruled = (site: Site): boolean => isTypeScriptFile(site.file) && typed.has(placeOf(site));
  const failing = types.symptoms.filter(({ failsBuild }) => failsBuild);
  // What a call does with arguments that the compiler refuses is the same break, and the error says where to mend it.
  const refused = new Set(failing.flatMap(({ callees = [] }) => callees.map(placeOf)));
  const isRefusedCall = ({ cause, sites }: Symptom): boolean =>
    !/^(?:export|member|module|format) /.test(cause) && sites.every((site) => refused.has(placeOf(site)));
  const suspected = new Set(
    runtime.symptoms.flatMap(({ sites, symbol }) => sites.map((site) => `${lineOf(site)} ${symbol}`)),
  );
  const isSupported = ({ needsSecond, symbol, sites }: TypeSymptom): boolean =>
    !needsSecond || sites.some((site) => suspected.has(`${lineOf(site)} ${symbol}`));
  const inOrder: Symptom[] = [
    ...failing,
    ...types.symptoms.filter(({ level }) => level === 'deprecated'),
    ...runtime.symptoms.filter((one) => !(one.isByName && one.sites.every(isOverruled)) && !isRefusedCall(one)),
    ...types.symptoms.filter(
      (one) => !one.failsBuild && one.level !== 'deprecated' && !isRefuted(one) && isSupported(one),
    ),
  ];

  // A line that is proved broken needs no second finding, unless the compiler has a second error for it.
  const claims = new Map<string, Symptom>();
  const kept: Symptom[] = [];
  for (const level of LEVELS) {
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
