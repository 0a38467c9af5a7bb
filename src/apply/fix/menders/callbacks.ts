import type { Node } from '@babel/types';
import { calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { wordsIn } from '../evidence/likeness.ts';
import { type Parameter, declared, signaturesOf } from '../evidence/signatures.ts';
import { bracesOf } from '../syntax/rename-taken.ts';
import { childOf, endOf, startOf, textOf } from '../syntax/source-file.ts';
import { membersAt, useOf } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

/** A callback that now gets one object, which has its old arguments under their names. */
export function unpackParameters(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const receivers = membersAt(file, sites, name).flatMap(({ receiver, path }) =>
    receiver?.type === 'Identifier' ? (file.scopes.bindingOf(receiver, path)?.scope ?? []) : [],
  );
  return file.paths.flatMap(({ node, parent: call, key }) => {
    if (key !== 'arguments' || call?.node.type !== 'CallExpression') return [];
    const isRefused = calleeName(call.node.callee) === name && linesAt(spot, call.node).length > 0;
    if (!isRefused && !receivers.includes(node)) return [];
    if (node.type !== 'ArrowFunctionExpression' && node.type !== 'FunctionExpression') return [];
    const use = useOf(file, childOf(call, call.node.callee));
    const index = call.node.arguments.indexOf(node);
    const [was = [], now = []] = [versions.before, versions.after].map((side) =>
      declared(signaturesOf(definitionsOf(spot, use, side), side.code)).map(
        ({ parameters }) => parameters[index]?.receives() ?? [],
      ),
    );
    const [old = []] = was;
    const keys = old.slice(0, node.params.length).map((one) => one.name);
    const isSame = (all: Parameter[]): boolean => keys.every((one, place) => all[place]?.name === one);
    // An argument that had such a key itself may be the same object as before.
    const holdsAll = ([only, more]: Parameter[]): boolean =>
      !more &&
      !only?.keys.includes(name) &&
      keys.every((one) => only?.keys.includes(one) && !old[0]?.keys.includes(one));
    const isBare = (one: Node): boolean => one.type === 'Identifier' && !one.optional;
    const [first, last] = [node.params[0], node.params.at(-1)];
    if (!first || !last || keys.length < node.params.length || !node.params.every(isBare)) return [];
    if (!was.every(isSame) || now.length === 0 || !now.every(holdsAll)) return [];
    const [open, close] = bracesOf(file);
    const [left, right] = file.text.slice(startOf(node), startOf(first)).includes('(') ? ['', ''] : ['(', ')'];
    const names = node.params.map(
      (one, place) => (keyName(one) === keys[place] ? '' : `${keys[place]}: `) + keyName(one),
    );
    const types = node.params.flatMap((one, place) =>
      'typeAnnotation' in one && one.typeAnnotation ? keys[place] + textOf(file, one.typeAnnotation) : [],
    );
    const whole = { start: startOf(first), end: endOf(last) };
    if (![0, names.length].includes(types.length) || /\/[/*]/.test(file.text.slice(whole.start, whole.end))) return [];
    const type = types.length > 0 ? `: ${open}${types.join('; ')}${close}` : '';
    // Beside `nextValue`, `value` may have come to mean the earlier one.
    const others = now.flatMap(([only]) => only?.keys ?? []).filter((one) => !old.some((own) => own.name === one));
    const hasRival = others.some((other) => keys.some((one) => wordsIn(other).includes(one.toLowerCase())));
    return {
      lines: linesAt(spot, call.node),
      splices: [{ ...whole, text: left + open + names.join(', ') + close + type + right }],
      doubt: hasRival ? 'The object has another key of a like name.' : undefined,
      evidence: [`the callback now gets one object, with ${keys.join(' and ')} under the old name`],
    };
  });
}
