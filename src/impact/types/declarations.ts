import {
  type Node,
  isCallExpression,
  isJsxOpeningElement,
  isJsxSelfClosingElement,
  isNewExpression,
  isObjectLiteralExpression,
  isPropertyAccessExpression,
  isVariableDeclaration,
} from 'typescript/ast';
import { type NodeHandle, type Symbol as TypeSymbol, SymbolFlags } from 'typescript/sync';
import type { TypedProgram } from './typed-program.ts';

/** Something that a package declares. */
export interface Declared {
  name: string;
  packageName: string;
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
  return declaredAs(typed, type?.getAliasSymbol() ?? type?.getSymbol());
}

/** What a package declares for a key of an object literal. */
export function optionAt(typed: TypedProgram, key: Node | undefined): Declared | undefined {
  const literal = key?.parent.parent;
  if (!key || !literal || !isObjectLiteralExpression(literal)) return undefined;
  const expected = typed.checker.getContextualType(literal);
  const present = expected && typed.checker.getNonNullableType(expected);
  return declaredAs(typed, present && typed.checker.getPropertyOfType(present, key.getText()));
}

/** The names of the calls and elements around a node, innermost first. */
export function calleesAround(node: Node | undefined): Node[] {
  if (!node) return [];
  const isElement = isJsxOpeningElement(node) || isJsxSelfClosingElement(node);
  const callee = isElement ? node.tagName : isCallExpression(node) || isNewExpression(node) ? node.expression : null;
  const name = callee && isPropertyAccessExpression(callee) ? callee.name : callee;
  return [...(name ? [name] : []), ...calleesAround(node.parent)];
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
  const packageOf = ({ path }: NodeHandle): string | undefined => typed.mount.packageAt(typed.fileNamed(path))?.name;
  const handles = symbol?.declarations.filter(packageOf) ?? [];
  const packageName = handles[0] && packageOf(handles[0]);
  if (!symbol || !packageName) return undefined;
  return {
    // A module's symbol is named by its quoted path.
    name: symbol.name.startsWith('"') ? packageName : symbol.name,
    packageName,
    symbol,
    // Most callers only ask whose it is, and the text costs a transfer of the whole file.
    get text() {
      if (symbol.name.startsWith('"')) return `module ${typed.mount.withoutLocations(symbol.name)}`;
      const nodes = handles.slice(0, MOST_OVERLOADS).flatMap((handle) => handle.resolve() ?? []);
      return shortened(nodes.map((node) => (isVariableDeclaration(node) ? node.parent : node).getText()).join('\n'));
    },
  };
}
