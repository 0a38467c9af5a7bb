import { remembered } from '../host/collections.ts';
import { isTypeScriptFile } from '../usage/analyzers.ts';
import type { Change } from './change.ts';
import { type Detection, type Symptom, lineOf, placeOf, targetLinesOf } from './detection.ts';
import type { Site } from './findings.schema.ts';
import { LEVELS } from './findings.ts';

/** Two changes of these kinds on one line are separate causes. */
const NAMED: Change['kind'][] = ['export-removed', 'member-removed', 'option-removed'];

/**
 * Joins the symptoms found in code with those found in types. Errors of the build win. Where no build checks the types,
 * the real code wins.
 */
export function reconcile(code: Detection, types: Detection): Symptom[] {
  const typed = new Set(types.checked.map(placeOf));
  const working = new Set(code.checked.map((place) => `${lineOf(place)} ${place.works}`));
  const suspected = new Set(
    code.symptoms.flatMap(({ target, sites, change }) =>
      sites.map((site) => `${target} ${lineOf(site)} ${change.name}`),
    ),
  );
  const lost = new Set(code.unchecked.filter(({ worksToday }) => worksToday).map(placeOf));
  const errors = types.symptoms.filter(({ basis }) => basis === 'build');
  const refused = new Set(errors.flatMap(({ callees = [] }) => callees.map(placeOf)));

  const standsInCode = ({ basis, change, sites }: Symptom): boolean =>
    !(basis === 'names' && sites.every((site) => isTypeScriptFile(site.file) && typed.has(placeOf(site)))) &&
    // If the compiler refuses a call's arguments, what the call then does is the same break, and the error says where
    // to mend it.
    !(isAboutCall(change) && sites.every((site) => refused.has(placeOf(site))));
  const standsInTypes = ({ target, basis, level, change, sites }: Symptom): boolean => {
    if (basis === 'build' || level === 'deprecated') return false;
    const claim =
      change.kind === 'not-callable'
        ? '()'
        : ['type-changed', 'result-changed'].includes(change.kind)
          ? null
          : change.name;
    const isRefuted = sites[0] !== undefined && working.has(`${lineOf(sites[0])} ${claim}`);
    return (
      !isRefuted &&
      (basis !== 'new-types' || sites.some((site) => suspected.has(`${target} ${lineOf(site)} ${change.name}`)))
    );
  };
  return oneCauseForEachLine([
    ...errors.map((error) => asLostDefault(error, code.symptoms) ?? error),
    ...types.symptoms.filter(({ level }) => level === 'deprecated'),
    ...code.symptoms.filter((one) => standsInCode(one) && !isAboutForm(one)),
    ...types.symptoms.filter(standsInTypes),
    ...types.symptoms
      .filter((one) => one.basis === 'new-types' && one.sites.some((site) => lost.has(placeOf(site))))
      .filter((one) => !standsInTypes(one))
      .map(asUndeclared),
    // A lost warning says less than types that refuse the call.
    ...code.symptoms.filter((one) => standsInCode(one) && isAboutForm(one)),
  ]);
}

/** Where a module has no default, the compiler takes the module itself for it, and only refuses to call that. */
function asLostDefault(error: Symptom, inCode: Symptom[]): Symptom | undefined {
  const {
    change: refusal,
    sites: [site],
  } = error;
  const isCause = ({ change, level, sites }: Symptom): boolean =>
    change.kind === 'export-removed' &&
    change.name === 'default' &&
    change.module === refusal.name &&
    level === 'breaking' &&
    sites.some(({ file }) => file === site?.file);
  const cause = refusal.kind === 'not-callable' ? inCode.find(isCause) : undefined;
  return cause && { ...error, change: cause.change };
}

/** A lead on the form of a call adds nothing at a line where a release note has proved the break. */
export function withoutProvedForms(detection: Detection): Detection {
  const proved = new Set(detection.symptoms.filter(({ level }) => level === 'breaking').flatMap(targetLinesOf));
  const isEcho = (one: Symptom): boolean => isAboutForm(one) && targetLinesOf(one).every((key) => proved.has(key));
  return { ...detection, symptoms: detection.symptoms.filter((one) => !isEcho(one)) };
}

/** Types can leave out what the code has, so they alone are no proof. */
function asUndeclared(symptom: Symptom): Symptom {
  const proof = `Today's code defines ${symptom.change.name}. The new version's could not be followed, and its types lack it.`;
  return { ...symptom, level: 'possible', proof };
}

function isAboutForm({ change }: Symptom): boolean {
  return 'form' in change;
}

function isAboutCall({ kind }: Change): boolean {
  return !['export-removed', 'member-removed', 'module-unloadable', 'module-format'].includes(kind);
}

/** A line that a target is proved to break needs no second finding, unless the compiler has a second error for it. */
function oneCauseForEachLine(symptoms: Symptom[]): Symptom[] {
  const claims = new Map<string, Symptom[]>();
  const kept: Symptom[] = [];
  for (const symptom of LEVELS.flatMap((level) => symptoms.filter((one) => one.level === level))) {
    const { target, level, basis, change } = symptom;
    const keyOf = (site: Site): string => `${target} ${lineOf(site)}`;
    // That only a recent Node can require a module does not say what it then gives.
    const rivalAt = (site: Site): Symptom | undefined => {
      const all = claims.get(keyOf(site)) ?? [];
      const rival = all.find((one) => one.change.name === change.name && one.level === all[0]?.level) ?? all[0];
      const isAboutNode =
        rival?.level === 'possible' && rival.change.kind === 'module-format' && rival.change.now === 'es-module';
      return isAboutNode && change.kind === 'module-format' && change.now !== 'es-module' ? undefined : rival;
    };
    const isSameCause = (rival: Symptom | undefined): boolean =>
      rival !== undefined && change.name !== null && rival.change.name === change.name && basis !== 'build';
    const yieldsTo = (rival: Symptom | undefined): boolean => {
      if (!rival || level === 'deprecated' || basis === 'build') return isSameCause(rival);
      return (
        isSameCause(rival) || rival.level !== level || ![rival.change, change].every(({ kind }) => NAMED.includes(kind))
      );
    };
    const twin = symptom.sites.map(rivalAt).find((one) => isSameCause(one) && one?.level === level);
    const sites = symptom.sites.filter((site) => !yieldsTo(rivalAt(site)));
    if (twin) twin.sites.push(...sites);
    else if (sites.length > 0) kept.push(Object.assign(symptom, { sites }));
    for (const site of sites) remembered(claims, keyOf(site), () => []).push(twin ?? symptom);
  }
  return kept;
}
