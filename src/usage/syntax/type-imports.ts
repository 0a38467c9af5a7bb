import type { ImportDeclaration, Node } from '@babel/types';
import type { Scopes } from './scopes.ts';
import { type Path, closest } from './tree.ts';

const TYPE_POSITIONS = new Set<string | undefined>(['TSTypeReference', 'TSExpressionWithTypeArguments', 'TSTypeQuery']);

/** Whether a statement or a specifier is written with `type`. */
export function isTypeOnly(node: Node | undefined): boolean {
  const kind = node && ('importKind' in node ? node.importKind : 'exportKind' in node ? node.exportKind : null);
  return kind === 'type' || kind === 'typeof';
}

/** A name with no use at all does not count, since it may be a JSX factory. */
export function isUsedOnlyAsTypes({ specifiers }: ImportDeclaration, at: Path, scopes: Scopes): boolean {
  const isType = (specifier: ImportDeclaration['specifiers'][number]): boolean => {
    const binding = scopes.bindingOf(specifier.local, at);
    const references = binding ? scopes.referencesTo(binding) : [];
    return isTypeOnly(specifier) || (references.length > 0 && references.every(isInType));
  };
  return specifiers.length > 0 && specifiers.every(isType);
}

export function isInType({ parent }: Path): boolean {
  return TYPE_POSITIONS.has(closest(parent, ({ node }) => node.type !== 'TSQualifiedName')?.node.type);
}
