/** The words after the first `@deprecated` in a piece of a doc comment, on one line. */
export function tagText(comment: string): string {
  const [, body = ''] = /@deprecated([^]*?)(?:\n\s*\*\s*@|\*\/)/.exec(comment) ?? [];
  return body
    .replace(/(?:\s*\n\s*\*?)+\s*/g, ' ')
    .replace(/\{@link(?:code)?\s+([^}]*)\}/g, '$1')
    .trim();
}
