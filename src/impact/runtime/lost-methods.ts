import type { Node } from '@babel/types';
import type { Symptom } from '../detection.ts';
import type { MethodUse } from '../symbolic/observe/observations.ts';
import { findCell, isOpen } from '../symbolic/properties.ts';
import { Shape, chainOf, isCallable, optionsOf } from '../symbolic/values.ts';
import { type Executions, isStub, siteOf } from './executions.ts';
import { isBuiltInName } from './untraced-members.ts';

/**
 * A class that lost a method in the new version, and the reason to believe that the call's receiver is an instance of
 * it.
 */
interface Loss {
  kind: Shape;
  basis: keyof typeof BASES;
}

const BASES = {
  proof: 'Today this value is one',
  traced: 'Today this value can be one',
  name: 'This takes the value to be one, from the name of the method',
  chain: 'This takes the value to be one, from the calls chained to it',
};

/** Such as `switchMap`. Single words and names such as `toArray` or `getName` are on the objects of many packages. */
const DISTINCTIVE = /^(?!(?:to|get|set|is|has|on|add|remove|create)[A-Z])[a-z]+[A-Z]/;

/**
 * Checks method calls on values that can't be traced in the new version, mostly because the call that creates them is
 * already broken. Each method is looked up on the new class of the same name.
 */
export function lostMethods(runs: Executions): Symptom[] {
  const uses = untracedUses(runs);
  const losses = new Map<MethodUse, Loss>();
  for (const use of uses.values()) {
    const loss = isTraced(runs, use) ? tracedLoss(runs, use) : namedLoss(runs, use);
    if (loss) losses.set(use, loss);
  }
  const outer = new Map([...uses.values()].map((use) => [innerMethodOf(use), use]));
  for (const [use, { kind }] of losses) {
    for (const next of [uses.get(innerMethodOf(use)), outer.get(use.node)]) {
      if (next && !losses.has(next) && !isTraced(runs, next) && isLost(runs, kind, next.name))
        losses.set(next, { kind, basis: 'chain' });
    }
  }
  return [...losses].map(([use, loss]) => symptomOf(runs, use, loss));
}

function untracedUses({ machines: { after } }: Executions): Map<Node | undefined, MethodUse> {
  const { strangers, members } = after.observer;
  const called = [...members.values()].filter(({ role }) => role === 'called');
  const isUnjudged = ({ node }: MethodUse): boolean => {
    const seen = members.get(node);
    return !seen || (!seen.worked && !seen.thrown && seen.fault === 'untraced');
  };
  return new Map([...strangers.values(), ...called].filter(isUnjudged).map((use) => [use.node, use]));
}

/** `a` for the `b` of `value.a().b()`. */
function innerMethodOf({ ownerNode }: MethodUse): Node | undefined {
  return ownerNode?.type === 'CallExpression' && 'property' in ownerNode.callee ? ownerNode.callee.property : undefined;
}

function isTraced({ machines }: Executions, { node }: MethodUse): boolean {
  return machines.before.observer.members.get(node)?.worked === true;
}

function tracedLoss(runs: Executions, { node, name }: MethodUse): Loss | undefined {
  const { machines, kinds } = runs;
  const { owner } = machines.before.observer.members.get(node) ?? {};
  const links = optionsOf(owner).flatMap((option) => (option instanceof Shape ? chainOf(option) : []));
  const kind = links.find(({ cells }) => cells.has(name));
  if (!kind || !machines.before.named.includes(kind) || !isLost(runs, kind, name)) return undefined;
  // A package may copy the project's own methods to its class. No release removes those.
  if (runs.ownNames.has(name) && !runs.vocabularies.before(kind.home?.target ?? '').hasProperty(name)) return undefined;
  const heirs = links.filter((link) => link.home?.target).flatMap((link) => kinds.after.counterpartsOf(link));
  if (heirs.some((heir) => offers(runs, heir, name))) return undefined;
  const isCertain = owner instanceof Shape && !machines.before.observer.presumed.has(node) && !heirs.some(isOpen);
  return { kind, basis: isCertain ? 'proof' : 'traced' };
}

function namedLoss(runs: Executions, { node, name }: MethodUse): Loss | undefined {
  const { machines, kinds, ownNames } = runs;
  const origin = machines.before.observer.members.get(node)?.origin?.target;
  if (isBuiltInName(name) || ownNames.has(name) || !(origin !== undefined || DISTINCTIVE.test(name))) return undefined;
  const kind = kinds.before
    .defining(name)
    .find((one) => one.home?.packageName === (origin ?? one.home?.target) && isLost(runs, one, name));
  return kind && kinds.after.defining(name).length === 0 ? { kind, basis: 'name' } : undefined;
}

function isLost(runs: Executions, kind: Shape, name: string): boolean {
  const method = findCell(runs.machines.before, kind, name)?.content;
  if (method === undefined || !isCallable(method) || isStub(method)) return false;
  const counterparts = runs.kinds.after.counterpartsOf(kind);
  return counterparts.length > 0 && !counterparts.some((one) => offers(runs, one, name));
}

/** A constructor can give its instances a method as well. */
export function offers({ machines }: Executions, kind: Shape, name: string): boolean {
  const cell = findCell(machines.after, kind, name);
  if (cell) return !(isCallable(cell.content) && isStub(cell.content));
  return kind.home?.text.includes(`this.${name} =`) === true;
}

function symptomOf(runs: Executions, use: MethodUse, { kind, basis }: Loss): Symptom {
  const target = kind.home?.target ?? '';
  return {
    target,
    level: basis === 'proof' ? 'breaking' : 'possible',
    basis: 'names',
    change: { kind: 'member-removed', name: use.name, owner: kind.name ?? null, path: `${kind.name}.${use.name}` },
    proof: `Today's ${kind.name} has the method ${use.name}, and the new version's does not. ${BASES[basis]}.`,

    sites: [siteOf(runs, use)],
  };
}
