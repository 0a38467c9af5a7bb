import type {
  ExportAllDeclaration,
  ExportNamedDeclaration,
  ImportDeclaration,
  Node,
  StringLiteral,
} from '@babel/types';
import { keyName } from '../../usage/syntax/tree.ts';
import { isTypeOnly } from '../../usage/syntax/type-imports.ts';
import { namesIn } from './declarations.ts';
import type { Machine } from './machine.ts';
import type { Loaded } from './modules.ts';
import { observeWholeModule } from './observe/loads.ts';
import { observeMember } from './observe/members.ts';
import { define, get, ownKeys, readCell } from './properties.ts';
import type { Scope } from './scope.ts';
import { Accessor, type Content, Shape, UNKNOWN, type Value, present } from './values.ts';

/** Connects a module's imports and exports, before its statements are followed. */
export function link(m: Machine, scope: Scope, exports: Shape): void {
  const statements = scope.source.program.body.filter((node) => !isTypeOnly(node));
  // Exports come first, so that a cycle of imports finds them.
  for (const node of statements)
    if (node.type === 'ExportNamedDeclaration' && !node.source) exportLocals(m, node, scope, exports);
  for (const node of statements) {
    if (node.type === 'ImportDeclaration') importNames(m, node, scope);
    if (node.type === 'ExportNamedDeclaration' && node.source) reexportNames(m, node, node.source, scope, exports);
    if (node.type !== 'TSImportEqualsDeclaration') continue;
    const { moduleReference: reference, id } = node;
    const specifier = reference.type === 'TSExternalModuleReference' ? reference.expression : null;
    scope.declare(id.name, specifier ? m.modules.deferred(scope, () => loadFrom(m, specifier, scope).value) : UNKNOWN);
  }
  for (const node of statements.filter((one) => one.type === 'ExportAllDeclaration')) {
    const { force } = m.modules.deferred(scope, () => reexportAll(m, node, scope, exports));
    if (scope.isProject) force();
    else (exports.stars ??= new Map()).set(node.source.value, force);
  }
}

function loadFrom(m: Machine, specifier: StringLiteral, { source }: Scope): Loaded {
  return m.modules.load(specifier, source, specifier.value, source.loader);
}

/** `name` is null for the whole namespace. */
function imported(m: Machine, at: Node, specifier: StringLiteral, name: string | null, scope: Scope): Value {
  const loaded = loadFrom(m, specifier, scope);
  const { loader, interop } = scope.source;
  if (name === null) return interop ? m.modules.namespaceOf(loaded, scope.source.emit) : loaded.value;
  if (
    name === 'default' &&
    !loaded.isEsm &&
    interop &&
    (loader === 'import' || get(m, loaded.value, '__esModule') !== true)
  ) {
    if (scope.isProject) observeWholeModule(m, at, scope, loaded.value);
    return loaded.value;
  }
  if (!scope.isProject) return get(m, loaded.value, name);
  return observeMember(m, { node: at, source: scope.source, role: 'bound' }, loaded.value, name);
}

function importNames(m: Machine, { specifiers, source }: ImportDeclaration, scope: Scope): void {
  if (specifiers.length === 0) loadFrom(m, source, scope);
  for (const specifier of specifiers.filter((one) => !isTypeOnly(one))) {
    const name =
      specifier.type === 'ImportSpecifier'
        ? keyName(specifier.imported)
        : specifier.type === 'ImportDefaultSpecifier'
          ? 'default'
          : null;
    const cell = scope.declare(
      specifier.local.name,
      m.modules.deferred(scope, () => imported(m, specifier, source, name, scope)),
    );
    // TypeScript drops an import that is only used as a type. JavaScript links every one.
    if (scope.isProject && /\.[cm]?jsx?$/.test(scope.source.path)) readCell(m, cell);
  }
}

function exportLocals(
  m: Machine,
  { declaration, specifiers }: ExportNamedDeclaration,
  scope: Scope,
  exports: Shape,
): void {
  const ids = declaration?.type === 'VariableDeclaration' ? declaration.declarations.map(({ id }) => id) : [];
  const own = declaration && 'id' in declaration && declaration.id ? [declaration.id] : ids;
  const pairs = [
    ...own.flatMap(namesIn).map((name) => [name, name] as const),
    ...specifiers.flatMap((one) =>
      one.type === 'ExportSpecifier' ? [[one.local.name, keyName(one.exported) ?? ''] as const] : [],
    ),
  ];
  for (const [local, name] of pairs) {
    const read = m.realm.modelled(() => {
      const cell = scope.find(local);
      return cell ? readCell(m, cell) : UNKNOWN;
    });
    define(m, exports, name, new Accessor(read, undefined));
  }
}

function reexportNames(
  m: Machine,
  node: ExportNamedDeclaration,
  source: StringLiteral,
  scope: Scope,
  exports: Shape,
): void {
  for (const specifier of node.specifiers.filter((one) => !isTypeOnly(one))) {
    const name =
      specifier.type === 'ExportSpecifier'
        ? keyName(specifier.local)
        : specifier.type === 'ExportDefaultSpecifier'
          ? 'default'
          : null;
    const content = m.modules.deferred(scope, () => imported(m, specifier, source, name, scope));
    const cell = define(m, exports, keyName(specifier.exported) ?? '', content);
    if (scope.isProject && !source.value.startsWith('.')) readCell(m, cell);
  }
}

function reexportAll(m: Machine, { source }: ExportAllDeclaration, scope: Scope, exports: Shape): undefined {
  const from = present(loadFrom(m, source, scope).value);
  const { items, more } = ownKeys(m, from);
  exports.open ||= more;
  if (!(from instanceof Shape)) return;
  // What a barrel lacks, the package behind it lacks.
  if (scope.isProject && from.home?.target !== undefined) exports.home = from.home;
  for (const name of items.filter((key) => key !== 'default' && !exports.cells.has(key))) {
    const content: Content = new Accessor(
      m.realm.modelled(() => get(m, from, name)),
      undefined,
    );
    define(m, exports, name, content);
  }
}
