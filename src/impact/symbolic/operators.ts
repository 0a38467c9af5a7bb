import type { Machine } from './machine.ts';
import { get, has } from './properties.ts';
import {
  Choice,
  SOME_BOOLEAN,
  SOME_NUMBER,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  agreed,
  chainOf,
  isCount,
  isNullish,
  isPrimitive,
  plain,
  keyOf,
  optionsOf,
  typeOf,
} from './values.ts';

const LONGEST_STRING = 100_000;
const LONGEST_SKETCH = 400;

// The operands are any primitives. They are typed as numbers so that JavaScript's own coercions apply.
const ARITHMETIC: Record<string, (left: number, right: number) => Value> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

export function isEquality(operator: string): boolean {
  return operator[0] === '=' || operator[0] === '!';
}

export function binary(m: Machine, operator: string, left: Value, right: Value): Value {
  if (isEquality(operator)) {
    const equal = areEqual(left, right, operator.length === 2);
    return equal === undefined ? SOME_BOOLEAN : equal === operator.startsWith('=');
  }
  if (operator === 'in') return has(m, right, keyOf(left), false) ?? SOME_BOOLEAN;
  if (operator === 'instanceof') return agreed(optionsOf(left).map((one) => isInstance(m, one, right))) ?? SOME_BOOLEAN;
  if (operator === '+' && (typeOf(left) === 'string' || typeOf(right) === 'string')) return concatenate([left, right]);
  if (isOperand(left) && isOperand(right)) return ARITHMETIC[operator]?.(left as number, right as number) ?? UNKNOWN;
  if (/^[<>]=?$/.test(operator)) return compared(operator, left, right) ?? SOME_BOOLEAN;
  return operator === '+' ? UNKNOWN : SOME_NUMBER;
}

/** A comparison of numbers, where it comes out the same at both ends of what each may be. */
function compared(operator: string, left: Value, right: Value): boolean | undefined {
  const [lefts, rights] = [endsOf(left), endsOf(right)];
  const results = lefts.flatMap((one) => rights.map((other) => ARITHMETIC[operator]?.(one, other)));
  return agreed(results) as boolean | undefined;
}

/**
 * Empty for what may be any number, or something else. A callback that may run often is followed once, so a choice of
 * counts has no upper end.
 */
function endsOf(value: Value): number[] {
  return typeof value === 'number' ? [value] : optionsOf(value).every(isCount) ? [1, Infinity] : [];
}

export function concatenate(parts: Value[]): Value {
  const text = parts.map(sketchOf).join('');
  if (parts.every(isPrimitive) && text.length <= LONGEST_STRING) return text;
  const [first, ...rest] = parts.filter((part) => part !== '');
  const location =
    first instanceof Unknown && first.location ? first.location + rest.map(sketchOf).join('') : undefined;
  return new Unknown({ type: 'string', sketch: text.slice(0, LONGEST_SKETCH), location });
}

export function sketchOf(value: Value): string {
  return isPrimitive(value) ? String(value) : ((value instanceof Unknown ? value.sketch : undefined) ?? '…');
}

/** Undefined where it can't be told. */
export function areEqual(first: Value, second: Value, loosely: boolean = false): boolean | undefined {
  const [left, right] = [plain(first), plain(second)];
  if (left instanceof Choice) return agreed(left.options.map((option) => areEqual(option, right, loosely)));
  if (right instanceof Choice) return areEqual(right, left, loosely);
  if (left instanceof Unknown || right instanceof Unknown) {
    if (compared('<', left, right) || compared('>', left, right)) return false;
    const [one, other] = [typeOf(left), typeOf(right)];
    const differ = one !== undefined && other !== undefined && one !== other;
    return differ && (!loosely || isNullish(left) || isNullish(right)) ? false : undefined;
  }
  if (!loosely || typeof left === typeof right)
    return left === right || (loosely && isNullish(left) && isNullish(right));
  if (isNullish(left) || isNullish(right)) return isNullish(left) && isNullish(right);
  return isOperand(left) && isOperand(right) ? Number(left) === Number(right) : undefined;
}

function isOperand(value: Value): boolean {
  return isPrimitive(value) && typeof value !== 'symbol' && typeof value !== 'bigint';
}

function isInstance(m: Machine, value: Value, type: Value): boolean | undefined {
  if (isPrimitive(value)) return false;
  const prototype = get(m, type, 'prototype');
  if (!(value instanceof Shape) || !(type instanceof Shape) || !(prototype instanceof Shape)) return undefined;
  const chain = chainOf(value.proto);
  if (chain.includes(prototype)) return true;
  const isCustom = chainOf(type).some(({ cells, host }) => !host && cells.has(Symbol.hasInstance));
  return isCustom || chain.some(({ open }) => open) ? undefined : false;
}
