import type * as t from '@babel/types';
import { calleeName } from '../../usage/syntax/tree.ts';
import { callParent } from './calls.ts';
import type { Machine } from './machine.ts';
import { observeCall } from './observe/calls.ts';
import { observeIteration, observeMember, observeNeed } from './observe/members.ts';
import { type CallObservation, type Role, textOf } from './observe/observations.ts';
import { targetPackageOf } from './observe/origins.ts';
import { bind, keyAt, writeKey } from './patterns.ts';
import { type Elements, elementsOf, findCell, get } from './properties.ts';
import type { Scope } from './scope.ts';
import {
  type Key,
  Shape,
  Thrown,
  UNKNOWN,
  type Value,
  isCallable,
  isNullish,
  plain,
  present,
  typeOf,
} from './values.ts';
import { ITSELF } from './watch.ts';

type Member = t.MemberExpression | t.OptionalMemberExpression | t.JSXMemberExpression;

interface Assignable {
  read(role: Role): Value;
  write(value: Value): void;
}

/** Stands for the arguments of a spread whose length is not known. */
const SOME_ARGUMENTS = [UNKNOWN, UNKNOWN, UNKNOWN];

export function ownerOf(m: Machine, node: Member, scope: Scope): Value {
  const { object } = node;
  const isOptional = node.type === 'OptionalMemberExpression' && node.optional;
  if (object.type !== 'Super') return m.evaluate(object, scope, isOptional ? 'tested' : 'dereferenced');
  const { callee } = scope.frame;
  const holder = scope.frame.newTarget ? get(m, callee, 'prototype') : callee?.closure?.holder;
  return holder instanceof Shape && !holder.open ? holder.proto : UNKNOWN;
}

export function readMember(m: Machine, node: Member, owner: Value, scope: Scope, role: Role): Value {
  if (node.type === 'OptionalMemberExpression' && isNullish(plain(owner))) return undefined;
  return readKey(m, node, owner, keyAt(m, node.property, 'computed' in node && node.computed, scope), scope, role);
}

/** What an assignment reads and writes. A member's owner and key are evaluated here, once and before the new value. */
export function assignableAt(m: Machine, node: t.Node, scope: Scope): Assignable {
  if (node.type !== 'MemberExpression' || node.object.type === 'Super')
    return { read: (role) => m.evaluate(node, scope, role), write: (value) => bind(m, node, value, scope, false) };
  const owner = ownerOf(m, node, scope);
  const key = keyAt(m, node.property, node.computed, scope);
  return {
    read: (role) => readKey(m, node, owner, key, scope, role),
    write: (value) => writeKey(m, node, owner, key, value, scope),
  };
}

function readKey(m: Machine, node: Member, owner: Value, key: Key | undefined, scope: Scope, role: Role): Value {
  if (scope.isProject)
    return observeMember(m, { node: node.property, source: scope.source, role, ownerNode: node.object }, owner, key);
  if (role === 'called' && isLackingMethod(m, owner, key))
    throw new Thrown(`${textOf({ node, source: scope.source })} is not a function`, { node, source: scope.source });
  if (role === 'called') m.watch?.called(owner, key, { node, source: scope.source });
  else m.watch?.inspected(owner);
  const value = get(m, owner, key, node.object.type === 'Super' ? scope.frame.self : owner);
  m.unsetState.readMember(owner, key, value);
  return value;
}

/** Only for a string or a number. Another value may have members that the analysis has not seen. */
function isLackingMethod(m: Machine, owner: Value, key: Key | undefined): boolean {
  const type = typeOf(owner);
  if (key === undefined || (type !== 'string' && type !== 'number')) return false;
  return !findCell(m, m.realm.mirror(type === 'string' ? String.prototype : Number.prototype), key);
}

export function call(m: Machine, node: CallObservation['node'], scope: Scope): Value {
  const { callee: target } = node;
  const isMethod = target.type === 'MemberExpression' || target.type === 'OptionalMemberExpression';
  const role = node.type === 'OptionalCallExpression' && node.optional ? 'tested' : 'called';
  const owner = isMethod ? ownerOf(m, target, scope) : undefined;
  const callee = isMethod ? readMember(m, target, owner, scope, role) : m.evaluate(target, scope, role);
  if (node.type === 'OptionalCallExpression' && isNullish(plain(callee))) return undefined;
  m.watch?.called(callee, ITSELF, { node, source: scope.source });
  if (isMethod && scope.isProject) observeNeed(m, { node: target.property, source: scope.source }, callee);

  const { items, more } = spread(m, node.arguments, scope);
  if (more) m.budget.guess(m.source);
  const args = more ? [...items, ...SOME_ARGUMENTS] : items;
  m.audition?.called({ node: target, source: scope.source }, args);
  if (target.type === 'Super') return callParent(m, scope, args);
  if (callee === m.modules.require) return m.modules.required(node, args[0], scope);
  if (scope.isProject && isMainRequire(target, scope)) return m.modules.requiredByMain(args[0], scope);
  const self = isMethod && target.object.type === 'Super' ? scope.frame.self : present(owner);
  const perform = (given: Value[], one: Value = callee): Value =>
    node.type === 'NewExpression' ? m.construct(one, given) : m.call(one, self, given);
  if (!scope.isProject) return perform(args);
  for (const one of args.some(targetPackageOf) ? m.modules.candidatesFor(callee) : [])
    if (isCallable(one) && one.closure?.scope.isProject) m.heap.maybe(() => perform(args, one));
  return observeCall(m, { node, source: scope.source, callee, self, args }, perform);
}

function isMainRequire(node: t.Node, { source }: Scope): boolean {
  return calleeName(node) === 'require' && textOf({ node, source }) === 'require.main.require';
}

/** The proposed `value::method`, which code of the Babel 6 years uses. */
export function boundFunction(m: Machine, { object, callee }: t.BindExpression, scope: Scope): Value {
  const self = object ? m.evaluate(object, scope) : UNKNOWN;
  const method = m.evaluate(callee, scope, 'called');
  return m.call(get(m, method, 'bind'), method, [self]);
}

/** Elements after a spread of unknown length have no known place, and are left out. */
export function spread(m: Machine, nodes: (t.Node | null)[], scope: Scope): Elements {
  const list: Elements = { items: [], more: false };
  for (const node of nodes) {
    if (node?.type === 'SpreadElement') {
      const spread = m.evaluate(node.argument, scope, 'dereferenced');
      observeIteration(m, node.argument, scope, spread);
      const { items, more } = elementsOf(m, spread);
      if (!list.more) list.items.push(...items);
      list.more ||= more;
    } else {
      const item = node ? m.evaluate(node, scope) : undefined;
      if (!list.more) list.items.push(item);
    }
  }
  return list;
}
