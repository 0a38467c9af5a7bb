import type { Class, Node, ObjectMethod } from '@babel/types';
import type { Machine } from './machine.ts';
import { observeOverride } from './observe/options.ts';
import { keyAt } from './patterns.ts';
import { define, get, loseTrack, ownCell, setPrototype } from './properties.ts';
import type { Scope } from './scope.ts';
import { Accessor, type Key, Shape, type Value } from './values.ts';
import { ITSELF } from './watch.ts';

export function defineClass(m: Machine, node: Class, outer: Scope): Shape {
  const scope = outer.child(m.heap.clock);
  const parent = node.superClass ? m.evaluate(node.superClass, scope, 'called') : undefined;
  m.watch?.called(parent, ITSELF, { node, source: scope.source });
  const type = m.closure(node, scope);
  const prototype = get(m, type, 'prototype') as Shape;
  if (node.id) scope.declare(node.id.name, type);
  if (node.superClass) {
    setPrototype(type, parent);
    setPrototype(prototype, get(m, parent, 'prototype'));
  }
  // A decorator can add anything.
  if (node.decorators?.length) type.open = prototype.open = true;
  for (const { expression } of node.decorators ?? []) m.evaluate(expression, scope, 'called');

  for (const member of node.body.body) {
    if (member.type !== 'ClassMethod' && member.type !== 'ClassPrivateMethod') continue;
    if (member.kind === 'constructor') continue;
    const key = keyAt(m, member.key, member.computed, scope);
    const [owner, method] = [member.static ? type : prototype, m.closure(member, scope)];
    if (scope.isProject) observeOverride(m, { node: member.key, source: scope.source }, owner, key, method);
    defineMethod(m, owner, key, member.kind, method, true);
  }
  defineFields(m, node.body.body, type, scope.child(m.heap.clock, { self: type, callee: type }), true);
  return type;
}

export function defineMethod(
  m: Machine,
  owner: Shape,
  key: Key | undefined,
  kind: ObjectMethod['kind'],
  method: Shape,
  hidden: boolean,
): void {
  if (key === undefined) return loseTrack(m, owner);
  if (method.closure) method.closure.holder = owner;
  const old = ownCell(m, owner, key)?.content;
  const other = old instanceof Accessor ? old : undefined;
  const accessor = kind === 'get' ? new Accessor(method, other?.set) : new Accessor(other?.get, method);
  define(m, owner, key, kind === 'method' ? method : accessor, hidden);
}

/** Sets the fields of a class on a new instance, or its static fields on itself. */
export function defineFields(m: Machine, members: Node[], owner: Value, scope: Scope, isStatic: boolean): void {
  if (!(owner instanceof Shape)) return;
  for (const member of members) {
    if (member.type === 'StaticBlock' && isStatic) m.run(member.body, scope.child(m.heap.clock));
    const isField =
      member.type === 'ClassProperty' ||
      member.type === 'ClassPrivateProperty' ||
      member.type === 'ClassAccessorProperty';
    // In the project, a field with no value is often only a type, or is filled by a framework.
    if (!isField || Boolean(member.static) !== isStatic || (!member.value && scope.isProject)) continue;
    const key = keyAt(m, member.key, 'computed' in member && member.computed, scope);
    if (key === undefined) loseTrack(m, owner);
    else define(m, owner, key, member.value ? m.evaluate(member.value, scope) : undefined);
  }
}
