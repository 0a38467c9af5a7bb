import type { Node } from '@babel/types';
import { sortedBy } from '../../../host/collections.ts';
import type { Site } from '../../../impact/findings.schema.ts';
import { keyName, positionOf } from '../../../usage/syntax/tree.ts';
import { type SourceFile, type Splice, replacing, textOf, touches } from './source-file.ts';

/** Renames `owner.old` at each site. Of several on a line, it takes those on the owner that the site points at. */
export function renameMembers(file: SourceFile, sites: Site[], old: string, name: string): Splice[] {
  const accesses = file.paths
    .flatMap(({ node }) => accessOf(node) ?? [])
    .filter(({ member }) => keyName(member) === old);
  return sites.flatMap(({ line, column }) => {
    const onLine = accesses.filter(({ member }) => touches(member, [line]));
    const [nearest] = sortedBy(onLine, ({ member }) => Math.abs(positionOf(member).column - column));
    return onLine
      .filter(({ owner }) => nearest && textOf(file, owner) === textOf(file, nearest.owner))
      .map(({ member }) => replacing(member, name));
  });
}

function accessOf(node: Node): { owner: Node; member: Node } | null {
  if (node.type === 'TSQualifiedName') return { owner: node.left, member: node.right };
  const isMember = node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
  return isMember && !node.computed ? { owner: node.object, member: node.property } : null;
}
