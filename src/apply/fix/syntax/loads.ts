import type { ExportNamedDeclaration, Identifier, ImportDeclaration, Node } from '@babel/types';
import { isRequireCall } from '../../../usage/syntax/require-calls.ts';
import { type Path, constantText, keyName } from '../../../usage/syntax/tree.ts';
import type { SourceFile } from './source-file.ts';

/** One thing that a load takes from its module. */
export interface Taken {
  /** An export, `default`, or `*`. */
  name: string;
  /**
   * `listed` stands between braces, and `bare` is a lone name. `member` is read from a `require`, and `inline` is one
   * that is used where it stands. `none` binds nothing that can be rewritten.
   */
  form: 'listed' | 'bare' | 'namespace' | 'member' | 'inline' | 'none';
  /** The whole item, and in a listed one the part that names the export. */
  node: Node;
  key: Node;
  /** What the file calls it. */
  local: Node | null;
  references: Path[];
}

/** A piece of syntax that loads a module by a constant specifier. */
export interface Load {
  /** An awaited `import()` is written as a `require` is. */
  kind: 'import' | 'export' | 'require';
  /** Of a `require`: the expression that gives the module. */
  value?: Path;
  specifier: string;
  source: Node;
  statement: Path;
  taken: Taken[];
}

const known = new WeakMap<SourceFile, Load[]>();

export function loadsIn(file: SourceFile): Load[] {
  if (!known.has(file)) known.set(file, findLoads(file));
  return known.get(file) ?? [];
}

function findLoads(file: SourceFile): Load[] {
  return file.paths.flatMap((path): Load[] => {
    const { node } = path;
    const source = sourceOf(path, file);
    const specifier = constantText(source);
    if (!source || specifier === null) return [];
    const whole: Taken = { name: '*', form: 'none', node, key: node, local: null, references: [] };
    const load = { specifier, source, statement: path, taken: [whole] };
    const value = node.type === 'CallExpression' ? path : path.parent?.node.type === 'AwaitExpression' && path.parent;
    if (value) return [{ ...load, kind: 'require', value, ...declaredByRequire(value, file) }];
    if (node.type !== 'ImportDeclaration' && node.type !== 'ExportNamedDeclaration')
      return [{ ...load, kind: 'import' }];
    const taken = node.specifiers.map((item) => takenByItem(item, path, file));
    return [
      { ...load, kind: node.type === 'ImportDeclaration' ? 'import' : 'export', ...(taken.length > 0 && { taken }) },
    ];
  });
}

function sourceOf(path: Path, { scopes }: SourceFile): Node | null | undefined {
  const { node } = path;
  if (node.type === 'CallExpression') return isRequireCall(node, path, scopes) ? node.arguments[0] : null;
  if (node.type === 'TSExternalModuleReference') return node.expression;
  if (node.type === 'TSImportType') return node.argument;
  return 'source' in node ? node.source : null;
}

function takenByItem(
  node: (ImportDeclaration | ExportNamedDeclaration)['specifiers'][number],
  at: Path,
  file: SourceFile,
): Taken {
  if (node.type === 'ExportSpecifier')
    return {
      name: keyName(node.local) ?? '',
      form: 'listed',
      node,
      key: node.local,
      local: node.exported,
      references: [],
    };
  if (!('local' in node)) return { name: '*', form: 'none', node, key: node, local: null, references: [] };
  const bound = { node, key: node, local: node.local, references: referencesTo(node.local, at, file) };
  if (node.type === 'ImportSpecifier')
    return { ...bound, name: keyName(node.imported) ?? '', form: 'listed', key: node.imported };
  return node.type === 'ImportDefaultSpecifier'
    ? { ...bound, name: 'default', form: 'bare' }
    : { ...bound, name: '*', form: 'namespace' };
}

/** What `const … = require(…)` binds. A pattern with a rest or a computed key counts as taking the whole module. */
function declaredByRequire(call: Path, file: SourceFile): Partial<Load> {
  const { parent: declarator } = call;
  if (declarator?.node.type === 'MemberExpression' && call.key === 'object') {
    const { node } = declarator;
    const name = keyName(node.property, node.computed);
    if (name !== null && !node.computed) {
      const member = { name, form: 'member' as const, node, key: node.property };
      const { node: holder, parent: statement } = declarator.parent ?? {};
      return holder?.type === 'VariableDeclarator' && holder.id.type === 'Identifier' && statement
        ? { statement, taken: [{ ...member, local: holder.id, references: referencesTo(holder.id, call, file) }] }
        : { taken: [{ ...member, local: null, references: [declarator] }] };
    }
  }
  if (/^(?:callee|arguments?|right|value|consequent|alternate|elements|body)$/.test(call.key))
    return { taken: [{ name: '*', form: 'inline', node: call.node, key: call.node, local: null, references: [call] }] };
  if (declarator?.node.type !== 'VariableDeclarator' || !declarator.parent) return {};
  const { id } = declarator.node;
  const statement = declarator.parent;
  const bound = (node: Node): Pick<Taken, 'local' | 'references'> =>
    node.type === 'Identifier'
      ? { local: node, references: referencesTo(node, call, file) }
      : { local: null, references: [] };
  if (id.type === 'Identifier')
    return { statement, taken: [{ name: '*', form: 'bare', node: id, key: id, ...bound(id) }] };
  if (id.type !== 'ObjectPattern') return {};
  const taken = id.properties.flatMap((node): Taken[] => {
    const name = node.type === 'ObjectProperty' ? keyName(node.key, node.computed) : null;
    return name === null || node.type !== 'ObjectProperty'
      ? []
      : [{ name, form: 'listed', node, key: node.key, ...bound(node.value) }];
  });
  return taken.length > 0 && taken.length === id.properties.length ? { statement, taken } : {};
}

function referencesTo(identifier: Identifier, at: Path, { scopes }: SourceFile): Path[] {
  const binding = scopes.bindingOf(identifier, at);
  return binding ? scopes.referencesTo(binding) : [];
}
