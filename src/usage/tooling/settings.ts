import { posix } from 'node:path';
import { visit } from 'jsonc-parser';
import { isObject } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { type Snippet, decodedFrom, partOf, wholeText } from './mention.ts';

/** One string or key of a config, in any format. */
export interface Setting extends Snippet {
  /** The keys and list indexes that lead to it, from the outside in. A key's own path stops above it. */
  path: (string | number)[];
  isKey: boolean;
}

export function keysOf({ path }: Pick<Setting, 'path'>): string[] {
  return path.filter((step) => typeof step === 'string');
}

/** Every string and key of a file, or null where it does not parse. A parser is loaded when its format is first met. */
export async function settingsIn(file: string, text: string): Promise<Setting[] | null> {
  const format = posix.extname(file).slice(1);
  const read = await readerOf(format, text);
  try {
    return read(text, format);
  } catch {
    return null;
  }
}

type Reader = (text: string, format: string) => Setting[];

async function readerOf(format: string, text: string): Promise<Reader> {
  if (/^(?:[cm]?[jt]sx?|json5)$/.test(format)) return (await import('./code-settings.ts')).codeSettings;
  if (format === 'toml') return tomlReader();
  if (/^ya?ml$/.test(format)) return yamlReader();
  // An rc file with no extension may be either.
  return format.startsWith('json') || /^\s*(?:[{[]|\/[/*])/.test(text) ? jsonSettings : yamlReader();
}

function jsonSettings(text: string): Setting[] {
  const settings: Setting[] = [];
  const add =
    (isKey: boolean) =>
    (value: unknown, start: number, length: number, _line: number, _column: number, path: () => Setting['path']) => {
      if (typeof value === 'string')
        settings.push({ ...writtenAt(text, start, start + length, value), path: path(), isKey });
    };
  const onError = (): never => {
    throw new SyntaxError('not JSON');
  };
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  visit(text, { onObjectProperty: add(true), onLiteralValue: add(false), onError }, options);
  return settings;
}

export function writtenAt(text: string, start: number, end: number, value: string): Snippet {
  return decodedFrom(partOf(wholeText(text), start, end), value);
}

async function yamlReader(): Promise<Reader> {
  const { EVENT_ID, getScalarValue, parseEvents } = await import('js-yaml');
  return (text) => {
    const settings: Setting[] = [];
    const anchors = new Map<string, { depth: number; from: number; to?: number }>();
    const open: { type: number; path: Setting['path']; count: number; key: string; anchor?: { to?: number } }[] = [];
    for (const event of parseEvents(text, { maxDepth: LIMITS.nesting })) {
      if (event.type === EVENT_ID.POP) {
        const anchor = open.pop()?.anchor;
        if (anchor) anchor.to = settings.length;
        continue;
      }
      const parent = open.at(-1);
      if (!parent || event.type === EVENT_ID.DOCUMENT) {
        open.push({ type: event.type, path: [], count: 0, key: '' });
        continue;
      }
      const index = parent.count++;
      const isKey = parent.type === EVENT_ID.MAPPING && index % 2 === 0;
      const isInPlace = isKey || parent.type === EVENT_ID.DOCUMENT || parent.key === '<<';
      const path = isInPlace ? parent.path : [...parent.path, parent.type === EVENT_ID.MAPPING ? parent.key : index];
      const name = event.anchorStart < 0 ? null : text.slice(event.anchorStart, event.anchorEnd);
      if (event.type === EVENT_ID.ALIAS) {
        // What an anchor holds means something only where an alias puts it.
        const { depth = 0, from = 0, to = from } = anchors.get(name ?? '') ?? {};
        if (settings.length + to - from > LIMITS.aliasedValues) throw new RangeError('too many aliases');
        for (const held of settings.slice(from, to))
          settings.push({ ...held, path: [...path, ...held.path.slice(depth)] });
        continue;
      }
      const anchor: { depth: number; from: number; to?: number } = { depth: path.length, from: settings.length };
      if (name !== null) anchors.set(name, anchor);
      if (event.type !== EVENT_ID.SCALAR) {
        open.push({ type: event.type, path, count: 0, key: '', anchor });
        continue;
      }
      const value = getScalarValue(text, event);
      if (isKey) parent.key = value;
      if (value) settings.push({ ...writtenAt(text, event.valueStart, event.valueEnd, value), path, isKey });
      anchor.to = settings.length;
    }
    return settings;
  };
}

/** The parser gives no places, so each string is looked up after the one before it. */
async function tomlReader(): Promise<Reader> {
  const { parse } = await import('smol-toml');
  return (text) => {
    const uncommented = text.replace(/^[ \t]*#.*/gm, (comment) => ' '.repeat(comment.length));
    const settings: Setting[] = [];
    let cursor = 0;
    const add = (value: string, path: Setting['path'], isKey: boolean): void => {
      const [start = ''] = /^[^"\\\n]*/.exec(value) ?? [];
      const next = uncommented.indexOf(start, cursor);
      cursor = next < 0 ? Math.max(uncommented.indexOf(start), 0) : next;
      settings.push({ ...writtenAt(uncommented, cursor, text.length, value), path, isKey });
      cursor += start.length;
    };
    const collect = (value: unknown, path: Setting['path']): void => {
      if (typeof value === 'string') add(value, path, false);
      if (Array.isArray(value)) value.forEach((item, index) => collect(item, [...path, index]));
      for (const [key, inner] of isObject(value) ? Object.entries(value) : []) {
        add(key, path, true);
        collect(inner, [...path, key]);
      }
    };
    collect(parse(text), []);
    return settings;
  };
}
