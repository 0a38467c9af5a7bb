import { closest, distance } from 'fastest-levenshtein';

/** A hint that names the known word nearest to a mistyped one, where one is near. */
export function didYouMean(typed: string, known: string[]): string | undefined {
  if (known.length === 0) return undefined;
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= Math.max(2, typed.length / 4) ? `Did you mean ${nearest}?` : undefined;
}
