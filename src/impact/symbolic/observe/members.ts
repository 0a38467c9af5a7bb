import type { Node } from '@babel/types';
import { oncePer, remembered } from '../../../host/collections.ts';
import type { Machine } from '../machine.ts';
import { findCell, get, isOpen } from '../properties.ts';
import type { Scope } from '../scope.ts';
import { type Key, Shape, Unknown, type Value, isCallable, isPrimitive, optionsOf, present } from '../values.ts';
import { attempt } from './attempt.ts';
import type { MemberObservation, Place } from './observations.ts';
import { derived, targetPackageOf, traced } from './origins.ts';

type Access = Pick<MemberObservation, 'node' | 'source' | 'role' | 'ownerNode'>;

const twinsOf = oncePer((_node: Node) => new Map<string, Node>());

export function observeName({ observer }: Machine, node: Node, { source }: Scope, value: Value): void {
  if (!(value instanceof Unknown)) {
    if (targetPackageOf(value)) observer.names.set(node, source);
    else if (isPrimitive(value) && value !== undefined) observer.constants.set(node, source);
  } else if (value.missingAt) {
    observer.members.get(value.missingAt)?.references.push({ node, source });
    observer.answers++;
  }
}

/** Records that the project uses this value in a way that throws for `undefined`. */
export function observeNeed({ observer }: Machine, place: Place, value: Value): void {
  if (!(value instanceof Unknown) || !value.missingAt) return;
  const { trial, members } = observer;
  (trial?.missingAt === value.missingAt ? trial : members.get(value.missingAt))?.failures.push(place);
}

export function observeIteration(m: Machine, node: Node, { source, isProject }: Scope, value: Value): void {
  const target = isProject && value instanceof Shape ? targetPackageOf(value) : undefined;
  if (target === undefined || !(value instanceof Shape)) return;
  const isIterable = value.kind === 'array' || findCell(m, value, Symbol.iterator) !== undefined;
  if (isIterable || !isOpen(value)) m.observer.iterations.set(node, { node, source, target, isIterable });
}

/** Reads a member for the project's code. `key` is undefined where it can't be told. */
export function observeMember(m: Machine, access: Access, value: Value, key: Key | undefined): Value {
  const owner = present(value);
  const target = targetPackageOf(owner);
  const isElement = owner instanceof Shape && owner.kind === 'array' && !Number.isNaN(Number(String(key)));
  if (target === undefined || typeof key === 'symbol' || isElement) return readOther(m, access, value, key);

  const { observer } = m;
  const { source, role, ownerNode } = access;
  const name = key ?? '';
  const first = observer.members.get(access.node);
  const node = first && key !== undefined && first.name !== key ? twinOf(access.node, key) : access.node;
  const seen =
    observer.members.get(node) ??
    observer.discover(observer.members, {
      node,
      source,
      target,
      name,
      role,
      ownerNode,
      owner,
      worked: false,
      references: [],
      failures: [],
    });
  if (key !== undefined && !(owner instanceof Unknown)) return readKnown(m, seen, owner, key);
  seen.fault ??= key === undefined ? 'computed' : 'untraced';
  if (owner instanceof Unknown) seen.origin = owner.origin;
  return derived(m, owner, name);
}

/** A computed member is judged once for each of its names. Both versions get the same stand-in for its node. */
function twinOf(node: Node, name: string): Node {
  return remembered(twinsOf(node), name, () => ({ ...node }));
}

function readOther(m: Machine, { node, source, role, ownerNode }: Access, owner: Value, key: Key | undefined): Value {
  const { result } = attempt(m, () => get(m, owner, key));
  const { strangers, familiars } = m.observer;
  if (role === 'called' && isCallable(result)) familiars.add(node);
  if (role === 'called' && result instanceof Unknown && typeof key === 'string' && !strangers.has(node))
    strangers.set(node, { node, source, name: key, ownerNode });
  return result;
}

function readKnown(m: Machine, seen: MemberObservation, owner: Value, name: string): Value {
  const { result, thrown } = attempt(m, () => m.budget.allot('call', () => get(m, owner, name)));
  const isThere = optionsOf(owner).some((option) => option instanceof Shape && findCell(m, option, name));
  if (isThere || result === undefined) m.observer.answers++;
  if (thrown) seen.thrown = thrown;
  else if (isThere && result !== undefined) {
    if (!seen.worked) m.observer.discoveries++;
    Object.assign(seen, { worked: true, owner, value: result, name });
  } else if (!seen.worked && seen.fault !== 'missing') {
    // If an instance has the member but it is empty, code that was not interpreted may set it.
    const isUnfilled = isThere && owner instanceof Shape && !isCallable(owner) && !m.modules.surfaces.has(owner);
    Object.assign(seen, { owner, name, fault: result === undefined && !isUnfilled ? 'missing' : 'unsure' });
  }
  if (result === undefined && seen.role !== 'tested') return new Unknown({ missingAt: seen.node });
  return thrown ? result : traced(m, result, owner, name);
}
