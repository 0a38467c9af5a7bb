import { closest, distance } from 'fastest-levenshtein';

/** A hint that names the known word nearest to a mistyped one, where one is near, or the one that only adds a scope. */
export function didYouMean(typed: string, known: string[]): string | undefined {
  const near = known.filter((word) => isNear(typed, word));
  const meant = near.length > 0 ? closest(typed, near) : known.find((word) => word.endsWith(`/${typed}`));
  return meant && `Did you mean ${meant}?`;
}

/** Any two short words are few edits apart, so half of the word must stand, or all its letters. */
function isNear(typed: string, word: string): boolean {
  const edits = distance(typed, word);
  const lettersOf = (text: string): string => [...text].sort().join('');
  return edits <= Math.max(2, typed.length / 4) && (edits < typed.length / 2 || lettersOf(typed) === lettersOf(word));
}
