import type * as t from '@babel/types';
import { callParent } from './calls.ts';
import { defineClass, defineMethod } from './classes.ts';
import type { Machine } from './machine.ts';
import type { Role } from './observations.ts';
import { areEqual, binary, concatenate, isEquality } from './operators.ts';
import { bind, keyAt } from './patterns.ts';
import { copyOwn, define, elementsOf, findCell, get, loseTrack, readCell, remove, setPrototype } from './properties.ts';
import type { Scope } from './scope.ts';
import {
  SOME_BOOLEAN,
  SOME_STRING,
  Shape,
  UNKNOWN,
  type Value,
  isNullish,
  joinAll,
  optionsOf,
  present,
  truthOf,
  typeOf,
} from './values.ts';

type Member = t.MemberExpression | t.OptionalMemberExpression | t.JSXMemberExpression;
type Call = t.CallExpression | t.OptionalCallExpression | t.NewExpression;

const BROWSER_GLOBALS = new Set(['window', 'document', 'navigator']);

/** Stands for the arguments of a spread whose length is not known. */
const SOME_ARGUMENTS = [UNKNOWN, UNKNOWN, UNKNOWN];

/** `role` says what the project does with the value, which decides what a missing member means. */
export function evaluate(m: Machine, node: t.Node, scope: Scope, role: Role = 'read'): Value {
  m.budget.spend(1);
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
      return readName(m, node, scope);
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'MemberExpression':
    case 'OptionalMemberExpression':
    case 'JSXMemberExpression':
      return readMember(m, node, ownerOf(m, node, scope), scope, role);
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      return call(m, node, scope);
    case 'ThisExpression':
      return scope.frame.self;
    case 'AssignmentExpression':
      return assign(m, node, scope);
    case 'BinaryExpression': {
      const side = isEquality(node.operator) ? 'tested' : 'read';
      const left = node.left.type === 'PrivateName' ? `#${node.left.id.name}` : evaluate(m, node.left, scope, side);
      return binary(m, node.operator, left, evaluate(m, node.right, scope, side));
    }
    case 'LogicalExpression':
      return logical(m, node.operator, node.left, scope, () => evaluate(m, node.right, scope, role));
    case 'ConditionalExpression':
      return joinAll(
        m.branch(
          node.test,
          scope,
          () => evaluate(m, node.consequent, scope),
          () => evaluate(m, node.alternate, scope),
        ),
      );
    case 'UnaryExpression':
      return unary(m, node, scope);
    case 'UpdateExpression': {
      const old = binary(m, '*', evaluate(m, node.argument, scope), 1);
      const updated = binary(m, '-', old, node.operator === '++' ? -1 : 1);
      bind(m, node.argument, updated, scope, false);
      return node.prefix ? updated : old;
    }
    case 'FunctionExpression': {
      const own = node.id ? scope.child(m.heap.clock) : scope;
      const closure = m.closure(node, own);
      if (node.id) own.declare(node.id.name, closure);
      return closure;
    }
    case 'ArrowFunctionExpression':
    case 'FunctionDeclaration':
      return m.closure(node, scope);
    case 'ClassExpression':
    case 'ClassDeclaration':
      return defineClass(m, node, scope);
    case 'ObjectExpression':
      return objectLiteral(m, node, scope);
    case 'ArrayExpression': {
      const { items, more } = spread(m, node.elements, scope);
      return m.array(items, more);
    }
    case 'SequenceExpression':
      return node.expressions.map((expression) => evaluate(m, expression, scope, role)).at(-1);
    case 'TemplateLiteral':
      return concatenate(
        node.quasis.flatMap(({ value }, index) => {
          const expression = node.expressions[index];
          return [value.cooked ?? '', expression ? evaluate(m, expression, scope) : ''];
        }),
      );
    case 'TaggedTemplateExpression':
      for (const part of [node.tag, ...node.quasi.expressions])
        evaluate(m, part, scope, part === node.tag ? 'called' : 'read');
      return UNKNOWN;
    case 'RegExpLiteral':
      return m.realm.regexp(node.pattern, node.flags);
    case 'AwaitExpression':
      return m.awaited(evaluate(m, node.argument, scope));
    case 'YieldExpression':
      return m.observer.derived(node.argument ? evaluate(m, node.argument, scope) : undefined);
    case 'ImportExpression':
      return m.modules.dynamicImport(node, evaluate(m, node.source, scope), scope);
    case 'MetaProperty':
      return node.meta.name === 'new' ? scope.frame.newTarget : UNKNOWN;
    case 'JSXElement':
    case 'JSXFragment':
      return markup(m, node, scope);
    default:
      // Casts, assertions and braces in markup only wrap an expression.
      return 'expression' in node && typeof node.expression === 'object'
        ? evaluate(m, node.expression, scope, role)
        : UNKNOWN;
  }
}

function readName(m: Machine, node: t.Identifier | t.JSXIdentifier, scope: Scope): Value {
  const cell = scope.find(node.name) ?? findCell(m, m.realm.global, node.name);
  const value = cell ? readCell(m, cell) : UNKNOWN;
  if (scope.isProject) m.observer.named(node, scope, value);
  return value;
}

function ownerOf(m: Machine, { object }: Member, scope: Scope): Value {
  if (object.type !== 'Super') return evaluate(m, object, scope, 'dereferenced');
  const { callee } = scope.frame;
  const holder = scope.frame.newTarget ? get(m, callee, 'prototype') : callee?.closure?.holder;
  return holder instanceof Shape && !holder.open ? holder.proto : UNKNOWN;
}

function readMember(m: Machine, node: Member, owner: Value, scope: Scope, role: Role): Value {
  if (node.type === 'OptionalMemberExpression' && isNullish(owner)) return undefined;
  const key = keyAt(m, node.property, 'computed' in node && node.computed, scope);
  if (scope.isProject) return m.observer.member(node.property, scope, owner, key, role, node.object);
  return get(m, owner, key, node.object.type === 'Super' ? scope.frame.self : owner);
}

function call(m: Machine, node: Call, scope: Scope): Value {
  const { callee: target } = node;
  const isMethod = target.type === 'MemberExpression' || target.type === 'OptionalMemberExpression';
  const role = node.type === 'OptionalCallExpression' && node.optional ? 'tested' : 'called';
  const owner = isMethod ? ownerOf(m, target, scope) : undefined;
  const callee = isMethod ? readMember(m, target, owner, scope, role) : evaluate(m, target, scope, role);
  if (node.type === 'OptionalCallExpression' && isNullish(callee)) return undefined;

  const { items, more } = spread(m, node.arguments, scope);
  if (more) m.budget.guess(m.source);
  const args = more ? [...items, ...SOME_ARGUMENTS] : items;
  if (target.type === 'Super') return callParent(m, scope, args);
  if (callee === m.modules.require) return m.modules.required(node, args[0], scope);
  const self = isMethod && target.object.type === 'Super' ? scope.frame.self : present(owner);
  const perform = (): Value => (node.type === 'NewExpression' ? m.construct(callee, args) : m.call(callee, self, args));
  return scope.isProject ? m.observer.call(node, scope, callee, self, args, perform) : perform();
}

/** Elements after a spread of unknown length have no known place, and are left out. */
function spread(m: Machine, nodes: (t.Node | null)[], scope: Scope): { items: Value[]; more: boolean } {
  const list = { items: [] as Value[], more: false };
  for (const node of nodes) {
    const next =
      node?.type === 'SpreadElement'
        ? elementsOf(m, evaluate(m, node.argument, scope))
        : { items: [node ? evaluate(m, node, scope) : undefined], more: false };
    if (!list.more) list.items.push(...next.items);
    list.more ||= next.more;
  }
  return list;
}

function assign(m: Machine, { operator, left, right }: t.AssignmentExpression, scope: Scope): Value {
  const store = (value: Value): Value => {
    bind(m, left, value, scope, false);
    return value;
  };
  const operation = operator.slice(0, -1);
  if (['||', '&&', '??'].includes(operation))
    return logical(m, operation, left, scope, () => store(evaluate(m, right, scope)));
  return store(
    operation ? binary(m, operation, evaluate(m, left, scope), evaluate(m, right, scope)) : evaluate(m, right, scope),
  );
}

function logical(m: Machine, operator: string, left: t.Node, scope: Scope, right: () => Value): Value {
  const goesOn = (value: Value): boolean | undefined => {
    if (operator === '??') return areEqual(value, null, true);
    const truth = truthOf(value);
    return truth === undefined ? undefined : truth === (operator === '&&');
  };
  let value: Value;
  const decide = (): boolean | undefined => goesOn((value = evaluate(m, left, scope, 'tested')));
  const kept = (): Value => joinAll(optionsOf(value).filter((option) => goesOn(option) !== true));
  return joinAll(m.decide(left, scope, decide, right, kept));
}

function unary(m: Machine, { operator, argument }: t.UnaryExpression, scope: Scope): Value {
  if (operator === 'delete' && argument.type === 'MemberExpression') {
    remove(m, evaluate(m, argument.object, scope), keyAt(m, argument.property, argument.computed, scope));
    return true;
  }
  if (operator === 'typeof' && argument.type === 'Identifier' && !scope.isProject) {
    const isDeclared = scope.find(argument.name) ?? findCell(m, m.realm.global, argument.name);
    if (!isDeclared && BROWSER_GLOBALS.has(argument.name)) m.budget.assumeNode(scope.source);
    if (!isDeclared) return 'undefined';
  }
  const value = evaluate(m, argument, scope, operator === '!' || operator === 'typeof' ? 'tested' : 'read');
  if (operator === 'typeof') return typeOf(value) ?? SOME_STRING;
  if (operator === 'void') return undefined;
  if (operator === '~') return binary(m, '^', value, -1);
  if (operator === '-' || operator === '+') return binary(m, '*', value, operator === '-' ? -1 : 1);
  const truth = truthOf(value);
  return truth === undefined ? SOME_BOOLEAN : !truth;
}

function objectLiteral(m: Machine, { properties }: t.ObjectExpression, scope: Scope): Shape {
  const object = m.object();
  for (const property of properties) {
    if (property.type === 'SpreadElement') {
      copyOwn(m, evaluate(m, property.argument, scope), object);
      continue;
    }
    const key = keyAt(m, property.key, property.computed, scope);
    if (property.type === 'ObjectMethod')
      defineMethod(m, object, key, property.kind, m.closure(property, scope), false);
    else if (key === '__proto__') setPrototype(object, evaluate(m, property.value, scope));
    else if (key === undefined) loseTrack(m, object);
    else define(m, object, key, evaluate(m, property.value, scope));
    const cell = scope.isProject && key !== undefined ? object.cells.get(key) : undefined;
    if (cell) cell.written = { node: property.key, source: scope.source };
  }
  return object;
}

function markup(m: Machine, node: t.JSXElement | t.JSXFragment, scope: Scope): Value {
  if (node.type === 'JSXElement') {
    const { name, attributes } = node.openingElement;
    const component =
      name.type === 'JSXIdentifier' && /^[a-z]/.test(name.name) ? UNKNOWN : evaluate(m, name, scope, 'called');
    for (const attribute of attributes) {
      const part = attribute.type === 'JSXAttribute' ? attribute.value : attribute.argument;
      const value = part ? evaluate(m, part, scope) : true;
      if (attribute.type === 'JSXAttribute' && scope.isProject)
        m.observer.attribute(attribute.name, scope, name, component, value);
    }
  }
  for (const child of node.children) evaluate(m, child, scope);
  return UNKNOWN;
}
