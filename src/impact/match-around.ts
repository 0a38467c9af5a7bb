/**
 * The first match of a pattern within `reach` of a word. Only those stretches are searched, because V8 stops optimising
 * patterns once a process has compiled much code, and then takes seconds on a large package.
 */
export function matchAround(text: string, word: string, pattern: RegExp, reach: number): string | undefined {
  const next = (from: number): number => (from > text.length ? -1 : text.indexOf(word, from));
  for (let at = next(0); at >= 0;) {
    const start = Math.max(0, at - reach);
    let end = 0;
    for (; at >= 0 && (end === 0 || at - reach < end); at = next(at + 1)) end = at + word.length + reach;
    const found = pattern.exec(text.slice(start, end));
    if (found) return found[0];
  }
  return undefined;
}
