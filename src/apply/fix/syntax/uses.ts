import type { CallExpression, NewExpression, Node } from '@babel/types';
import { sortedBy } from '../../../host/collections.ts';
import type { Site } from '../../../impact/findings.schema.ts';
import { type Path, keyName, positionOf } from '../../../usage/syntax/tree.ts';
import { type Load, type Taken, loadsIn } from './loads.ts';
import { type SourceFile, textOf, touches } from './source-file.ts';

/** One mention of something from a package: `owner.name`, or the name that an import gave it. */
export interface NameUse {
  path: Path;
  /** The word that names it. */
  word: Node;
  receiver: Node | null;
  /** The import that it comes from, or that its receiver does. */
  origin: { load: Load; taken: Taken } | null;
}

export type Call = Path<CallExpression | NewExpression>;

export function useOf(file: SourceFile, path: Path): NameUse {
  const { owner = null, member = path.node } = accessOf(path.node) ?? {};
  const origins = loadsIn(file).flatMap((load) => load.taken.map((taken) => ({ load, taken })));
  const origin = origins.find(({ taken }) => taken.references.some(({ node }) => node === (owner ?? path.node)));
  return { path, word: member, receiver: owner, origin: origin ?? null };
}

/** The accesses to a member at each site. Of several on a line, it takes those on the owner that the site points at. */
export function membersAt(file: SourceFile, sites: Site[], name: string): NameUse[] {
  const accesses = file.paths.flatMap((path) => {
    const access = accessOf(path.node);
    return access && keyName(access.member) === name ? { ...access, path } : [];
  });
  const found = sites.flatMap(({ line, column }) => {
    const onLine = accesses.filter(({ member }) => touches(member, [line]));
    const [nearest] = sortedBy(onLine, ({ member }) => Math.abs(positionOf(member).column - column));
    return onLine.filter(({ owner }) => nearest && textOf(file, owner) === textOf(file, nearest.owner));
  });
  return [...new Set(found)].map(({ path }) => useOf(file, path));
}

/** The references to an import of that name, where a site is at the import or at one of them. */
export function importsAt(file: SourceFile, sites: Site[], name: string): NameUse[] {
  const lines = sites.map(({ line }) => line);
  return loadsIn(file).flatMap((load) =>
    load.taken
      .filter((taken) => taken.name === name && (taken.form !== 'member' || taken.local) && isAt(load, taken, lines))
      .flatMap((taken) =>
        taken.references.map((path) => ({ path, word: path.node, receiver: null, origin: { load, taken } })),
      ),
  );
}

export function isAt({ statement }: Load, { references }: Taken, lines: number[]): boolean {
  return touches(statement.node, lines) || references.some(({ node }) => touches(node, lines));
}

export function callOf({ parent, key }: Path): Call | null {
  return key === 'callee' && parent && /^(?:Call|OptionalCall|New)Expression$/.test(parent.node.type)
    ? (parent as Call)
    : null;
}

/** Whether it is assigned to, and not only read. */
export function isWritten({ key, parent }: Path): boolean {
  return key !== 'right' && /^(?:Assignment|Update)Expression$/.test(parent?.node.type ?? '');
}

function accessOf(node: Node): { owner: Node; member: Node } | null {
  if (node.type === 'TSQualifiedName') return { owner: node.left, member: node.right };
  if (node.type === 'JSXMemberExpression') return { owner: node.object, member: node.property };
  const isMember = node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
  return isMember && !node.computed ? { owner: node.object, member: node.property } : null;
}
