import type { Node, Program } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { packageScope } from '../../modules/file-tree.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { type EsmSupport, type Loader, rulesOf } from '../../modules/rules.ts';
import { isRelative, packageNameOf } from '../../modules/specifiers.ts';
import { constantText } from '../../usage/syntax/tree.ts';
import { isTypeOnly } from '../../usage/syntax/type-imports.ts';
import type { Mount } from '../mount/mount.ts';

/** Finds the imports that a bundler resolves and Node does not. */
export class NodeRules {
  readonly #mount: Mount;
  readonly #support: EsmSupport;
  readonly #programOf: (path: string) => Program | null;
  readonly #refusals = new Map<string, string | undefined>();

  constructor(mount: Mount, support: EsmSupport, programOf: (path: string) => Program | null) {
    this.#mount = mount;
    this.#support = support;
    this.#programOf = programOf;
  }

  missedByNode(importer: string, specifier: string, loader: Loader): boolean {
    const found = resolveModule(this.#mount, importer, specifier, rulesOf(loader, this.#support));
    return found.kind === 'no-file' && resolveModule(this.#mount, importer, specifier, 'bundler').kind === 'file';
  }

  /** The error that Node throws for such an import, in this file of a package or in one that it always loads. */
  refusalOf(entry: string): string | undefined {
    return remembered(this.#refusals, entry, () => {
      const quoted = (path: string): string[] => this.#mount.specifiersIn(path);
      const certain = (path: string): string[] => alwaysLoaded(this.#programOf(path));
      // A quick search of all quoted strings rules out nearly every package without parsing it.
      const isSuspect = this.#search(entry, quoted, (path, specifier) => certain(path).includes(specifier));
      return isSuspect && this.#search(entry, certain, () => true);
    });
  }

  #search(
    entry: string,
    specifiersIn: (path: string) => Iterable<string>,
    counts: (path: string, specifier: string) => boolean,
  ): string | undefined {
    const mount = this.#mount;
    const files = new Set([entry]);
    for (const path of files) {
      const loader = isEsModule(mount, path) ? 'import' : 'require';
      for (const specifier of specifiersIn(path)) {
        // Node and bundlers find another package's main file the same way, so there is no need to fetch it.
        const isInner = isRelative(specifier) || specifier.startsWith('#');
        if (!isInner && (packageNameOf(specifier) ?? specifier) === specifier) continue;
        const found = resolveModule(mount, path, specifier, rulesOf(loader, this.#support));
        if (found.kind === 'file' && isInner && /\.[cm]?js$/.test(found.path)) files.add(found.path);
        if (found.kind !== 'no-file' || !this.missedByNode(path, specifier, loader)) continue;
        // An ES module that its package does not mark as one is made for bundlers.
        if (loader === 'require' && this.#programOf(path)?.sourceType === 'module') continue;
        if (counts(path, specifier)) return `Cannot find module '${specifier}' in ${mount.withoutLocations(path)}`;
      }
    }
    return undefined;
  }
}

export function isEsModule(mount: Mount, path: string): boolean {
  return path.endsWith('.mjs') || (!path.endsWith('.cjs') && packageScope(mount, path)?.manifest.type === 'module');
}

/** A module's imports, and its unconditional top-level `require` calls. */
export function alwaysLoaded(program: Program | null): string[] {
  return (program?.body ?? []).flatMap((statement) => {
    if ('source' in statement) return statement.source && !isTypeOnly(statement) ? statement.source.value : [];
    if (statement.type === 'ExpressionStatement') return requiredBy(statement.expression);
    return statement.type === 'VariableDeclaration'
      ? statement.declarations.flatMap(({ init }) => requiredBy(init))
      : [];
  });
}

function requiredBy(node: Node | null | undefined): string[] {
  if (node?.type === 'MemberExpression') return requiredBy(node.object);
  if (node?.type === 'AssignmentExpression' && node.operator === '=') return requiredBy(node.right);
  if (node?.type === 'SequenceExpression') return node.expressions.flatMap(requiredBy);
  if (node?.type === 'ObjectExpression')
    return node.properties.flatMap((one) => (one.type === 'ObjectProperty' ? requiredBy(one.value) : []));
  if (node?.type !== 'CallExpression') return [];
  const isRequire = node.callee.type === 'Identifier' && node.callee.name === 'require';
  const specifier = isRequire ? constantText(node.arguments[0]) : null;
  return specifier === null ? [node.callee, ...node.arguments].flatMap(requiredBy) : [specifier];
}
