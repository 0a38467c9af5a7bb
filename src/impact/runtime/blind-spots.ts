import type { Blind } from '../job.ts';
import type { MemberObservation } from '../symbolic/observe/observations.ts';
import { Shape } from '../symbolic/values.ts';
import { type Comparison, siteOf } from './comparison.ts';
import { isBuiltInName } from './untraced-members.ts';

const CUT_SHORT =
  'This call is made with many different arguments, and the analysis reached its limit of steps on some.';

/** The places that the analysis reached and could not judge. */
export function blindSpots(comparison: Comparison): Blind[] {
  const { members, calls } = comparison.machines.after.observer;
  const unfinished = [...calls.values()].filter(({ isCutShort }) => isCutShort);
  return [
    ...[...members.values()].flatMap((member) => blindSpot(comparison, member)),
    ...unfinished.map(({ node, source, target }) => ({
      ...siteOf(comparison, { node: 'property' in node.callee ? node.callee.property : node, source }),
      target,
      reason: 'step-limit',
      message: CUT_SHORT,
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
  if (!comparison.vocabularies.before(target).hasProperty(name) || comparison.kinds.after.have(member)) return [];
  return at('any', "No types describe it, and its value can't be followed into the package.");
}
