import { posix } from 'node:path';
import type { Node } from '@babel/types';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { type Path, calleeName, closest, constantText, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type SourceFile, childOf, startOf, textOf } from '../syntax/source-file.ts';

/** A place where a package defines a name, in its code or in its types. */
export interface Definition {
  name: string;
  /** The class, interface or object that has it, `exports` for a module, or null for a private variable. */
  owner: string | null;
  /** The function, the declaration or the expression behind the name. */
  value: Path;
  /** The block comment above it, without its stars. */
  comment: string;
  /** What that says up to the first tag, or else in its summary. */
  description: string;
  file: SourceFile;
  isType: boolean;
}

const MEMBERS =
  /^(?:Object(?:Property|Method)|Class(?:Property|Method)|TS(?:DeclareMethod|(?:Method|Property)Signature))$/;
const DECLARATIONS = /^(?:(?:Function|Class|TS(?:Interface|TypeAlias|Enum|Module))Declaration|TSDeclareFunction)$/;
/** What can define a name without having an `id` or a `key`. */
const DEFINING = new Set(['AssignmentExpression', 'CallExpression', 'ExportDefaultDeclaration', 'ExportSpecifier']);

export function definitionsIn(file: SourceFile): Definition[] {
  const isType = isDeclarationFile(file.path);
  const whole = isType ? /^\s*export = ([\w$]+)/m.exec(file.text)?.[1] : undefined;
  // Where each function has a file of its name, an entry exports it under that name.
  const [, single = null] = /^(?:export default|module\.exports =) ([\w$]+);?$/m.exec(file.text) ?? [];
  const isSingle = posix.basename(file.path).startsWith(`${single}.`);
  const defining = file.paths.filter(({ node }) => 'id' in node || 'key' in node || DEFINING.has(node.type));
  return defining.flatMap((path) => {
    const { name, owner: holder = null, value } = definedBy(path, file) ?? {};
    const isExport = (holder === whole && !MEMBERS.test(path.node.type)) || (isSingle && !holder && name === single);
    const owner = isExport ? 'exports' : holder;
    if (!name || !value) return [];
    const comment = commentOn(file, path);
    return { name, owner, value, comment, description: descriptionIn(comment), file, isType };
  });
}

function definedBy(path: Path, file: SourceFile): { name: string | null; owner: string | null; value: Path } | null {
  const { node, parent } = path;
  const isType = isDeclarationFile(file.path);
  if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression') {
    const { object, property, computed } = node.left;
    const isPlaceholder = lastValueOf(node).type === 'UnaryExpression';
    // A compiler writes the methods that a class has as fields into its constructor.
    const body = object.type === 'ThisExpression' ? closest(path, (one) => one.node.type === 'ClassBody') : undefined;
    if (isPlaceholder || body === null || (body && !isFunction(node.right))) return null;
    const owner = body ? holderNamed(body) : ownerNamed(object);
    return { name: keyName(property, computed), owner, value: childOf(path, node.right) };
  }
  if (node.type === 'CallExpression' && calleeName(node.callee) === 'defineProperty') {
    const [object, key, descriptor] = node.arguments;
    const given = descriptor?.type === 'ObjectExpression' ? descriptor.properties : [];
    const inner = given.find((one) => 'key' in one && /^(?:get|value)$/.test(keyName(one.key) ?? ''));
    if (!object || !descriptor || !inner) return null;
    const value = valueOf(childOf(childOf(path, descriptor), inner));
    return { name: constantText(key), owner: ownerNamed(object), value: passedOnBy(value, file) ?? value };
  }
  if (node.type === 'ExportDefaultDeclaration')
    return { name: 'default', owner: 'exports', value: childOf(path, node.declaration) };
  if (node.type === 'ExportSpecifier')
    return { name: keyName(node.exported), owner: 'exports', value: childOf(path, node.local) };
  if (MEMBERS.test(node.type) && 'key' in node && parent && parent.node.type !== 'ObjectPattern') {
    const name = keyName(node.key as Node, 'computed' in node && node.computed === true);
    return { name, owner: holderNamed(parent), value: valueOf(path) };
  }
  if (!('id' in node) || !node.id || !(DECLARATIONS.test(node.type) || node.type === 'VariableDeclarator')) return null;
  const around = closest(parent, (one) => !/^(?:Variable|ExportNamed)Declaration$/.test(one.node.type));
  const isExported = isType || closest(parent, (one) => one.node.type !== 'VariableDeclaration') !== around;
  const space = around?.node.type === 'TSModuleBlock' ? around.parent?.node : undefined;
  const owner = space?.type === 'TSModuleDeclaration' && space.id.type === 'Identifier' ? space.id.name : 'exports';
  const init = node.type === 'VariableDeclarator' && !isType ? node.init : undefined;
  return { name: keyName(node.id), owner: isExported ? owner : null, value: init ? childOf(path, init) : path };
}

/** A compiler writes a re-export as a getter that reads the other module. This is what it reads. */
function passedOnBy(getter: Path, file: SourceFile): Path | null {
  const { node } = getter;
  const [only, more] = node.type === 'FunctionExpression' ? node.body.body : [];
  const read = only?.type === 'ReturnStatement' && !more ? only.argument : null;
  if (read?.type !== 'MemberExpression') return null;
  const value = { node: read, parent: getter, key: 'argument' };
  const source = implementationOf({ file, value: childOf(value, read.object) }).node;
  return source.type === 'CallExpression' && keyName(source.callee) === 'require' ? value : null;
}

function valueOf(path: Path): Path {
  const { node } = path;
  const isProperty = node.type === 'ObjectProperty' || node.type === 'ClassProperty';
  return isProperty && node.value ? childOf(path, node.value) : path;
}

function lastValueOf(node: Node): Node {
  return node.type === 'AssignmentExpression' ? lastValueOf(node.right) : node;
}

/** It belongs to the objects of a class, and not to the class itself. */
export function needsInstance({ file, value: { node, parent } }: Definition): boolean {
  if (parent?.node.type === 'ClassBody') return !('static' in node && node.static);
  return parent?.node.type === 'AssignmentExpression' && /\.prototype\.|^this\./.test(textOf(file, parent.node.left));
}

/** `Box` for both `Box` and `Box.prototype`. */
export function ownerNamed(node: Node): string | null {
  return node.type === 'MemberExpression' && calleeName(node) === 'prototype'
    ? ownerNamed(node.object)
    : calleeName(node);
}

function holderNamed(body: Path): string {
  const holder = closest(
    body,
    ({ node }) => !/Body$|^ObjectExpression$|^TS(?:TypeLiteral|TypeAnnotation|\w+Type)$/.test(node.type),
  );
  const named = [holder, holder?.node.type === 'ClassExpression' ? holder.parent : null].map((one) => {
    const node = one?.node;
    if (node?.type === 'AssignmentExpression') return ownerNamed(node.left);
    if (node?.type === 'Identifier') return node.name;
    return node && 'id' in node && node.id ? keyName(node.id) : null;
  });
  return named[0] ?? named[1] ?? `@${startOf(body.node)}`;
}

function commentOn({ text }: SourceFile, path: Path): string {
  const isPart = ({ node }: Path): boolean =>
    /^(?:ExpressionStatement|VariableDeclaration|Export\w+Declaration)$/.test(node.type);
  let statement = path;
  while (statement.parent && isPart(statement.parent)) statement = statement.parent;
  const start = startOf(statement.node);
  const before = text.slice(0, start).trimEnd();
  if (!before.endsWith('*/')) return '';
  return before.slice(before.lastIndexOf('/*'), -2).replace(/^\/\*+|^[ \t]*\*/gm, '');
}

function descriptionIn(comment: string): string {
  const [opening = '', ...tags] = comment.split(/(?:^|\s)@(?=\w)/);
  const words =
    opening.trim() || (tags.find((tag) => /^(?:summary|description)\b/.test(tag))?.replace(/^\w+/, '') ?? '');
  return words.replace(/\s+/g, ' ').trim();
}

/** The implementation behind a name in its file. It follows aliases, and calls that only add a warning. */
export function implementationOf({ value, file }: Pick<Definition, 'value' | 'file'>, depth: number = 0): Path {
  const { node } = value;
  const further = (next: Path): Path => (depth > 8 ? next : implementationOf({ value: next, file }, depth + 1));
  if (node.type === 'AssignmentExpression') return further(childOf(value, node.right));
  if (node.type === 'CallExpression' && /deprecat/i.test(textOf(file, node.callee))) {
    const inner = node.arguments.find((one) => constantText(one) === null);
    return inner ? further(childOf(value, inner)) : value;
  }
  const declaration = node.type === 'Identifier' ? file.scopes.bindingOf(node, value)?.declaration : undefined;
  if (!declaration) return value;
  const { node: declared } = declaration;
  // A parameter is declared by its function.
  if (
    isFunction(declared) &&
    !('id' in declared && declared.id?.type === 'Identifier' && declared.id.name === keyName(node))
  )
    return value;
  const isWhole = declared.type === 'VariableDeclarator' && declared.id.type === 'Identifier';
  if (isWhole && declared.init) return further(childOf(declaration, declared.init));
  return declared.type === 'VariableDeclarator' ? value : declaration;
}
