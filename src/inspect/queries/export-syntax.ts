import { type Node, type Program, getBindingIdentifiers } from '@babel/types';
import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { withoutBom } from '../../host/text-form.ts';
import { scriptsIn } from '../../usage/analyzers.ts';
import { parseScript } from '../../usage/syntax/parse.ts';
import { calleeName, constantText, keyName, walk } from '../../usage/syntax/tree.ts';

/** An export, with the lines that define it. */
export interface FileExport {
  name: string;
  line: number;
  endLine: number;
}

type Found = [name: string | null, definition: Node];

/** The exports that a file's syntax shows, as an ES module or as CommonJS. One that does not parse shows none. */
export function exportsIn({ path, text }: TextFile): FileExport[] {
  try {
    const found = scriptsIn(path, withoutBom(text)).flatMap((script) => exportsOf(parseScript(script).program));
    return sortedBy(
      uniqueBy(found, ({ name }) => name),
      ({ name }) => name,
    );
  } catch {
    return [];
  }
}

function exportsOf(program: Program): FileExport[] {
  const declared = new Map(program.body.flatMap((node) => namesDeclaredBy(node).map((name) => [name, node])));
  const found = program.body.flatMap(moduleExports);
  walk(program, ({ node }) => found.push(...commonJsExports(node)));
  return found.flatMap(([name, node]) => {
    const { loc } = (node.type === 'Identifier' && declared.get(node.name)) || node;
    return name === null || name === '__esModule' || !loc
      ? []
      : [{ name, line: loc.start.line, endLine: loc.end.line }];
  });
}

function namesDeclaredBy(node: Node): string[] {
  if (node.type === 'VariableDeclaration') return Object.keys(getBindingIdentifiers(node));
  return 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

function moduleExports(node: Node): Found[] {
  if (node.type === 'ExportDefaultDeclaration') return [['default', node.declaration]];
  if (node.type !== 'ExportNamedDeclaration') return [];
  if (node.declaration) return namesDeclaredBy(node.declaration).map((name) => [name, node]);
  return node.specifiers.map((each) => [keyName(each.exported), !node.source && 'local' in each ? each.local : each]);
}

function commonJsExports(node: Node): Found[] {
  if (node.type === 'CallExpression' && calleeName(node.callee) === 'defineProperty')
    return isExportsObject(node.arguments[0]) ? [[constantText(node.arguments[1]), node]] : [];
  if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return [];
  const { left, right } = node;
  if (isExportsObject(left.object)) return [[keyName(left.property, left.computed), right]];
  if (!isExportsObject(left)) return [];
  if (right.type !== 'ObjectExpression') return [['default', right]];
  return right.properties.flatMap((property): Found[] =>
    property.type === 'SpreadElement'
      ? []
      : [[keyName(property.key, property.computed), 'value' in property ? property.value : property]],
  );
}

function isExportsObject(node: Node | undefined): boolean {
  if (node?.type !== 'MemberExpression') return node?.type === 'Identifier' && node.name === 'exports';
  return keyName(node.object) === 'module' && keyName(node.property, node.computed) === 'exports';
}
