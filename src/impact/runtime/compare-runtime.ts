import { type Blind, type Reach, lineOf } from '../job.ts';
import { explore } from '../symbolic/explore.ts';
import type { MemberObservation } from '../symbolic/observations.ts';
import { Shape } from '../symbolic/values.ts';
import type { Workspace } from '../workspace.ts';
import { callChanges, passedChanges } from './call-changes.ts';
import { type Comparison, type RuntimeSymptom, shortName, siteOf } from './comparison.ts';
import { loadChanges } from './load-changes.ts';
import { memberChanges, pathOf } from './member-changes.ts';
import { optionChanges } from './option-changes.ts';
import { Sources } from './sources.ts';
import { isBuiltInName, kindHas } from './untraced-members.ts';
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
  const affected = [...workspace.imports.affected].filter(
    ([, mover]) => mover.relation !== 'above' || mover.isOnlyWayIn,
  );
  const entries = affected
    .map(([path]) => path)
    .sort()
    .flatMap((path) => sources.ofProject(path) ?? []);
  const explored = [explore(sources.hostFor('before'), entries), explore(sources.hostFor('after'), entries)] as const;
  const [{ machine: before }, { machine: after }] = explored;
  const comparison: Comparison = {
    workspace,
    machines: { before, after },
    vocabularies: {
      before: vocabularies(workspace.mounts.before, before),
      after: vocabularies(workspace.mounts.after, after),
    },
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
      ...[...memberChanges(comparison), ...callChanges(comparison)].map((symptom) =>
        symptom.sites.every((site) => presumed.has(lineOf(site))) ? asLead(symptom) : symptom,
      ),
      ...optionChanges(comparison),
      ...passedChanges(comparison),
    ],
    reaches: reachesOf(comparison),
    blind: [...members.values()].flatMap((member) => blindSpot(comparison, member)),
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

/** What the project uses of today's version, for release notes to be matched against. Its own data is left out. */
function reachesOf(comparison: Comparison): Reach[] {
  const { members, options, argumentCounts } = comparison.machines.before.observer;
  const isTheirs = ({ target, name }: { target: string; name: string }): boolean =>
    comparison.vocabularies.before(target).hasProperty(name);
  const ownersOf = (member: MemberObservation): string[] =>
    [pathOf(member).split('.').at(-2), member.owner instanceof Shape ? member.owner.name : member.origin?.label].filter(
      (name) => name !== undefined,
    );
  return [
    ...[...members.values()]
      .filter(
        (member) => member.role !== 'bound' && (member.worked || (!isBuiltInName(member.name) && isTheirs(member))),
      )
      .map((member) => ({
        ...siteOf(comparison, member),
        target: member.target,
        name: member.name,
        owners: ownersOf(member),
        argumentCount: argumentCounts.get(member.node),
      })),
    ...[...options.values()].filter(isTheirs).map((option) => ({
      ...siteOf(comparison, option),
      target: option.target,
      name: option.name,
      owners: [...shortName(option.callee).split('.'), 'options', 'opts', 'config'],
    })),
  ];
}

function blindSpot(comparison: Comparison, member: MemberObservation): Blind[] {
  const { target, name, fault, worked, role, owner } = member;
  const at = (reason: string, message: string): Blind[] => [{ ...siteOf(comparison, member), target, reason, message }];
  if (fault === 'computed' && owner instanceof Shape && owner.kind !== 'array') {
    return at('computed-access', 'The name of the member is only known at run time.');
  }
  if (worked || (fault !== 'unsure' && fault !== 'untraced') || role !== 'called' || isBuiltInName(name)) return [];
  if (!comparison.vocabularies.before(target).hasProperty(name) || kindHas(comparison.machines.after, member))
    return [];
  return at('any', "No types describe it, and its value can't be followed into the package.");
}
