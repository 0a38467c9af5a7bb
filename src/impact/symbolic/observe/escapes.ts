import type { MemberExpression, Node } from '@babel/types';
import { remembered } from '../../../host/collections.ts';
import { calleeName, constantText, keyName } from '../../../usage/syntax/tree.ts';
import type { Machine } from '../machine.ts';
import type { Scope } from '../scope.ts';
import { Accessor, type Content, Deferred, type Key, Shape, Unknown, type Value, optionsOf } from '../values.ts';
import { type CallObservation, type Escape, type Exit, textOf } from './observations.ts';
import { targetPackageOf } from './origins.ts';

const DEEPEST_HOLDER = 2;
const MOST_VALUES = 8;
const MOST_MEMBERS = 50;
/** These look at a value, and never pass it on. */
const ONLY_LOOKS = /^(?:console|assert|expect|JSON|Array\.isArray)\b/;
const FOLLOWED_OWNER = /^(?:this|(?:module\.)?exports|module)$/;

/** Records the values of targets that are this value or lie in it. `keeper` is a target that only gets back its own. */
export function observeEscape(m: Machine, exit: Exit, value: Value, names: (string | null)[], keeper?: string): void {
  const { escapes, producers } = m.observer;
  const visit = (content: Content, known: (string | null)[], depth: number): void => {
    if (content instanceof Accessor || content instanceof Deferred) return;
    for (const one of optionsOf(content)) {
      const target = targetPackageOf(one);
      if (target !== undefined) {
        if (target === keeper || !(one instanceof Shape || one instanceof Unknown)) continue;
        const escape = remembered(escapes, exit.node, (): Escape => ({ ...exit, values: new Set(), names: new Set() }));
        if (escape.values.size < MOST_VALUES) escape.values.add(one);
        for (const name of known) if (name) escape.names.add(name);
      }
      if (!(one instanceof Shape) || one.host || depth === 0) continue;
      if (one.outcome) visit(one.outcome.value, known, depth - 1);
      if (target !== undefined) continue;
      if (one.closure && exit.way === 'passed' && keeper === undefined) producers.set(one.closure.node, exit);
      if (one.kind === 'function' || one.cells.size > MOST_MEMBERS) continue;
      for (const [key, cell] of one.cells) visit(cell.content, [String(key)], depth - 1);
    }
  };
  visit(value, names, DEEPEST_HOLDER);
}

/** The arguments of a call that is not followed. */
export function observePassedOn(
  m: Machine,
  { node: call, source, args }: Pick<CallObservation, 'node' | 'source' | 'args'>,
  keeper: string | undefined,
): void {
  if (ONLY_LOOKS.test(textOf({ node: call.callee, source }))) return;
  const written: Node[] = call.arguments;
  for (const [index, value] of args.entries()) {
    const node = written[index] ?? call;
    const label = constantText(written[index - 1]);
    const exit: Exit = { node, source, way: 'passed', recipient: call.callee, isLabelled: label !== null };
    observeEscape(m, exit, value, [calleeName(node), label], keeper);
  }
}

/** Even an object that is followed here can be reached in a way that is not, as `app.locals` is from a request. */
export function observeStored(
  m: Machine,
  { object, property, computed }: MemberExpression,
  { source }: Scope,
  key: Key | undefined,
  value: Value,
): void {
  if (key !== undefined && FOLLOWED_OWNER.test(textOf({ node: object, source }))) return;
  const way = key === undefined ? 'passed' : 'stored';
  observeEscape(m, { node: property, source, way, recipient: object }, value, [keyName(property, computed)]);
}
