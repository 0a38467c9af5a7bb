import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import { Versions } from '../configs/versions.ts';
import { type Checked, type Detection, type Symptom, joined, lineOf } from '../detection.ts';
import { explore } from '../symbolic/explore.ts';
import type { Suspicions } from '../types/detector.ts';
import { runnerGlobalChanges } from '../types/runner-globals.ts';
import type { Workspace } from '../workspace.ts';
import { blindSpots, unfollowedFiles } from './blind-spots.ts';
import { unbundlable } from './bundler-loads.ts';
import { callChanges } from './call-changes.ts';
import { chainedCallChanges } from './chained-calls.ts';
import { unreadStatics } from './component-statics.ts';
import { constructedArrows } from './constructed-arrows.ts';
import { type Executions, siteOf } from './executions.ts';
import { entriesOf } from './entries.ts';
import { lostWhereEscaped } from './escaped-values.ts';
import { lostWhereGivenAway } from './given-away.ts';
import { importedConfigChanges } from './imported-configs.ts';
import { Kinds } from './kinds.ts';
import { lentMethodChanges } from './lent-methods.ts';
import { loadChanges } from './load-changes.ts';
import { loanChanges } from './loan-changes.ts';
import { lostMethods } from './lost-methods.ts';
import { lostProtocols } from './lost-protocols.ts';
import { memberChanges } from './member-changes.ts';
import { mixedVersions } from './mixed-versions.ts';
import { moduleValueChanges } from './module-values.ts';
import { namedImportChanges } from './named-imports.ts';
import { optionChanges, refusedAssignments, unreadOptions } from './option-changes.ts';
import { overrideChanges } from './overrides.ts';
import { passedChanges } from './passed-changes.ts';
import { unawaitedResults, unexpandedPatterns } from './quiet-calls.ts';
import { reachesOf } from './reaches.ts';
import { refusedOptions } from './refused-options.ts';
import { retiredForms } from './retired-forms.ts';
import { PackageSources } from './sources.ts';
import { unloadableInTests } from './test-loads.ts';
import { vocabularies } from './vocabulary.ts';

/** Interprets the project's code against the JavaScript of both versions, and reports where the results differ. */
export function detectInCode(workspace: Workspace): Detection & Suspicions {
  const sources = new PackageSources(workspace);
  const entries = entriesOf(workspace).flatMap((path) => sources.ofProject(path) ?? []);
  const hosts = { before: sources.hostFor('before'), after: sources.hostFor('after') };
  const explored = [explore(hosts.before, entries), explore(hosts.after, entries)] as const;
  const [{ machine: before }, { machine: after }] = explored;
  const crossings = new Map<string, boolean>();
  const runs: Executions = {
    workspace,
    hosts,
    machines: { before, after },
    vocabularies: {
      before: vocabularies(workspace.mounts.before, before),
      after: vocabularies(workspace.mounts.after, after),
    },
    kinds: { before: new Kinds(before), after: new Kinds(after) },
    rehearsed: new Map(),
    ownNames: new Set(before.observer.functions.map(({ name }) => name)),
    crossesMajor: (target) => remembered(crossings, target, () => crossesMajor(workspace, target)),
  };
  const detection = {
    symptoms: [
      ...symptomsOf(runs, sources),
      ...passedChanges(runs, sources),
      ...lostWhereGivenAway(runs, sources),
      ...lostWhereEscaped(runs, sources),
    ],
    reaches: reachesOf(runs),
    unchecked: blindSpots(runs),
    checked: checkedPlaces(runs),
    skipped: unfollowedFiles(
      runs,
      explored.flatMap(({ unfinished }) => [...unfinished]),
    ),
  };
  const unawaited = unawaitedResults(runs);
  const unreadKeys = unreadOptions(runs);
  // These run last. They interpret calls with made-up arguments, which must not be recorded as the project's own.
  const symptoms = [...importedConfigChanges(runs), ...refusedOptions(runs), ...constructedArrows(runs)];
  symptoms.push(...unreadStatics(workspace, sources), ...retiredForms(runs));
  const { misfits, ...inLoans } = loanChanges(runs);
  const inTests = runnerGlobalChanges(workspace, (path) => sources.ofProject(path)?.program);
  const quietChanges = detection.symptoms.filter(
    ({ level, change }) =>
      level === 'possible' && (change.kind === 'result-changed' || (change.kind === 'member-removed' && !change.now)),
  );
  const suspicions = { misfits, unreadKeys, unawaitedResults: unawaited, quietChanges };
  return { ...joined([detection, { symptoms }, inLoans, inTests]), ...suspicions };
}

function crossesMajor(workspace: Workspace, target: string): boolean {
  const manifest = posix.join(workspace.job.workspaces[0], 'package.json');
  const pair = new Versions(workspace).acrossMajor(manifest, target);
  return pair !== undefined && !pair.before.isSameAs(pair.after);
}

function symptomsOf(runs: Executions, sources: PackageSources): Symptom[] {
  const { members, calls, presumed } = runs.machines.after.observer;
  const presumedLines = new Set(
    [...members.values(), ...calls.values()]
      .filter(({ node }) => presumed.has(node))
      .map((place) => lineOf(siteOf(runs, place))),
  );
  return [
    ...loadChanges(runs),
    ...moduleValueChanges(runs),
    // A line keeps its first lead, and this one must outlast a repair of the call's form.
    ...unexpandedPatterns(runs),
    ...[...memberChanges(runs), ...callChanges(runs), ...chainedCallChanges(runs)].map((symptom) =>
      symptom.sites.every((site) => presumedLines.has(lineOf(site))) ? asLead(symptom) : symptom,
    ),
    ...unloadableInTests(runs),
    ...unbundlable(runs),
    ...mixedVersions(runs),
    ...lentMethodChanges(runs, sources),
    ...namedImportChanges(runs),
    ...lostMethods(runs),
    ...lostProtocols(runs),
    ...overrideChanges(runs),
    ...optionChanges(runs),
    ...refusedAssignments(runs),
  ];
}

function checkedPlaces(runs: Executions): Checked[] {
  const { loads, members, calls, names, constants } = runs.machines.after.observer;
  const judged = [...members.values()].filter(({ worked, fault }) => worked || fault === 'missing');
  const imported = new Set<string | null>(judged.filter(({ worked }) => worked).map(({ name }) => name));
  return [
    ...judged.map((member) => ({ ...siteOf(runs, member), works: member.worked ? member.name : undefined })),
    ...judged.flatMap(({ references }) => references.map((place) => siteOf(runs, place))),
    ...[...calls.values()].filter(({ worked }) => worked).map((call) => ({ ...siteOf(runs, call), works: '()' })),
    ...[...loads.values()]
      .filter(({ worked }) => worked)
      .map((load) => ({ ...siteOf(runs, load), works: load.loaded && '*' })),
    ...[...names, ...[...constants].filter(([node]) => imported.has(keyName(node)))].map(([node, source]) =>
      siteOf(runs, { node, source }),
    ),
  ];
}

function asLead(symptom: Symptom): Symptom {
  const proof = `${symptom.proof} This takes a parameter to be the value that has the same name elsewhere in the project.`;
  return { ...symptom, proof, level: symptom.level === 'breaking' ? 'possible' : symptom.level };
}
