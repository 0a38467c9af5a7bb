import {
  type Node,
  isCallExpression,
  isFunctionLikeDeclaration,
  isIdentifier,
  isJsxAttributes,
  isJsxOpeningElement,
  isJsxSelfClosingElement,
  isNewExpression,
  isObjectLiteralExpression,
  isPropertyAccessExpression,
  isStringLiteral,
  isVariableDeclaration,
} from 'typescript/ast';
import { type Symbol as TypeSymbol, SymbolFlags, type Type } from 'typescript/sync';
import type { TypedProgram } from './typed-program.ts';

/** Something that a package declares. */
export interface Declared {
  name: string;
  packageName: string;
  /** The class or interface that it is a member of. */
  owner: string | undefined;
  text: string;
  symbol: TypeSymbol;
}

const MOST_LINES = 8;
const MOST_OVERLOADS = 3;
const MOST_COLUMNS = 200;

/** What a package declares for the name at a node, through any imports and re-exports. */
export function declaredAt(typed: TypedProgram, node: Node | undefined): Declared | undefined {
  const found = node && typed.checker.getSymbolAtLocation(node);
  return declaredAs(typed, found && found.flags & SymbolFlags.Alias ? typed.checker.getAliasedSymbol(found) : found);
}

/** The package's type behind a value of the project. */
export function typeDeclaredAt(typed: TypedProgram, node: Node | undefined): Declared | undefined {
  const type = node && typed.checker.getTypeAtLocation(node);
  const symbol = type?.getAliasSymbol() ?? type?.getSymbol();
  // A standard type such as `Array` does not belong to a package that augments it.
  const isStandard = symbol?.declarations.some((handle) => !typed.packageOf(handle) && !typed.isOwn(handle));
  return isStandard ? undefined : declaredAs(typed, symbol);
}

/** The import behind a name, even where it no longer has the meaning that the name is used in. */
export function importNamed({ checker }: TypedProgram, node: Node): TypeSymbol | undefined {
  const isMember = isPropertyAccessExpression(node.parent) && node.parent.name === node;
  return isIdentifier(node) && !isMember ? checker.resolveName(node.text, SymbolFlags.Alias, node, true) : undefined;
}

/** What a package declares for a key of an object literal, or for an attribute of an element. */
export function optionAt(typed: TypedProgram, key: Node | undefined): Declared | undefined {
  const types = typesExpectedOf(typed, key?.parent.parent);
  return key && types.length > 0 ? optionIn(typed, types, keyText(key)) : undefined;
}

/** What a package declares for a key, in the first of these types that has it. */
export function optionIn(typed: TypedProgram, types: readonly Type[], key: string): Declared | undefined {
  return declaredAs(typed, types.map((type) => typed.checker.getPropertyOfType(type, key)).find(Boolean));
}

/** The types of which an object literal, or the attributes of an element, must fit one. */
export function typesExpectedOf(typed: TypedProgram, holder: Node | undefined): readonly Type[] {
  if (!holder || !(isObjectLiteralExpression(holder) || isJsxAttributes(holder))) return [];
  return optionsOf(typed, typed.checker.getContextualType(holder));
}

/** The members of a union, or the type alone, without `null` and `undefined`. */
export function optionsOf({ checker }: TypedProgram, type: Type | undefined): readonly Type[] {
  const present = type && checker.getNonNullableType(type);
  return present?.isUnionType() ? present.getTypes() : present ? [present] : [];
}

export function keyText(key: Node): string {
  return isStringLiteral(key) ? key.text : key.getText();
}

/** The names of the calls and elements around a node, innermost first. */
export function calleesAround(node: Node | undefined, reach: 'file' | 'function' = 'file'): Node[] {
  if (!node || (reach === 'function' && isFunctionLikeDeclaration(node))) return [];
  const isElement = isJsxOpeningElement(node) || isJsxSelfClosingElement(node);
  const callee = isElement ? node.tagName : isCallExpression(node) || isNewExpression(node) ? node.expression : null;
  const name = callee && isPropertyAccessExpression(callee) ? callee.name : callee;
  return [...(name ? [name] : []), ...calleesAround(node.parent, reach)];
}

/** The specifier of the import or export that a node is a part of. */
export function specifierOf(node: Node | undefined): Node | undefined {
  if (!node) return undefined;
  return (
    ('moduleSpecifier' in node ? (node.moduleSpecifier as Node | undefined) : undefined) ?? specifierOf(node.parent)
  );
}

export function deprecationOf({ checker }: TypedProgram, { symbol }: Declared): string | undefined {
  return checker.getJsDocTagsOfSymbol(symbol).find(({ name }) => name === 'deprecated')?.text;
}

export function shortened(text: string): string {
  const lines = text
    .replace(/\/\*\*[^]*?\*\/\s*/g, '')
    .trim()
    .split(/\r?\n/)
    .map((line) => (line.length > MOST_COLUMNS ? `${line.slice(0, MOST_COLUMNS)}…` : line));
  return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n');
}

function declaredAs(typed: TypedProgram, symbol: TypeSymbol | undefined): Declared | undefined {
  const handles = symbol?.declarations.filter((handle) => typed.packageOf(handle)) ?? [];
  const packageName = handles[0] && typed.packageOf(handles[0]);
  if (!symbol || !packageName) return undefined;
  return {
    // A module's symbol is named by its quoted path.
    name: symbol.name.startsWith('"') ? packageName : symbol.name,
    packageName,
    symbol,
    get owner() {
      const parent = typed.checker.getParentOfSymbol(symbol);
      const isType = parent && parent.flags & (SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.Enum);
      return isType && parent.name !== 'default' ? parent.name : undefined;
    },
    // Lazy, because getting the text transfers the whole file from the compiler, and most callers don't need it.
    get text() {
      if (symbol.name.startsWith('"')) return `module ${typed.mount.withoutLocations(symbol.name)}`;
      const nodes = handles.slice(0, MOST_OVERLOADS).flatMap((handle) => handle.resolve() ?? []);
      return shortened(nodes.map((node) => (isVariableDeclaration(node) ? node.parent : node).getText()).join('\n'));
    },
  };
}
