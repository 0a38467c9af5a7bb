import { type Path, keyName } from '../../../usage/syntax/tree.ts';
import type { Load, Taken } from './loads.ts';
import { type SourceFile, type Splice, endOf, inserting, replacing, startOf, textOf } from './source-file.ts';

/** Makes a load take `name` where it took something else from the same module. Null where its syntax can't say so. */
export function renameTaken(file: SourceFile, load: Load, taken: Taken, name: string): Splice[] | null {
  if (name === taken.name) return [];
  if (taken.form === 'none') return null;
  if (taken.form === 'member') return name === '*' ? null : [replacing(taken.key, name)];
  if (name === '*') return asNamespace(file, load, taken);
  if (taken.form === 'listed') return renameListed(file, load, taken, name);
  return taken.name === 'default' ? listDefault(file, load, taken, name) : takeFromWhole(file, load, taken, name);
}

/** `name`, or `name as local`, as this kind of load writes it. */
export function itemText({ kind }: Load, name: string, local: string): string {
  return name === local ? name : `${name}${kind === 'require' ? ': ' : ' as '}${local}`;
}

/** Braces spaced as the file's first import or pattern spaces them. */
export function bracesOf({ text }: SourceFile): [open: string, close: string] {
  const space = /\b(?:import|const|let|var)\s*\{( ?)\S/.exec(text)?.[1] ?? ' ';
  return [`{${space}`, `${space}}`];
}

export function braced(file: SourceFile, item: string): string {
  return bracesOf(file).join(item);
}

function renameListed(file: SourceFile, load: Load, taken: Taken, name: string): Splice[] {
  const { node, key, local, references } = taken;
  const braces = /\{\s*$/.exec(file.text.slice(0, startOf(node)));
  const closing = /^[\s,]*\}/.exec(file.text.slice(endOf(node)));
  if (
    name === 'default' &&
    load.kind === 'import' &&
    load.taken.length === 1 &&
    local &&
    braces &&
    closing &&
    startOf(node) === startOf(key)
  )
    return [{ start: braces.index, end: endOf(node) + closing[0].length, text: textOf(file, local) }];
  const hasAlias = node.type === 'ObjectProperty' ? !node.shorthand : local !== null && startOf(local) !== startOf(key);
  if (hasAlias && local && keyName(local) === name) return [{ start: startOf(key), end: endOf(local), text: name }];
  if (hasAlias) return [replacing(key, name)];
  if (load.kind !== 'export' && local && canRenameLocal(file, taken, name))
    return [key, ...references.map((reference) => reference.node)].map((each) => replacing(each, name));
  return [replacing(key, itemText(load, name, taken.name))];
}

/**
 * A local can be renamed if the new name is free and the old one only occurs as plain references. Otherwise, as in a
 * comment, markup, an export list or a shorthand property, an alias keeps the old name.
 */
export function canRenameLocal(
  { text }: SourceFile,
  { name: old, node: item, references }: Taken,
  name: string,
): boolean {
  if (/\bexport\s+(?:const|let|var)\s*\{[^}]*$/.test(text.slice(0, startOf(item)))) return false;
  const words = text.split(/[^\w$]+/);
  const isPlain = references.every(({ parent, node }) => {
    const changesTag = node.type === 'JSXIdentifier' && !/^[A-Z]/.test(name);
    return (
      !changesTag &&
      parent?.node.type !== 'ExportSpecifier' &&
      !(parent && 'shorthand' in parent.node && parent.node.shorthand)
    );
  });
  return isPlain && isFree(text, name) && words.filter((word) => word === old).length === references.length + 1;
}

/** Whether the file can take a new variable of this name. */
export function isFree(text: string, name: string): boolean {
  return !text.split(/[^\w$]+/).includes(name) && !isReserved(name);
}

export function isReserved(name: string): boolean {
  return RESERVED.test(name);
}

const RESERVED =
  /^(?:await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends|false|finally|for|function|if|import|in|instanceof|let|new|null|return|static|super|switch|this|throw|true|try|typeof|var|void|while|with|yield)$/;

/** A class is not left under the name of the function that made its objects. */
function listDefault(file: SourceFile, load: Load, taken: Taken, name: string): Splice[] | null {
  const local = textOf(file, taken.node);
  const isMade = /^[a-z]/.test(local) && taken.references.some(({ parent }) => parent?.node.type === 'NewExpression');
  const isRenamed = isMade && canRenameLocal(file, { ...taken, name: local }, name);
  const splices = asListed(file, load, taken, itemText(load, name, isRenamed ? name : local));
  return splices && [...splices, ...(isRenamed ? taken.references.map(({ node }) => replacing(node, name)) : [])];
}

function asListed(file: SourceFile, load: Load, { node }: Taken, item: string): Splice[] | null {
  const [, next] = load.taken;
  if (!next) return /^\s*,/.test(file.text.slice(endOf(node))) ? null : [replacing(node, braced(file, item))];
  const [, comma, opening = ''] = /^(\s*,\s*)(\{\s*)/.exec(file.text.slice(endOf(node), startOf(next.node))) ?? [];
  if (comma === undefined) return null;
  const separator = opening.includes('\n') ? opening.slice(1) : ' ';
  const end = endOf(node) + comma.length + opening.length;
  return [{ start: startOf(node), end, text: `${opening}${item},${separator}` }];
}

/** Where members of the module are read too, the name must go on meaning the module, so its other uses change instead. */
function takeFromWhole(
  file: SourceFile,
  load: Load,
  { node, local, references }: Taken,
  name: string,
): Splice[] | null {
  const readsMembers = references.some(({ key }) => key === 'object');
  const uses = references.filter(({ key }) => key !== 'object');
  if (local && name === 'default' && load.kind === 'import' && load.taken.length === 1)
    return [replacing(node, textOf(file, local))];
  if (local && (!readsMembers || uses.length === 0 || name === 'default'))
    return [replacing(node, braced(file, itemText(load, name, textOf(file, local))))];
  const isPlain = ({ key, parent }: Path): boolean =>
    key !== 'local' && !(parent && 'shorthand' in parent.node && parent.node.shorthand);
  if (node.type === 'AwaitExpression' || !uses.every(isPlain)) return null;
  return uses.map((use) => inserting(endOf(use.node), `.${name}`));
}

function asNamespace(file: SourceFile, load: Load, { form, node, references }: Taken): Splice[] | null {
  const onlyReadsMembers = references.every(
    ({ key, parent }) =>
      key === 'object' ||
      key === 'left' ||
      (parent?.node.type === 'VariableDeclarator' && parent.node.id.type === 'ObjectPattern'),
  );
  const fits = load.kind === 'import' && form === 'bare' && load.taken.length === 1 && onlyReadsMembers;
  return fits ? [replacing(node, `* as ${textOf(file, node)}`)] : null;
}
