import { closest, distance } from 'fastest-levenshtein';

/** A hint with the known word that is nearest to a mistyped one, or that only adds a scope to it. */
export function didYouMean(typed: string, known: string[]): string | undefined {
  const near = known.filter((word) => isNear(typed, word));
  const meant = near.length > 0 ? closest(typed, near) : known.find((word) => word.endsWith(`/${typed}`));
  return meant && `Did you mean ${meant}?`;
}

/**
 * Any two short words are only a few edits apart. So half of the word must match, or the two must have the same
 * letters.
 */
function isNear(typed: string, word: string): boolean {
  const edits = distance(typed, word);
  const lettersOf = (text: string): string => [...text].sort().join('');
  return edits <= Math.max(2, typed.length / 4) && (edits < typed.length / 2 || lettersOf(typed) === lettersOf(word));
}
