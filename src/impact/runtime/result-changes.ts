import type { Machine } from '../symbolic/machine.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { findCell, ownKeys } from '../symbolic/properties.ts';
import { Choice, Shape, UNKNOWN, type Value, agreed, isCallable, isPrimitive, typeOf } from '../symbolic/values.ts';
import { type CallPair, type Sign, isResultUsed } from './call-pair.ts';
import { type Consumption, consumptionOf } from './consumption.ts';
import { oneLine } from './executions.ts';

/** The kinds that all serve one use. An object that can't be iterated is found where that is tried. */
const SERVES: Partial<Record<Consumption, RegExp>> = {
  iterated: /^an? (?:array|iterator|set|object)$/,
  'iterated-async': /^an? (?:array|(?:async )?iterator|set|object)$/,
  tested: /^(?:null|undefined)$/,
};

/** A call whose result is used, and is now of another kind or value. */
export function changedResult({ runs, call: now, called }: CallPair, was: CallObservation): Sign | undefined {
  if (!isResultUsed(now)) return undefined;
  const use = consumptionOf(now);
  const isAwaited = use === 'awaited';
  const [before, after] = [formOf(runs.machines.before, was, isAwaited), formOf(runs.machines.after, now, isAwaited)];
  // Members can be read from either, and those are compared one by one.
  const isKindOnly =
    [before, after].every((form) => /^an? (?:object|function)$/.test(form?.kind ?? '')) && !before?.isBare;
  const servesAlike = [before, after].every((form) => SERVES[use]?.test(form?.kind ?? ''));
  const differ =
    before?.kind !== after?.kind ||
    (before?.text !== undefined && after?.text !== undefined && before.text !== after.text);
  if (!before || !after || !differ || isKindOnly || servesAlike) return undefined;
  return {
    level: 'possible',
    change: { kind: 'result-changed', ...called },
    proof: `From these arguments, today's code gives ${before.text ?? before.kind}, and the new version's gives ${after.text ?? after.kind}.`,
  };
}

interface Form {
  kind: string;
  /** Its value, where that is known and is always the same. */
  text?: string;
  /** It is a function with no members, so it can only be called. */
  isBare?: boolean;
}

function formOf(m: Machine, { callee, results }: CallObservation, isAwaited: boolean): Form | undefined {
  const node = callee instanceof Shape ? callee.closure?.node : undefined;
  if (node && 'generator' in node && node.generator) return { kind: node.async ? 'an async iterator' : 'an iterator' };
  const isPending = (value: Value): value is Shape => isAwaited && value instanceof Shape && value.kind === 'promise';
  const values = results.map((one) => (!isPending(one) ? one : one.outcome ? one.outcome.value : UNKNOWN));
  const kind = agreed(values.map((value) => kindOf(m, value)));
  if (kind === undefined || (isAwaited && kind === 'a promise')) return undefined;
  const texts = results.map((one) =>
    isPrimitive(one) ? oneLine(typeof one === 'string' ? JSON.stringify(one) : String(one)) : undefined,
  );
  const isBare = values.every((value) => isCallable(value) && ownKeys(m, value).items.length === 0);
  return { kind, text: agreed(texts), isBare };
}

function kindOf(m: Machine, value: Value): string | undefined {
  if (value === null || value === undefined) return String(value);
  if (value instanceof Shape && value.kind === 'array') return 'an array';
  if (value instanceof Shape && (value.kind === 'map' || value.kind === 'set')) return `a ${value.kind}`;
  if (value instanceof Shape && findCell(m, value, 'then')) return 'a promise';
  const type = value instanceof Choice ? undefined : typeOf(value);
  return type === 'object' ? (value instanceof Shape ? 'an object' : undefined) : type && `a ${type}`;
}
