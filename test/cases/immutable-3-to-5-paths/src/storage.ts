import * as Immutable from 'immutable';

export function size(items: Immutable.Iterable<string, number>): number {
  return items.count();
}

export function serialise(value: unknown): string {
  const wrapped = Immutable.Iterable.isIterable(value);
  return JSON.stringify({ wrapped, value });
}

export function isQueue(value: unknown): boolean {
  return Immutable.List.isList(value);
}

export function total(durations: Iterable<number>): number {
  return [...durations].reduce((sum, seconds) => sum + seconds, 0);
}

export function latest(counts: Map<string, number>, id: string): number {
  return counts.get(id) ?? 0;
}
