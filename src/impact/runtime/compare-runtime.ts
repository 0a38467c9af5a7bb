import { type Blind, type Reach, lineOf } from '../job.ts';
import { explore } from '../symbolic/explore.ts';
import type { Workspace } from '../workspace.ts';
import { blindSpots } from './blind-spots.ts';
import { callChanges, passedChanges } from './call-changes.ts';
import { chainedCallChanges } from './chained-calls.ts';
import { type Comparison, type RuntimeSymptom, siteOf } from './comparison.ts';
import { entriesOf } from './entries.ts';
import { Kinds } from './kinds.ts';
import { loadChanges } from './load-changes.ts';
import { lostMethods } from './lost-methods.ts';
import { memberChanges } from './member-changes.ts';
import { namedImportChanges } from './named-imports.ts';
import { optionChanges } from './option-changes.ts';
import { reachesOf } from './reaches.ts';
import { Sources } from './sources.ts';
import { vocabularies } from './vocabulary.ts';

export interface RuntimeEvidence {
  symptoms: RuntimeSymptom[];
  reaches: Reach[];
  blind: Blind[];
  checkedLines: string[];
  /** `file:line name` for each member that the target's code has, and `file:line ()` for each call that it can take. */
  confirmed: Set<string>;
  /** The paths of the files that the steps ran out on. */
  unfinished: string[];
}

/** Follows the project's values into the JavaScript of both versions, and reports where the two part. */
export function compareRuntime(workspace: Workspace): RuntimeEvidence {
  const sources = new Sources(workspace);
  const entries = entriesOf(workspace).flatMap((path) => sources.ofProject(path) ?? []);
  const explored = [explore(sources.hostFor('before'), entries), explore(sources.hostFor('after'), entries)] as const;
  const [{ machine: before }, { machine: after }] = explored;
  const comparison: Comparison = {
    workspace,
    machines: { before, after },
    vocabularies: {
      before: vocabularies(workspace.mounts.before, before),
      after: vocabularies(workspace.mounts.after, after),
    },
    kinds: { before: new Kinds(before), after: new Kinds(after) },
    verdicts: new Map(),
    ownNames: new Set(before.observer.functions.map(({ name }) => name)),
  };

  const { loads, members, calls, names } = after.observer;
  const found = [...members.values()].filter(({ worked }) => worked);
  const judged = [...members.values()].filter(({ worked, fault }) => worked || fault === 'missing');
  const lineAt = (place: Parameters<typeof siteOf>[1]): string => lineOf(siteOf(comparison, place));
  const presumed = new Set(
    [...members.values(), ...calls.values()].filter(({ node }) => after.observer.presumed.has(node)).map(lineAt),
  );
  return {
    symptoms: [
      ...loadChanges(comparison),
      ...[...memberChanges(comparison), ...callChanges(comparison), ...chainedCallChanges(comparison)].map((symptom) =>
        symptom.sites.every((site) => presumed.has(lineOf(site))) ? asLead(symptom) : symptom,
      ),
      ...namedImportChanges(comparison),
      ...lostMethods(comparison),
      ...optionChanges(comparison),
      ...passedChanges(comparison),
    ],
    reaches: reachesOf(comparison),
    blind: blindSpots(comparison),
    checkedLines: [
      ...judged,
      ...[...loads.values()].filter(({ loaded }) => loaded),
      ...[...names].map(([node, source]) => ({ node, source })),
    ].map(lineAt),
    confirmed: new Set([
      ...found.map((member) => `${lineAt(member)} ${member.name}`),
      ...[...calls.values()].filter(({ worked }) => worked).map((call) => `${lineAt(call)} ()`),
    ]),
    unfinished: explored.flatMap(({ unfinished }) => [...unfinished].map(({ path }) => path)),
  };
}

function asLead(symptom: RuntimeSymptom): RuntimeSymptom {
  const proof = `${symptom.proof} This takes a parameter to be the value that has the same name elsewhere in the project.`;
  return { ...symptom, proof, level: symptom.level === 'breaking' ? 'possible' : symptom.level };
}
