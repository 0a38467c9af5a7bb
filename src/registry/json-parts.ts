/** For a key of an object: take its whole value, leave it out, or pick from it in turn. */
export type Picker = (key: string) => boolean | Picker;

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d];

/**
 * Parses some parts of a JSON object and steps over the rest, which is several times quicker than parsing it all.
 * It throws where the text is cut short or is no object. What it steps over is checked only for balance.
 */
export function parseParts(bytes: Buffer, picker: Picker): unknown {
  let at = bytes.indexOf(OPEN_OBJECT);

  function objectAt(pick: Picker): Record<string, unknown> {
    const entries: [string, unknown][] = [];
    expect(OPEN_OBJECT);
    while (next() !== CLOSE_OBJECT) {
      const key = keyAt();
      expect(COLON);
      const wanted = pick(key);
      const isObject = next() === OPEN_OBJECT;
      if (typeof wanted === 'function' && isObject) entries.push([key, objectAt(wanted)]);
      else {
        const start = at;
        at = endOfValue(bytes, at);
        if (wanted) entries.push([key, JSON.parse(bytes.toString('utf8', start, at))]);
      }
      if (next() !== CLOSE_OBJECT) expect(COMMA);
    }
    at++;
    return Object.fromEntries(entries);
  }

  function keyAt(): string {
    expect(QUOTE);
    const start = at;
    at = endOfString(bytes, at);
    const text = bytes.toString('utf8', start, at - 1);
    return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
  }

  function next(): number | undefined {
    while ((bytes[at] ?? Infinity) <= SPACE) at++;
    return bytes[at];
  }

  function expect(byte: number): void {
    if (next() !== byte) throw new SyntaxError(`Unexpected JSON at byte ${at}`);
    at++;
  }

  if (at < 0 || bytes.toString('utf8', 0, at).trim() !== '') throw new SyntaxError('Not a JSON object');
  return objectAt(picker);
}

/** From just after the opening quote to just after the closing one. */
function endOfString(bytes: Buffer, start: number): number {
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at++;
  }
  throw new SyntaxError('Unterminated JSON string');
}

/** The offset of the comma or brace that follows a value. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at + 1) - 1;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY ? depth-- === 0 : byte === COMMA && depth === 0) return at;
  }
  throw new SyntaxError('Unterminated JSON value');
}
