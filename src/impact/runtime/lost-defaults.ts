import type { Node } from '@babel/types';
import { literalPattern } from '../../host/plain-text.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import { type CallPair, type Sign, writtenArguments } from './call-pair.ts';

/** The call leaves out an argument that had a default. The new function only ever reads members of that parameter. */
export function lostDefault({ call, reached, called }: CallPair): Sign | undefined {
  const [was, now] = [functionOf(reached.before.callee), functionOf(reached.after.callee)];
  const count = writtenArguments(call)?.length;
  if (!was || !now || count === undefined) return undefined;
  const index = now.params.findIndex(
    (one, place) => place >= count && was.params[place]?.type === 'AssignmentPattern' && isOnlyOpened(one, now.body),
  );
  if (index < 0) return undefined;
  return {
    level: 'possible',
    change: { kind: 'call-throws', ...called, statement: `argument ${index + 1}`, throws: '', always: false },
    proof: `This leaves out argument ${index + 1}. Today it has a default, and the new version reads its members without one.`,
  };
}

function functionOf(callee: Value): { params: Node[]; body: string } | undefined {
  const closure = callee instanceof Shape ? callee.closure : undefined;
  if (!closure || !('params' in closure.node)) return undefined;
  return { params: closure.node.params, body: textOf({ node: closure.node.body, source: closure.scope.source }) };
}

function isOnlyOpened(parameter: Node, body: string): boolean {
  if (parameter.type !== 'Identifier') return parameter.type === 'ObjectPattern';
  const uses = [...body.matchAll(new RegExp(`(?<![\\w$.])${literalPattern(parameter.name)}(?![\\w$])(.?)`, 'g'))];
  return uses.length > 0 && uses.every(([, next]) => next === '.');
}
