import { posix } from 'node:path';
import { groupBy } from '../../host/collections.ts';
import { sourceLines } from '../../host/text-form.ts';
import { otherBuildsOf, withLibrariesSkipped } from '../build/other-builds.ts';
import { type Detection, type Skip, type Symptom, failsBuild, joined, lineOf, placeOf } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import { detectInMarkup } from '../markup/detector.ts';
import { targetsOf } from '../movers.ts';
import type { Workspace } from '../workspace.ts';
import { lostParameters } from './callback-parameters.ts';
import { type Compilation, compile } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import { deadKeys, looseKeys } from './dead-keys.ts';
import { declarationErrors } from './declaration-errors.ts';
import { deprecations } from './deprecations.ts';
import { excusedLeads } from './excused-leads.ts';
import { type Misfit, lackingType, misfitSymptoms } from './misfits.ts';
import { newPromises } from './new-promises.ts';
import { staleNullishTests } from './nullish-tests.ts';
import { packageFaults } from './package-faults.ts';
import { unmatchedDeclarations } from './relays.ts';
import { strayKeys } from './stray-keys.ts';
import { lostTypeEntries } from './type-entries.ts';
import { compareErrors } from './type-symptoms.ts';
import { undeclaredUsers } from './undeclared-users.ts';
import { ownCompilerErrors } from './versioned-types.ts';

/** Leads from the interpreter that only the types can confirm. */
export interface Suspicions {
  misfits: Misfit[];
  unreadKeys: Symptom[];
  unawaitedResults: Symptom[];
  /** Members that are now undefined and results that differ, where nothing was seen to throw for that. */
  quietChanges: Symptom[];
}

/** Compiles the affected files against both locks. Of the places asked about, those that types describe are checked. */
export function detectInTypes(
  workspace: Workspace,
  asked: Site[],
  { misfits, unreadKeys, unawaitedResults, quietChanges }: Suspicions,
): Detection & { excused: Site[] } {
  const { isProbe } = workspace;
  const excused: Site[] = [];
  const lacking = new Map<Misfit, string | null | undefined>();
  const groups = groupBy(workspace.imports.packages.keys(), (file) => workspace.configs.of(file));
  const detections = [...groups].flatMap(([config, files]): Partial<Detection>[] => {
    const compilation = compile(workspace, config, files);
    if (!compilation) return [];
    workspace.onStep('types');
    const errors = compareErrors(compilation);
    // Nothing that follows can take back an error of the build.
    if (isProbe && errors.symptoms.some(failsBuild)) {
      workspace.compiler.release();
      return [errors];
    }
    const unawaited = newPromises(compilation, unawaitedResults);
    const harmless = excusedLeads(compilation, [...quietChanges, ...unawaited]);
    const symptoms = [
      ...furtherBuildErrors(compilation),
      ...deprecations(compilation),
      ...lostParameters(compilation),
      ...deadKeys(compilation, unreadKeys),
      ...unawaited.filter(({ sites }) => !sites.every((site) => harmless.includes(site))),
      ...staleNullishTests(compilation),
      ...strayKeys(compilation),
      ...undeclaredUsers(compilation),
    ];
    for (const misfit of misfits)
      if (lacking.get(misfit) === undefined) lacking.set(misfit, lackingType(compilation, misfit));
    const loose = new Set(looseKeys(compilation, unreadKeys).map(placeOf));
    const checked = typedSites(compilation, asked).filter((site) => !loose.has(placeOf(site)));
    excused.push(...harmless);
    const markup = detectInMarkup(compilation, errors.symptoms);
    const unchecked = unmatchedDeclarations(compilation);
    workspace.compiler.release();
    return [errors, markup, { symptoms, checked, unchecked }];
  });
  const symptoms = misfits.flatMap((misfit) => misfitSymptoms(misfit, lacking.get(misfit)));
  const found = joined([...detections, { symptoms }]);
  const inOtherBuilds =
    isProbe && found.symptoms.some(failsBuild) ? [] : errorsOfOtherBuilds(workspace, found.symptoms);
  workspace.forgetNeedless();
  // What was a lead in a file that its nearest config leaves out may be proved by another build.
  const proved = new Set(inOtherBuilds.filter(failsBuild).flatMap(({ sites }) => sites.map(lineOf)));
  const isOpen = ({ level, basis, sites }: Symptom): boolean =>
    level !== 'possible' || basis !== 'types' || !sites.every((site) => proved.has(lineOf(site)));
  const all = [...found.symptoms.filter(isOpen), ...inOtherBuilds];
  return { ...joined([{ ...found, symptoms: all }, { skipped: unreadConfigs(workspace) }]), excused };
}

/** The new errors of a build that the bundled compiler does not report in the project's files. */
function furtherBuildErrors(compilation: Compilation): Symptom[] {
  return [
    ...packageFaults({ ...compilation, config: withLibrariesSkipped(compilation.workspace, compilation.config) }),
    ...[lostTypeEntries, ownCompilerErrors, declarationErrors].flatMap((find) => find(compilation)),
  ];
}

/** A line that fails in several builds is reported for the first. */
function errorsOfOtherBuilds(workspace: Workspace, known: Symptom[]): Symptom[] {
  const found: Symptom[] = [];
  for (const { label, config, files, isGuess } of otherBuildsOf(workspace)) {
    const compilation = !config.skipsChecks && compile(workspace, config, files);
    if (!compilation) continue;
    const told = groupBy(
      [...known, ...found].flatMap((one) => (one.basis === 'build' ? one.sites.map((site) => ({ ...one, site })) : [])),
      ({ site }) => lineOf(site),
    );
    const isNews = ({ basis, level, sites: [site] }: Symptom): boolean =>
      basis === 'build' && !(site && told.get(lineOf(site))?.some((one) => failsBuild(one) || one.level === level));
    const symptoms = [...compareErrors(compilation).symptoms, ...furtherBuildErrors(compilation)].filter(isNews);
    found.push(
      ...symptoms.map((one): Symptom => ({
        ...one,
        level: isGuess ? 'possible' : one.level,
        proof: `In the build \`${label}\`: ${one.proof}`,
      })),
    );
    workspace.compiler.release();
  }
  return found;
}

function typedSites({ workspace, programs: { after }, files }: Compilation, asked: Site[]): Site[] {
  const uses = groupBy(asked, ({ file }) => workspace.pathOf(file));
  return files.flatMap((file) => {
    const source = sourcePathOf(file, after.mount);
    const text = uses.has(source) ? (after.mount.read(source) ?? '') : '';
    if (!text || /^\s*\/\/\s*@ts-nocheck/m.test(text)) return [];
    const lines = sourceLines(text);
    const sites =
      uses.get(source)?.filter(({ line }) => !/@ts-(?:ignore|expect-error)/.test(lines[line - 2] ?? '')) ?? [];
    const typed = after.areTyped(
      file,
      sites.map((site) => workspace.positionOf(site)),
    );
    return sites.filter((_, index) => typed[index]);
  });
}

export function unreadConfigs(workspace: Workspace): Skip[] {
  const { configs, job } = workspace;
  const targets = targetsOf(job.movers);
  return [...configs.faults].map(([path, message]) => ({
    kind: 'file',
    name: posix.relative(job.project, path),
    reason: 'malformed-config',
    message,
    targets,
  }));
}
