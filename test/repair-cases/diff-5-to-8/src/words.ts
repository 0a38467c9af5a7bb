import * as Diff from 'diff';

export function addedLines(older: string, newer: string): string[] {
  return Diff.diffLines(older, newer).filter((part: Diff.Change) => part.added).map((part) => part.value);
}

export function changedTags(older: string[], newer: string[]): string[] {
  const parts: Diff.ArrayChange<string>[] = Diff.diffArrays(older, newer);
  return parts.filter((part) => part.added || part.removed).flatMap((part) => part.value);
}
