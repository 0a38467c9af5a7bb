import { isDeepStrictEqual } from 'node:util';
import { EVENT_ID, SCALAR_STYLE, getScalarValue, load, parseEvents } from 'js-yaml';
import { attempt } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import { malformed } from '../host/json.ts';
import { withoutBom } from '../host/text-form.ts';
import { parseYamlDocuments } from './yaml.ts';

export interface YamlSplice {
  start: number;
  end: number;
  text: string;
}

/** Replaces one scalar and keeps its quotes. Printing the whole document again would change its layout. */
export function yamlEdit({ path, text }: TextFile, keys: string[], specifier: string): YamlSplice {
  const body = withoutBom(text);
  // This refuses broken YAML with the line and the cause.
  parseYamlDocuments({ path, text });
  const span = spanAt(body, keys);
  if (!span) throw malformed(path, `it has no specifier at ${keys.join(' > ')}`);
  const [start, end] = span.map((offset) => offset + text.length - body.length) as typeof span;
  const readsBackPlain = /^[\w^~][^\s,#[\]{}]*$/.test(specifier) && attempt(() => load(specifier)) === specifier;
  if (text[start] === '"') return { start, end, text: JSON.stringify(specifier) };
  if (text[start] !== "'" && readsBackPlain) return { start, end, text: specifier };
  return { start, end, text: `'${specifier.replaceAll("'", "''")}'` };
}

/** Where the value at `keys` is written, with its quotes, or with the `*` of an alias. */
function spanAt(text: string, keys: string[]): [start: number, end: number] | undefined {
  // The document and the collections that are open. Keys and values take turns in a mapping.
  const open: { isMapping: boolean; count: number; key: string | null }[] = [];
  for (const event of parseEvents(text, {})) {
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    const isKey = parent?.isMapping && parent.count++ % 2 === 0;
    if (isKey) parent.key = event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : null;
    if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.ALIAS) {
      open.push({ isMapping: event.type === EVENT_ID.MAPPING, count: 0, key: null });
      continue;
    }
    const path = open.slice(1).map(({ key }) => key);
    if (isKey || !isDeepStrictEqual(path, keys)) continue;
    if (event.type === EVENT_ID.ALIAS) return [event.anchorStart - 1, event.anchorEnd];
    const { style, valueStart, valueEnd } = event;
    if (style === SCALAR_STYLE.PLAIN) return valueStart < 0 ? undefined : [valueStart, valueEnd];
    const isQuoted = style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED;
    return isQuoted ? [valueStart - 1, valueEnd + 1] : undefined;
  }
  return undefined;
}
