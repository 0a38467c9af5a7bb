import type { MemberExpression, Node } from '@babel/types';
import { remembered } from '../../../host/collections.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import type { Machine } from '../machine.ts';
import { dataOf } from '../models/primitives.ts';
import { findCell } from '../properties.ts';
import type { Scope } from '../scope.ts';
import {
  Accessor,
  type Cell,
  type Closure,
  type Key,
  Shape,
  Unknown,
  type Value,
  isCallable,
  present,
} from '../values.ts';
import { observeEscape } from './escapes.ts';
import { type OptionObservation, type Place, textOf } from './observations.ts';
import { observeHanded, targetPackageOf } from './origins.ts';

type Recipient = Omit<OptionObservation, keyof Place | 'name'>;

const DEEPEST_OPTION = 2;
const GLOBAL_OBJECT = /^(?:global(?:This)?|window|self)$/;
/** Where frameworks keep what every component, template or request can reach. */
const SHARED_OBJECT = /^(?:prototype|globalProperties|locals|context)$/;

export function observeAssignment(m: Machine, node: Node, { source }: Scope, owner: Value, key: Key | undefined): void {
  const { options } = m.observer;
  const shape = present(owner);
  if (shape instanceof Unknown && shape.origin?.isParameter && typeof key === 'string')
    m.observer.assigned.set(node, { node, source, name: key, target: shape.origin.target, origin: shape.origin });
  const target = shape instanceof Shape ? shape.home?.target : undefined;
  if (!(shape instanceof Shape) || !target || typeof key !== 'string' || options.has(node)) return;
  const cell = findCell(m, shape, key);
  const replaces = isReadOnly(cell) ? 'read-only' : isCallable(cell?.content) ? 'method' : 'data';
  options.set(node, { node, source, target, name: key, callee: '', replaces });
}

/** `owner` does not have the new method yet. */
export function observeOverride(m: Machine, place: Place, owner: Value, name: Key | undefined, method: Value): void {
  if (!(owner instanceof Shape) || typeof name !== 'string' || !isCallable(method)) return;
  const inherited = findCell(m, owner, name)?.content;
  if (!isCallable(inherited) || !method.closure?.scope.isProject) return;
  const target = targetPackageOf(inherited);
  if (target !== undefined) m.observer.overrides.set(place.node, { ...place, target, name, method, inherited });
}

/** Any file can use a global, though it imports nothing. */
export function observeGlobal(
  m: Machine,
  { object, property: node }: MemberExpression,
  scope: Scope,
  owner: Value,
  value: Value,
): void {
  const isOwn = owner instanceof Shape && owner.home?.target === undefined;
  const isGlobal =
    object.type === 'Identifier'
      ? GLOBAL_OBJECT.test(object.name) && !scope.find(object.name)
      : object.type === 'MemberExpression' && SHARED_OBJECT.test(keyName(object.property) ?? '') && !isOwn;
  const target = isGlobal && targetPackageOf(value);
  if (!target) return;
  // What a function of the target has made, such as a mock, is as much the project's own.
  const isModule = (one: Value): boolean => one instanceof Shape && m.modules.surfaces.has(one);
  const isExport = [...m.observer.members.values()].some((one) => one.value === value && isModule(one.owner));
  if (isExport || isModule(value)) m.observer.globals.set(node, { node, source: scope.source, target });
}

export function isReadOnly(cell: Cell | undefined): boolean {
  return cell?.isReadOnly === true || (cell?.content instanceof Accessor && cell.content.set === undefined);
}

export function observeAttribute(m: Machine, name: Place, element: Node, component: Value, value: Value): void {
  const target = targetPackageOf(component);
  observeHanded(m, name, value, element);
  observeEscape(m, { ...name, way: 'passed', recipient: element }, value, [keyName(name.node)], target);
  if (target === undefined) return;
  const callee = textOf({ node: element, source: name.source });
  if (name.node.type === 'JSXSpreadAttribute') return handOver(m, value, { target, callee });
  m.observer.options.set(name.node, { target, name: textOf(name), callee, ...name });
  handOver(m, value, { target, callee, isNested: true });
}

/** Notices a package passing a JSON Schema and one of the project's values to a validator in another package. */
export function observeValidation(m: Machine, { node, scope: { source } }: Closure, [schema, value]: Value[]): void {
  const isSchema = schema instanceof Shape && (schema.cells.has('properties') || schema.cells.has('definitions'));
  if (!isSchema || !(value instanceof Shape) || value.home?.target !== undefined || m.heap.isProbing) return;
  const isForeign = m.source?.packageName !== undefined && m.source.packageName !== source.packageName;
  if (isForeign && /schema|valid/.test(source.packageName ?? '') && /\bthrow\b/.test(textOf({ node, source })))
    m.observer.validated.set(
      value,
      remembered(m.observer.schemas, schema, () => dataOf(m, schema)),
    );
}

/** Notes the callbacks and the keys in a value that the project gives to a target. */
export function handOver(m: Machine, value: Value, to: Recipient, depth: number = DEEPEST_OPTION): void {
  if (!(value instanceof Shape)) return;
  const { callbacks, options } = m.observer;
  if (value.closure?.scope.isProject) callbacks.set(value, to.target);
  if (depth === 0 || value.kind === 'function' || value.home?.target !== undefined) return;
  const inner = { target: to.target, callee: to.callee, call: to.call, isNested: true };
  for (const [name, { written, content }] of value.cells) {
    if (written && typeof name === 'string') options.set(written.node, { name, ...written, ...to });
    if (content instanceof Shape) handOver(m, content, inner, depth - 1);
  }
}
