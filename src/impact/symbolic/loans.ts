import { isClass } from './calls.ts';
import type { Machine } from './machine.ts';
import { attempt } from './observe/attempt.ts';
import type { CallObservation, Place } from './observe/observations.ts';
import { define, get } from './properties.ts';
import {
  type Content,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  chainOf,
  isCallable,
  optionsOf,
  present,
} from './values.ts';
import { type Loan, Watch } from './watch.ts';

const SOME_ARGUMENTS = [UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN];
const DEEPEST_STORE = 3;

/**
 * Makes a call of the project again, and then calls what can use its arguments later: the function that it gives, or
 * each method of the object that keeps them. None of the writes are kept.
 */
export function loansOf(m: Machine, call: CallObservation): Loan[] {
  const { node, callee, self } = call;
  const watch = new Watch();
  const follow = (work: () => Value): Value => attempt(m, () => m.budget.allot('loan', work)).result;
  m.heap.probe(() => {
    const args = lend(m, call, watch);
    if (watch.loans.size === 0) return;
    m.watch = watch;
    const result = present(
      follow(() => (node.type === 'NewExpression' ? m.construct(callee, args) : m.call(callee, self, args))),
    );
    if (isPackageFunction(result) && result !== self)
      m.heap.probe(() => follow(() => m.call(result, UNKNOWN, SOME_ARGUMENTS)));
    for (const keeper of new Set([result, self])) {
      if (!(keeper instanceof Shape) || !keeper.home?.target || m.modules.surfaces.has(keeper)) continue;
      if (!keeps(keeper, watch, DEEPEST_STORE) && (keeper !== result || keeper === self || !hasOwnMethods(keeper)))
        continue;
      for (const [name, method] of methodsOf(keeper)) {
        watch.entry = name;
        m.heap.probe(() => follow(() => m.call(method, keeper, SOME_ARGUMENTS)));
      }
    }
  });
  m.watch = undefined;
  return [...watch.loans.values()];
}

/** The arguments, with a value that can be told from every other in the place of each callback and each unknown. */
function lend(m: Machine, { node: call, source, args }: CallObservation, watch: Watch): Value[] {
  const standIn = (value: Value, place: Place): Value => {
    const isForeign = value instanceof Unknown && value.type === undefined && !value.missingAt;
    if (!isForeign && !(value instanceof Shape && value.kind !== 'array' && value.kind !== 'regexp')) return value;
    const loan: Loan = { ...place, value, demands: [], cues: [], isInspected: false };
    // A package that takes plugins passes over one that it has met before.
    const fresh = value instanceof Shape && m.observer.passed.has(place.node) ? m.copyOf(value) : value;
    const lent = isForeign ? new Unknown() : isOwnFunction(value) ? listenerFor(m, loan, watch) : fresh;
    watch.loans.set(lent, loan);
    return lent;
  };
  return args.map((arg, index) => {
    const node = call.arguments[index];
    if (!node || call.arguments.some(({ type }) => type === 'SpreadElement')) return arg;
    const isWritten = arg instanceof Shape && [...arg.cells.values()].some(({ written }) => written);
    if (arg instanceof Shape && arg.kind === 'array') {
      const elements = node.type === 'ArrayExpression' ? node.elements : [];
      return m.copyOf(arg, (item, key) => {
        const element = key === 'length' ? undefined : elements[Number(String(key))];
        return element ? standIn(item, { node: element, source }) : item;
      });
    }
    const copy = isWritten
      ? m.copyOf(arg, (member, key) => {
          const written = arg.cells.get(key)?.written;
          return written ? standIn(member, written) : member;
        })
      : arg;
    return standIn(copy, { node, source });
  });
}

function listenerFor(m: Machine, loan: Loan, watch: Watch): Shape {
  const listener = m.realm.modelled((_, _self, args) => {
    loan.cues.push({ entry: watch.entry, args });
    return UNKNOWN;
  });
  define(m, listener, 'length', get(m, loan.value, 'length'), true);
  listener.open = true;
  return listener;
}

function isOwnFunction(value: Value): boolean {
  return isCallable(value) && value.closure?.scope.isProject === true && !isClass(value.closure.node);
}

function isPackageFunction(value: Content): value is Shape {
  return isCallable(value) && value.closure?.scope.isProject === false && !isClass(value.closure.node);
}

/** Such methods can keep a value in the variables around them. */
function hasOwnMethods({ cells }: Shape): boolean {
  return [...cells.values()].some(({ content }) => isPackageFunction(content));
}

function keeps(content: Content, watch: Watch, depth: number): boolean {
  return optionsOf(content as Value).some(
    (value) =>
      watch.loans.has(value) ||
      (depth > 0 &&
        value instanceof Shape &&
        !value.host &&
        [...value.cells.values(), ...(value.entries?.values() ?? [])].some((cell) =>
          keeps(cell.content, watch, depth - 1),
        )),
  );
}

function methodsOf(keeper: Shape): Map<string, Shape> {
  const methods = new Map<string, Shape>();
  for (const { cells } of chainOf(keeper).reverse())
    for (const [key, { content }] of cells)
      if (typeof key === 'string' && key !== 'constructor' && isPackageFunction(content)) methods.set(key, content);
  return methods;
}
