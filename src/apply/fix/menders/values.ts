import type { Node } from '@babel/types';
import { isFunction } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { isInert } from '../syntax/rewriting.ts';
import { endOf, removing } from '../syntax/source-file.ts';
import { callOf, importsAt, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

/** A function that only handed out a value is now that value. */
export function readValues(spot: Spot): Draft[] {
  const { file, sites, name, versions, change } = spot;
  if (!versions || !('now' in change) || !/^(?:no-function|not-callable|refused)$/.test(change.now ?? '')) return [];
  return [...membersAt(file, sites, name), ...importsAt(file, sites, name)].flatMap((use) => {
    const call = callOf(use.path)?.node;
    if (call?.type !== 'CallExpression' || call.arguments.length > 0) return [];
    const old = definitionsOf(spot, use, versions.before).filter(({ isType }) => !isType);
    const now = definitionsOf(spot, use, versions.after);
    const isValue =
      now.length > 0 &&
      signaturesOf(
        now.filter(({ isType }) => isType),
        versions.after.code,
      ).length === 0;
    if (!isValue || !old.some(onlyReturns)) return [];
    return {
      lines: linesAt(spot, call),
      splices: [removing(endOf(use.path.node), endOf(call))],
      evidence: [`${name}() only returned a value, and ${name} is now a value`],
    };
  });
}

function onlyReturns(definition: Definition): boolean {
  const { node } = implementationOf(definition);
  const body = isFunction(node) ? (node as { body: Node }).body : null;
  const [only, more] = body?.type === 'BlockStatement' ? body.body : [body];
  const result = only?.type === 'ReturnStatement' ? only.argument : only;
  return !more && result !== null && result !== undefined && isInert(result);
}
