import major from 'semver/functions/major.js';
import satisfies from 'semver/functions/satisfies.js';
import { sortedUnique } from '../host/collections.ts';
import { firstFew } from '../host/plain-text.ts';
import { acceptsPeer } from '../inventory/peers.ts';
import { copiesOf, dependentsIn, isPeer } from '../managers/lock-graph.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import type { Reason } from './verdict.schema.ts';

/** For each target that can be clear without any use in the project, the reason why. */
export function explanationsOf(upgrade: Upgrade, usage: UsageIndex): Map<string, Reason> {
  return new Map(
    upgrade.targets.flatMap((target) => {
      const reason = target.name.startsWith('@types/') ? TYPES_ONLY : dependentsReason(target, upgrade, usage);
      return reason ? [[target.name, reason] as const] : [];
    }),
  );
}

const TYPES_ONLY: Reason = {
  code: 'types-only',
  message: 'It holds only types, and they bring no new compiler error.',
};

/**
 * A package that only other packages use is clear if their ranges accept it. That is not enough if one of them is a
 * tool, which may run it on the project's files.
 */
function dependentsReason(target: Target, { after }: Upgrade, { imports, tooling }: UsageIndex): Reason | undefined {
  const { packageName, from, to, transitive } = target;
  const dependents = copiesOf(after, { name: packageName, version: to })
    .flatMap(({ id }) => dependentsIn(after).get(id) ?? [])
    .flatMap(({ owner, edge }) =>
      typeof owner !== 'string' && (transitive || isPeer(edge)) ? { name: owner.name, range: edge.range ?? '*' } : [],
    );
  const names = sortedUnique(dependents.map(({ name }) => name));
  const tool = tooling.find(({ name }) => names.includes(name));
  if (tool) {
    const message = `${tool.name} loads it, and apm can't read how the project uses that: ${tool.file}:${tool.line}.`;
    // Within a compatible range it is only `review`, as the tool itself would be.
    return { code: satisfies(to, `^${from}`) ? 'unchecked-uses' : `unread-${tool.by}`, message };
  }
  // A range with no upper end says nothing of a major that came later.
  const vouches = ({ range }: { range: string }): boolean =>
    acceptsPeer(range, to) && (satisfies(to, `^${from}`) || !acceptsPeer(range, `${major(to) + 1000}.0.0`));
  const isInUse = transitive || imports.some(({ name }) => names.includes(name));
  if (!isInUse || !dependents.every(vouches) || names.length === 0) return undefined;
  return {
    code: 'accepted-by-dependents',
    message: `It is there for ${firstFew(names, 3)}, whose range accepts ${to}.`,
  };
}
