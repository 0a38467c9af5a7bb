import { type Node, isCallExpression, isJsxAttribute, isNewExpression, isPropertyAssignment } from 'typescript/ast';
import type { Change } from '../change.ts';
import type { ErrorCause } from './error-causes.ts';

/** A compiler error, without the paths of this machine. */
export interface Said {
  code: number;
  message: string;
  /** The innermost reason. */
  root: string;
  key: string | undefined;
  /** The compiler adds that an `await` is missing. */
  lacksAwait: boolean;
}

/** What a compiler error shows to have changed. `token` is where it starts. */
export function changeOf(cause: ErrorCause, said: Said, token: Node | undefined): Change {
  const { kind, symbol, declared, module = null } = cause;
  const name = symbol ?? '';
  const known = kind === 'member' ? declared.before : (declared.after ?? declared.before);
  const owner = known?.owner ?? null;
  const path = owner ? `${owner}.${name}` : name;
  switch (kind) {
    case 'module':
      return { kind: 'module-unloadable', name };
    case 'format':
      return { kind: 'module-format', name, now: 'es-module' };
    case 'untyped':
      return { kind: 'types-missing', name };
    case 'export':
      return { kind: 'export-removed', name, module };
    case 'member':
      if (said.lacksAwait) return { kind: 'member-removed', name, owner, path, now: 'behind-promise' };
      // If the package never declared the member, it is the value's type that has changed.
      return { kind: 'member-removed', name, owner, path, now: known ? undefined : 'other-type' };
    case 'option':
      return { kind: 'option-removed', name, owner: cause.owner ?? null, now: 'refused' };
    case 'global':
      return { kind: 'global-removed', name };
    case 'follow-on':
      return { kind: 'types-lost', name: symbol };
    default:
      if (kind === 'call' && symbol !== null) return { kind: 'not-callable', name, owner, path, now: 'refused' };
      return typeChangeOf(cause, said, token);
  }
}

function typeChangeOf(
  { symbol, declared: { before, after } }: ErrorCause,
  said: Said,
  token: Node | undefined,
): Change {
  const name = symbol === 'default' || symbol?.startsWith('__') ? null : symbol;
  return {
    kind: 'type-changed',
    name,
    owner: (after ?? before)?.owner ?? null,
    code: said.code,
    slot: slotOf(token),
    key: said.key,
    isRedeclared: name !== null && (before === undefined || before.text !== after?.text),
    message: said.message,
    types: said.root.match(/(?<=^|[\s(])'.*?'(?=$|[\s.,:?)])/g) ?? [],
  };
}

function slotOf(token: Node | undefined): string | null {
  if (!token) return null;
  let node = token;
  while (node.parent && !isSlotted(node.parent) && node.parent.getStart() === token.getStart()) node = node.parent;
  const { parent } = node;
  if (!parent || !isSlotted(parent)) return null;
  if (!isCallExpression(parent) && !isNewExpression(parent)) return node.getText();
  const index = parent.arguments?.indexOf(node as never) ?? -1;
  return index < 0 ? null : String(index + 1);
}

function isSlotted(node: Node): boolean {
  return isPropertyAssignment(node) || isJsxAttribute(node) || isCallExpression(node) || isNewExpression(node);
}
