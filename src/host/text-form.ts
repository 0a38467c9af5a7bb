const BYTE_ORDER_MARK = '\uFEFF';

export function withoutBom(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

/** No byte-order mark and LF line endings: the form that every parser and resolver accepts. */
export function inCleanForm(text: string): string {
  return withoutBom(text).replaceAll('\r\n', '\n');
}

/** Gives rewritten text the byte-order mark, line endings and final newline of the text that it replaces. */
export function inFormOf(original: string, rewritten: string): string {
  const lineEnding = /\r?\n/.exec(original)?.[0] ?? '\n';
  const body = inCleanForm(rewritten).replace(/\n$/, '') + (original.endsWith('\n') ? '\n' : '');
  return (original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '') + body.replaceAll('\n', lineEnding);
}

/** The lines of a source file as JavaScript's parsers number them. */
export function sourceLines(text: string): string[] {
  return withoutBom(text).split(/\r\n|[\n\r\u2028\u2029]/);
}
