import type { MemberExpression, Node, ObjectPattern } from '@babel/types';
import type { Machine } from './machine.ts';
import { observeStored } from './observe/escapes.ts';
import { observeIteration, observeMember, observeNeed } from './observe/members.ts';
import { observeAssignment, observeGlobal, observeOverride } from './observe/options.ts';
import { derived } from './observe/origins.ts';
import { areEqual } from './operators.ts';
import { copyOwn, elementsOf, get, set } from './properties.ts';
import type { Scope } from './scope.ts';
import { Choice, type Key, Shape, UNKNOWN, Unknown, type Value, join, keyOf, present } from './values.ts';

/** The key of a property, a method or a member. Undefined where it can't be told. */
export function keyAt(m: Machine, key: Node, computed: boolean | null | undefined, scope: Scope): Key | undefined {
  if (key.type === 'PrivateName') return `#${key.id.name}`;
  if (!computed && (key.type === 'Identifier' || key.type === 'JSXIdentifier')) return key.name;
  return keyOf(m.evaluate(key, scope));
}

/** Gives a value to a name, a member or a destructuring pattern. With `declares`, its names are new in this scope. */
export function bind(m: Machine, pattern: Node, value: Value, scope: Scope, declares: boolean): void {
  if (scope.isProject && (pattern.type === 'ObjectPattern' || pattern.type === 'ArrayPattern'))
    observeNeed(m, { node: pattern, source: scope.source }, value);
  switch (pattern.type) {
    case 'Identifier':
      return bindName(m, pattern.name, value, scope, declares);
    case 'MemberExpression': {
      const owner =
        pattern.object.type === 'Super' ? scope.frame.self : m.evaluate(pattern.object, scope, 'dereferenced');
      return writeKey(m, pattern, owner, keyAt(m, pattern.property, pattern.computed, scope), value, scope);
    }
    case 'AssignmentPattern':
      return bind(m, pattern.left, withDefault(m, value, pattern.right, scope), scope, declares);
    case 'ObjectPattern':
      return bindProperties(m, pattern, value, scope, declares);
    case 'ArrayPattern': {
      observeIteration(m, pattern, scope, present(value));
      const { items, more } = elementsOf(m, present(value));
      const other = more ? derived(m, value) : undefined;
      for (const [index, element] of pattern.elements.entries()) {
        if (element?.type === 'RestElement')
          bind(m, element.argument, m.array(items.slice(index), more), scope, declares);
        else if (element) bind(m, element, index < items.length ? items[index] : other, scope, declares);
      }
      return;
    }
    case 'TSParameterProperty':
      return bind(m, pattern.parameter, value, scope, declares);
    case 'TSAsExpression':
    case 'TSNonNullExpression':
      return bind(m, pattern.expression, value, scope, declares);
  }
}

export function writeKey(
  m: Machine,
  node: MemberExpression,
  owner: Value,
  key: Key | undefined,
  value: Value,
  scope: Scope,
): void {
  if (scope.isProject) {
    observeAssignment(m, node.property, scope, owner, key);
    observeOverride(m, { node: node.property, source: scope.source }, present(owner), key, value);
    observeGlobal(m, node, scope, owner, value);
    observeStored(m, node, scope, key, value);
  }
  set(m, owner, key, value);
}

function bindName(m: Machine, name: string, value: Value, scope: Scope, declares: boolean): void {
  if (value instanceof Shape) m.christen(value, name);
  if (scope.isProject && value instanceof Shape && value.home?.target && !m.observer.instances.has(name))
    m.observer.instances.set(name, value);
  const named =
    scope.isProject && value instanceof Unknown && value.origin
      ? new Unknown({ origin: { ...value.origin, label: name } })
      : value;
  const cell = declares ? scope.declare(name) : scope.find(name);
  if (cell) m.heap.write(cell, named);
  else set(m, m.realm.global, name, named);
}

function bindProperties(
  m: Machine,
  { properties }: ObjectPattern,
  value: Value,
  scope: Scope,
  declares: boolean,
): void {
  const taken: (Key | undefined)[] = [];
  for (const property of properties) {
    if (property.type === 'RestElement') {
      const rest = m.object();
      copyOwn(m, value, rest, taken);
      bind(m, property.argument, rest, scope, declares);
      continue;
    }
    const key = keyAt(m, property.key, property.computed, scope);
    taken.push(key);
    const role = property.value.type === 'AssignmentPattern' ? 'tested' : 'bound';
    const access = { node: property.key, source: scope.source, role } as const;
    const member = scope.isProject ? observeMember(m, access, value, key) : get(m, value, key);
    bind(m, property.value, member, scope, declares);
  }
}

function withDefault(m: Machine, value: Value, fallback: Node, scope: Scope): Value {
  const isMissing = areEqual(value, undefined);
  if (isMissing !== undefined) return isMissing ? m.evaluate(fallback, scope) : value;
  const [other = UNKNOWN] = m.heap.maybe(() => m.evaluate(fallback, scope));
  return join(value instanceof Choice ? present(value) : value, other);
}
