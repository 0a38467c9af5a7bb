import type { Identifier, ImportDeclaration, Node, Statement } from '@babel/types';
import { initSync, parse as lexCommonJs } from 'cjs-module-lexer';
import { parseScript } from '../../../usage/syntax/parse.ts';
import { calleeName, constantText, keyName } from '../../../usage/syntax/tree.ts';

/** What one file of a package exports, by its syntax alone. */
export interface ModuleExports {
  /** Each name, with the text of its type declaration where this file has it. */
  names: Map<string, string | null>;
  /** What the file itself calls its default export, or the value of `module.exports`. */
  defaultNames: string[];
  /** The modules that it re-exports names from, and those that it re-exports a default from. */
  namesFrom: string[];
  defaultFrom: string[];
  /** The module behind each namespace that it exports. */
  namespaces: Map<string, string>;
  /** The module behind each `export { name } from`. */
  origins: Map<string, string>;
}

const LONG_CODE = 50_000;

export function moduleExportsOf(code: string, isTypes: boolean): ModuleExports {
  const found: ModuleExports = {
    names: new Map(),
    defaultNames: [],
    namesFrom: [],
    defaultFrom: [],
    namespaces: new Map(),
    origins: new Map(),
  };
  const statements = statementsOf(
    code.length < LONG_CODE ? code : isTypes ? unlessAmbient(code) : exportsIn(code),
    isTypes,
  );
  const variables = new Map(statements.flatMap(declaredBy));
  const textOf = (node: Node | undefined): string | null =>
    isTypes && node ? code.slice(node.start ?? 0, node.end ?? 0).replace(/\/\*[^]*?\*\/|\bdeclare\b|[\s;]/g, '') : null;

  function addDefault(value: Node | null | undefined): void {
    if (value?.type === 'AssignmentExpression') return addDefault(value.right);
    if (value?.type === 'MemberExpression' && calleeName(value) === 'default') return addModule(value.object);
    if (value?.type === 'CallExpression' && keyName(value.callee) === 'require')
      return void found.defaultFrom.push(constantText(value.arguments[0]) ?? '');
    const name = value && keyName(('id' in value && value.id) || value);
    if (!name || found.defaultNames.includes(name)) return;
    found.defaultNames.push(name);
    const declaration = variables.get(name);
    if (
      declaration?.type === 'VariableDeclarator' &&
      /^(?:Identifier|CallExpression)$/.test(declaration.init?.type ?? '')
    )
      addDefault(declaration.init);
  }

  /** As in `module.exports = require('./plugin').default`. */
  function addModule(module: Node): void {
    const declaration = variables.get(keyName(module) ?? '');
    const value = declaration?.type === 'VariableDeclarator' ? declaration.init : module;
    if (value?.type === 'CallExpression') addDefault(value);
  }

  for (const statement of statements) {
    if (statement.type === 'ExportAllDeclaration') found.namesFrom.push(statement.source.value);
    if (statement.type === 'ExportDefaultDeclaration') found.names.set('default', null);
    addDefault(defaultValueOf(statement));
    if (statement.type !== 'ExportNamedDeclaration') continue;
    for (const [name, node] of declaredBy(statement)) found.names.set(name, textOf(node));
    for (const specifier of statement.specifiers) {
      const name = keyName(specifier.exported) ?? '';
      const local = specifier.type === 'ExportSpecifier' ? specifier.local : undefined;
      found.names.set(name, statement.source ? null : textOf(variables.get(local?.name ?? '')));
      if (statement.source && local?.name === name) found.origins.set(name, statement.source.value);
      const space = specifier.type === 'ExportNamespaceSpecifier' ? statement : importOfNamespace(statements, local);
      if (space?.source) found.namespaces.set(name, space.source.value);
      if (name === 'default' && local?.name === 'default') found.defaultFrom.push(statement.source?.value ?? '');
      else if (name === 'default') addDefault(local);
    }
  }
  const advised = /default export is deprecated[^\n]{0,40}?import \{ ?([\w$]+) ?\} from/i.exec(code)?.[1];
  if (advised) found.defaultNames.unshift(advised);
  // As in `exports.program = exports`.
  const whole = ['exports', 'module.exports', ...found.defaultNames];
  for (const [, owner = '', name = '', value = ''] of code.matchAll(/^([\w$.]+)\.([\w$]+) = ([\w$.]+)(?:;|$)/gm))
    if (whole.includes(owner) && whole.includes(value) && name !== 'default') found.defaultNames.push(name);
  if (!isTypes && found.names.size === 0) addCommonJs(code, found);
  return found;
}

function importOfNamespace(statements: Statement[], local: Identifier | undefined): ImportDeclaration | undefined {
  return statements
    .filter((one) => one.type === 'ImportDeclaration')
    .find(({ specifiers }) =>
      specifiers.some((one) => one.type === 'ImportNamespaceSpecifier' && one.local.name === local?.name),
    );
}

/** A bundle is slow to parse, so it is cut down to the heads of the statements that export something. */
function exportsIn(code: string): string {
  const lists = /(?<=^|[;}])export ?(?:\{[^}]*\}|\*(?: as [\w$]+)?)(?: ?from ?['"][^'"]*['"])?/gm;
  const declared = /^export (default )?(?:async )?(?:(?:function\*?|class|const|let|var) )?([\w$]+)/gm;
  const whole = /^(?:module\.exports|exports\.default) = (?:[\w$]+|require\(['"][^'"]*['"]\))(?=;|$)/gm;
  const heads = [...code.matchAll(declared)].map(([, isDefault, name]) =>
    isDefault ? `export default ${name === 'function' || name === 'class' ? '0' : name}` : `export let ${name}`,
  );
  // Several of these belong to the modules inside the bundle.
  const values = code.match(whole) ?? [];
  const own = values.filter((one) => one.startsWith('module')).length > 1 ? [] : values;
  return [...(code.match(lists) ?? []), ...heads, ...own].join(';\n');
}

/** Types that only declare modules by name export nothing themselves. */
function unlessAmbient(code: string): string {
  return /^declare module ['"]/m.test(code) && !/^export\b/m.test(code) ? '' : code;
}

function statementsOf(code: string, isTypes: boolean): Statement[] {
  try {
    return parseScript({ code, dialect: isTypes ? 'ts' : 'js', markup: [] }).program.body;
  } catch {
    // A file that can't be read is evidence of nothing.
    return [];
  }
}

function declaredBy(node: Node | null | undefined): [string, Node][] {
  if (node?.type === 'ExportNamedDeclaration') return declaredBy(node.declaration);
  if (node?.type === 'VariableDeclaration') return node.declarations.flatMap(declaredBy);
  return node && 'id' in node && node.id?.type === 'Identifier' ? [[node.id.name, node]] : [];
}

function defaultValueOf(statement: Statement): Node | undefined {
  if (statement.type === 'ExportDefaultDeclaration') return statement.declaration;
  if (statement.type === 'TSExportAssignment') return statement.expression;
  if (statement.type !== 'ExpressionStatement') return undefined;
  for (let link = statement.expression; link.type === 'AssignmentExpression'; link = link.right) {
    if (link.left.type !== 'MemberExpression') continue;
    const target = `${keyName(link.left.object)}.${keyName(link.left.property, link.left.computed)}`;
    if (target === 'module.exports' || target === 'exports.default') return link.right;
  }
  return undefined;
}

/** The names that Node itself finds in a CommonJS module. */
function addCommonJs(code: string, found: ModuleExports): void {
  // A file that also serves browsers sets its value inside a function. A bundle does so once for each of its modules.
  const [value, other] = [...code.matchAll(/\bmodule\.exports ?= ?([^;\n]*)/g)].map(([, text = '']) => text.trim());
  if (found.defaultNames.length === 0 && value && other === undefined && /^[\w$]{3,}$/.test(value))
    found.defaultNames.push(value);
  initSync();
  try {
    const { exports, reexports } = lexCommonJs(code);
    for (const name of exports) if (name !== '__esModule') found.names.set(name, null);
    found.namesFrom.push(...reexports);
  } catch {
    // It is an ES module.
  }
}
