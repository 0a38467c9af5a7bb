import type * as t from '@babel/types';
import { boundFunction, call, ownerOf, assignableAt, readMember, spread } from './accesses.ts';
import { defineClass } from './classes.ts';
import { markup, objectLiteral, template } from './literals.ts';
import type { Machine } from './machine.ts';
import { observeClass } from './observe/calls.ts';
import { observeEscape } from './observe/escapes.ts';
import { observeName, observeNeed } from './observe/members.ts';
import type { Role } from './observe/observations.ts';
import { derived } from './observe/origins.ts';
import { areEqual, binary, isEquality } from './operators.ts';
import { keyAt } from './patterns.ts';
import { findCell, readCell, remove } from './properties.ts';
import type { Scope } from './scope.ts';
import { Choice, SOME_BOOLEAN, SOME_STRING, UNKNOWN, type Value, joinAll, truthOf, typeOf } from './values.ts';

const BROWSER_GLOBALS = new Set(['window', 'document', 'navigator']);
/** These turn a missing member into NaN. */
const MAKES_NAN = /^(?:[-/%]|\*\*?)$/;

/** `role` says what the project does with the value, which decides what a missing member means. */
export function evaluate(m: Machine, node: t.Node, scope: Scope, role: Role = 'read'): Value {
  m.budget.spend(1);
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
      return needed(m, node, scope, role, readName(m, node, scope));
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'MemberExpression':
    case 'OptionalMemberExpression':
    case 'JSXMemberExpression':
      return needed(m, node.property, scope, role, readMember(m, node, ownerOf(m, node, scope), scope, role));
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
      const isSearched = node.operator === 'in' || node.operator === 'instanceof';
      const right = evaluate(m, node.right, scope, isSearched ? 'dereferenced' : side);
      if (side === 'tested') m.audition?.compared([node.left, node.right], left, right);
      if (isSearched) m.watch?.inspected(node.operator === 'in' ? right : left);
      if (scope.isProject && node.operator === 'instanceof') observeClass(m, node.right, scope, right);
      if (scope.isProject && MAKES_NAN.test(node.operator))
        for (const operand of [left, right]) observeNeed(m, { node, source: scope.source }, operand);
      return binary(m, node.operator, left, right);
    }
    case 'LogicalExpression':
      return logical(
        m,
        node.operator,
        node.left,
        scope,
        (as) => evaluate(m, node.left, scope, as),
        () => evaluate(m, node.right, scope, role),
      );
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
      const { read, write } = assignableAt(m, node.argument, scope);
      const old = binary(m, '*', read('read'), 1);
      const updated = binary(m, '-', old, node.operator === '++' ? -1 : 1);
      write(updated);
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
      return template(m, node, scope);
    case 'TaggedTemplateExpression': {
      const tag = evaluate(m, node.tag, scope, 'called');
      for (const part of node.quasi.expressions) evaluate(m, part, scope, 'read');
      return derived(m, tag);
    }
    case 'RegExpLiteral':
      return m.realm.regexp(node.pattern, node.flags);
    case 'AwaitExpression':
      return m.awaited(evaluate(m, node.argument, scope));
    case 'YieldExpression': {
      const value = node.argument ? evaluate(m, node.argument, scope) : undefined;
      if (scope.isProject) observeEscape(m, { node, source: scope.source, way: 'passed' }, value, []);
      scope.frame.onYield?.(value, Boolean(node.delegate));
      return derived(m, value);
    }
    case 'ImportExpression':
      return m.modules.dynamicImport(node, evaluate(m, node.source, scope), scope);
    case 'MetaProperty':
      return node.meta.name === 'new' ? scope.frame.newTarget : UNKNOWN;
    case 'BindExpression':
      return boundFunction(m, node, scope);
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

function needed(m: Machine, node: t.Node, { source, isProject }: Scope, role: Role, value: Value): Value {
  if (isProject && (role === 'called' || role === 'dereferenced')) observeNeed(m, { node, source }, value);
  return value;
}

function readName(m: Machine, node: t.Identifier | t.JSXIdentifier, scope: Scope): Value {
  const cell = scope.find(node.name) ?? findCell(m, m.realm.global, node.name);
  const value = cell ? readCell(m, cell) : UNKNOWN;
  if (scope.isProject) observeName(m, node, scope, value);
  else if (!value && scope.isOfModule(node.name)) m.unsetState.read(value);
  return value;
}

function assign(m: Machine, { operator, left, right }: t.AssignmentExpression, scope: Scope): Value {
  const { read, write } = assignableAt(m, left, scope);
  const store = (value: Value): Value => {
    write(value);
    return value;
  };
  const operation = operator.slice(0, -1);
  if (operation === '||' || operation === '&&' || operation === '??')
    return logical(m, operation, left, scope, read, () => store(evaluate(m, right, scope)));
  return store(operation ? binary(m, operation, read('read'), evaluate(m, right, scope)) : evaluate(m, right, scope));
}

function logical(
  m: Machine,
  operator: string,
  left: t.Node,
  scope: Scope,
  read: (role: Role) => Value,
  right: () => Value,
): Value {
  const goesOn = (value: Value): boolean | undefined => {
    if (operator === '??') return areEqual(value, null, true);
    const truth = truthOf(value);
    return truth === undefined ? undefined : truth === (operator === '&&');
  };
  let value: Value;
  const decide = (): boolean | undefined => goesOn((value = read('tested')));
  const kept = (): Value =>
    value instanceof Choice ? joinAll(value.options.filter((option) => goesOn(option) !== true)) : value;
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
    if (!isDeclared) m.unsetState.read(undefined);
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
