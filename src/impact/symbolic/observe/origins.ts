import type { Node } from '@babel/types';
import type { Machine } from '../machine.ts';
import { Choice, type Content, Shape, UNKNOWN, Unknown, type Value, isCallable } from '../values.ts';
import type { Place } from './observations.ts';

/** The target that a value comes from, or that it inherits from. */
export function targetPackageOf(value: Value): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (value instanceof Unknown) return value.origin?.target;
  if (value instanceof Choice) return value.options.map(targetPackageOf).find(Boolean);
  if (value.takesFrom !== undefined) return value.takesFrom;
  let link: Shape | null = value;
  while (link && link.home?.target === undefined) link = link.proto;
  return link?.madeFor ?? link?.home?.target;
}

/** An unknown that remembers the target behind the value that it came from. */
export function derived(m: Machine, value: Value, label: string = ''): Unknown {
  const target = m.source?.target === undefined ? targetPackageOf(value) : undefined;
  const isResult =
    label === '' && (value instanceof Unknown ? value.origin?.isResult : !(value instanceof Shape && value.takesFrom));
  return target === undefined ? UNKNOWN : new Unknown({ origin: { target, label, isParameter: false, isResult } });
}

/** Marks an unknown result as coming from a target, unless it is known to be a primitive. */
export function traced(m: Machine, result: Value, from: Value, label?: string): Value {
  const mayBeTheirs = result instanceof Unknown && (result.type === undefined || result.type === 'function');
  return mayBeTheirs ? derived(m, from, label) : result;
}

/** Whether it is an object that a package made, or holds one within `depth` members. */
export function holdsPackageObject(value: Content, depth: number): boolean {
  if (value instanceof Choice) return value.options.some((option) => holdsPackageObject(option, depth));
  if (!(value instanceof Shape) || value.kind === 'function') return false;
  if (value.home?.target !== undefined) return true;
  return depth > 0 && [...value.cells.values()].some(({ content }) => holdsPackageObject(content, depth - 1));
}

/** Plain data means the same to any version of a package, so only an object with methods is recorded. */
export function observeHanded(m: Machine, place: Place, value: Content, recipient: Node): void {
  if (!(value instanceof Shape) || value.kind !== 'object') return;
  const target = targetPackageOf(value);
  const hasMethods = (): boolean =>
    value.proto?.home?.target !== undefined || [...value.cells.values()].some(({ content }) => isCallable(content));
  if (target && hasMethods()) m.observer.handed.set(place.node, { ...place, target, recipient });
}
