import {
  type Node,
  isBindingElement,
  isBlock,
  isCallExpression,
  isClassDeclaration,
  isExportDeclaration,
  isExportSpecifier,
  isForOfStatement,
  isIdentifier,
  isImportClause,
  isImportSpecifier,
  isInterfaceDeclaration,
  isJsxOpeningElement,
  isJsxSelfClosingElement,
  isNamespaceImport,
  isNewExpression,
  isParameterDeclaration,
  isReturnStatement,
  isShorthandPropertyAssignment,
  isSourceFile,
  isStringLiteral,
  isVariableDeclaration,
} from 'typescript/ast';
import { type Symbol as TypeSymbol, SymbolFlags } from 'typescript/sync';
import { remembered } from '../../host/collections.ts';
import { importNamed, specifierOf } from './declarations.ts';
import type { TypedProgram } from './typed-program.ts';

/** Enough for a value that passes through several files, and few enough for a thousand errors. */
const MOST_STEPS = 300;

/** Follows a type back through the project's own source, to the names that it is made from. */
export class TypeSources {
  readonly #typed: TypedProgram;
  readonly #next = new Map<Node, Node[]>();

  constructor(typed: TypedProgram) {
    this.#typed = typed;
  }

  /**
   * Calls `ask` for each name or specifier that these nodes get their types from, nearest first, and returns the first
   * answer.
   */
  find<T>(starts: Node[], ask: (name: Node) => T | undefined): T | undefined {
    const reached = new Set(starts);
    let steps = 0;
    for (const node of reached) {
      const answer = isIdentifier(node) || isStringLiteral(node) ? ask(node) : undefined;
      if (answer !== undefined || ++steps > MOST_STEPS) return answer;
      for (const next of remembered(this.#next, node, () => this.#sourcesOf(node))) reached.add(next);
    }
    return undefined;
  }

  /** Where the project declares the class or interface of a value. */
  declarationsOfType(value: Node): Node[] {
    const declarations = this.#ownDeclarations(this.#typed.checker.getTypeAtLocation(value).getSymbol());
    return declarations.filter((node) => isClassDeclaration(node) || isInterfaceDeclaration(node));
  }

  #sourcesOf(node: Node): Node[] {
    const { checker } = this.#typed;
    if (isIdentifier(node) || isStringLiteral(node)) {
      const found = checker.getSymbolAtLocation(node);
      const symbol = found?.declarations.length ? found : importNamed(this.#typed, node);
      const aliased =
        symbol && symbol.flags & SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(symbol) : undefined;
      return [symbol, aliased].flatMap((one) => this.#ownDeclarations(one));
    }
    if (isImportSpecifier(node) || isExportSpecifier(node) || isImportClause(node) || isNamespaceImport(node))
      return childrenOf(node)
        .filter<Node>(isIdentifier)
        .concat(specifierOf(node) ?? []);
    if (isShorthandPropertyAssignment(node))
      return this.#ownDeclarations(checker.getShorthandAssignmentValueSymbol(node));
    if (isSourceFile(node))
      return node.statements.flatMap(
        (one) => (isExportDeclaration(one) && !one.exportClause && one.moduleSpecifier) || [],
      );
    if (isClassDeclaration(node) || isInterfaceDeclaration(node)) return [...(node.heritageClauses ?? [])];
    if (isBindingElement(node)) return [...childrenOf(node), node.parent.parent];
    if (isBlock(node)) return node.statements.filter(isReturnStatement);
    const written = annotationOf(node);
    if (written) return [written];
    if (isParameterDeclaration(node)) return contextOf(node.parent);
    if (isVariableDeclaration(node) && isForOfStatement(node.parent.parent)) return [node.parent.parent.expression];
    return childrenOf(node);
  }

  #ownDeclarations(symbol: TypeSymbol | undefined): Node[] {
    const handles = symbol?.declarations.filter((handle) => this.#typed.isOwn(handle)) ?? [];
    return handles.flatMap((handle) => handle.resolve() ?? []);
  }
}

/** What gives a function the types of its parameters: the call or element that it is passed to, or an annotation. */
function contextOf({ parent }: Node): Node[] {
  if (!parent) return [];
  if (isCallExpression(parent) || isNewExpression(parent)) return [parent.expression, parent];
  if (isJsxOpeningElement(parent) || isJsxSelfClosingElement(parent)) return [parent.tagName];
  const written = annotationOf(parent);
  return written ? [written] : contextOf(parent);
}

function annotationOf(node: Node): Node | undefined {
  return 'type' in node ? (node.type as Node | undefined) : undefined;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}
