import type * as t from '@babel/types';
import { defineMethod } from './classes.ts';
import type { Machine } from './machine.ts';
import { observeAttribute } from './observe/options.ts';
import { concatenate } from './operators.ts';
import { keyAt } from './patterns.ts';
import { copyOwn, define, loseTrack, readCell, setPrototype } from './properties.ts';
import type { Scope } from './scope.ts';
import { Deferred, type Shape, UNKNOWN, type Value } from './values.ts';

export function template(m: Machine, { quasis, expressions }: t.TemplateLiteral, scope: Scope): Value {
  return concatenate(
    quasis.flatMap(({ value }, index) => {
      const expression = expressions[index];
      return [value.cooked ?? '', expression ? m.evaluate(expression, scope) : ''];
    }),
  );
}

export function objectLiteral(m: Machine, { properties }: t.ObjectExpression, scope: Scope): Shape {
  const object = m.object();
  for (const property of properties) {
    if (property.type === 'SpreadElement') {
      copyOwn(m, m.evaluate(property.argument, scope), object);
      continue;
    }
    const key = keyAt(m, property.key, property.computed, scope);
    if (property.type === 'ObjectMethod')
      defineMethod(m, object, key, property.kind, m.closure(property, scope), false);
    else if (key === '__proto__') setPrototype(object, m.evaluate(property.value, scope));
    else if (key === undefined) {
      if (scope.isProject) m.evaluate(property.value, scope);
      loseTrack(m, object);
    } else define(m, object, key, pendingImport(m, property.value, scope) ?? m.evaluate(property.value, scope));
    const cell = scope.isProject && key !== undefined ? object.cells.get(key) : undefined;
    if (cell) cell.written = { node: property.key, source: scope.source };
  }
  return object;
}

/** A table of a package's imports, such as one of all its locales, loads only those that are read. */
function pendingImport(m: Machine, node: t.Node, scope: Scope): Deferred | undefined {
  const cell = !scope.isProject && node.type === 'Identifier' ? scope.find(node.name) : undefined;
  return cell?.content instanceof Deferred ? new Deferred(() => readCell(m, cell)) : undefined;
}

export function markup(m: Machine, node: t.JSXElement | t.JSXFragment, scope: Scope): Value {
  if (node.type === 'JSXElement') {
    const { name, attributes } = node.openingElement;
    const component =
      name.type === 'JSXIdentifier' && /^[a-z]/.test(name.name) ? UNKNOWN : m.evaluate(name, scope, 'called');
    for (const attribute of attributes) {
      const part = attribute.type === 'JSXAttribute' ? attribute.value : attribute.argument;
      const value = part ? m.evaluate(part, scope) : true;
      const place = { node: attribute.type === 'JSXAttribute' ? attribute.name : attribute, source: scope.source };
      if (scope.isProject) observeAttribute(m, place, name, component, value);
    }
  }
  for (const child of node.children) m.evaluate(child, scope);
  return UNKNOWN;
}
