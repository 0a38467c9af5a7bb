import { remembered } from '../../host/collections.ts';
import type { Reach } from '../detection.ts';
import type { MemberObservation } from '../symbolic/observe/observations.ts';
import { Shape } from '../symbolic/values.ts';
import { type Executions, shortName, siteOf } from './executions.ts';
import { pathOf } from './member-changes.ts';
import { isBuiltInName } from './untraced-members.ts';

const TESTED_STRING = /(?:==|\bcase) ?['"]([\w-]+)['"]/g;

/** What the project uses of today's version, for release notes to be matched against. Its own data is left out. */
export function reachesOf(runs: Executions): Reach[] {
  const { members, options, givens } = runs.machines.before.observer;
  const isTheirs = ({ target, name }: { target: string; name: string }): boolean =>
    runs.vocabularies.before(target).hasProperty(name);
  const ownersOf = (member: MemberObservation): string[] =>
    [pathOf(member).split('.').at(-2), member.owner instanceof Shape ? member.owner.name : member.origin?.label].filter(
      (name) => name !== undefined,
    );
  const tested = new Map<string, Set<string | undefined>>();
  const isLost = (target: string, literal: string): boolean =>
    remembered(tested, target, () => stringsTestedBy(runs, target)).has(literal) &&
    !runs.vocabularies.after(target).isEmpty &&
    !runs.vocabularies.after(target).says(new RegExp(`['"\`]${literal}['"\`]`));
  return [
    ...[...members.values()]
      .filter(
        (member) => member.role !== 'bound' && (member.worked || (!isBuiltInName(member.name) && isTheirs(member))),
      )
      .map((member) => ({
        ...siteOf(runs, member),
        target: member.target,
        name: member.name,
        owners: ownersOf(member),
        ...givens.get(member.node),
        lostLiterals: givens.get(member.node)?.literals.filter((literal) => isLost(member.target, literal)),
      })),
    ...[...options.values()].filter(isTheirs).map((option) => ({
      ...siteOf(runs, option),
      target: option.target,
      name: option.name,
      owners: [...shortName(option.callee).split('.'), 'options', 'opts', 'config'],
    })),
  ];
}

function stringsTestedBy({ machines }: Executions, target: string): Set<string | undefined> {
  const sources = [...machines.before.modules.scopes.keys()].filter((source) => source.target === target);
  return new Set(sources.flatMap(({ text }) => [...text.matchAll(TESTED_STRING)].map(([, word]) => word)));
}
