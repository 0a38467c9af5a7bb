import { posix } from 'node:path';
import type * as Yaml from 'js-yaml';
import { visit } from 'jsonc-parser';
import type * as Toml from 'smol-toml';
import { isObject } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { type Snippet, decodedFrom, partOf, wholeText } from './mention.ts';

export type Literal = string | number | boolean | null | { is: 'object' | 'array' | 'unknown' };

/** One value or key of a config, in any format. What is no string may have no text. */
export interface Setting extends Snippet {
  /** The keys and list indexes that lead to it, from the outside in. A key's own path stops above it. */
  path: (string | number)[];
  isKey: boolean;
  /** Where it is not the text itself. */
  value?: Literal;
}

export function keysOf({ path }: Pick<Setting, 'path'>): string[] {
  return path.filter((step) => typeof step === 'string');
}

/** Every string and key of a file, or null where it does not parse. A parser is loaded when its format is first met. */
export async function settingsIn(file: string, text: string): Promise<Setting[] | null> {
  const format = posix.extname(file).slice(1);
  const read = await READERS[syntaxOf(file, text)]();
  try {
    return read(text, format).filter((setting) => setting.text !== '');
  } catch {
    return null;
  }
}

export type Reader = (text: string, format: string) => Setting[];
export type Syntax = 'code' | 'json' | 'yaml' | 'toml';
type YamlParser = Pick<typeof Yaml, 'EVENT_ID' | 'getScalarValue' | 'parseEvents'>;

const READERS: Record<Syntax, () => Promise<Reader>> = {
  code: async () => (await import('./code-settings.ts')).codeSettings,
  json: async () => jsonSettings,
  yaml: async () => yamlReader(await import('js-yaml')),
  toml: async () => tomlReader(await import('smol-toml')),
};

export function syntaxOf(file: string, text: string): Syntax {
  const format = posix.extname(file).slice(1);
  if (/^(?:[cm]?[jt]sx?|json5)$/.test(format)) return 'code';
  if (format === 'toml') return 'toml';
  if (/^ya?ml$/.test(format)) return 'yaml';
  // An rc file with no extension may be either.
  return format.startsWith('json') || /^\s*(?:[{[]|\/[/*])/.test(text) ? 'json' : 'yaml';
}

export function jsonSettings(text: string): Setting[] {
  const settings: Setting[] = [];
  const add =
    (isKey: boolean) =>
    (value: unknown, start: number, length: number, _line: number, _column: number, path: () => Setting['path']) => {
      const written = writtenAt(text, start, start + length, typeof value === 'string' ? value : '');
      settings.push({ ...written, path: path(), isKey, value: value as Literal });
    };
  const onObjectBegin = add(false).bind(null, { is: 'object' });
  const onArrayBegin = add(false).bind(null, { is: 'array' });
  const onError = (): never => {
    throw new SyntaxError('not JSON');
  };
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  visit(
    text,
    { onObjectProperty: add(true), onLiteralValue: add(false), onObjectBegin, onArrayBegin, onError },
    options,
  );
  return settings;
}

export function writtenAt(text: string, start: number, end: number, value: string): Snippet {
  return decodedFrom(partOf(wholeText(text), start, end), value);
}

export function yamlReader({ EVENT_ID, getScalarValue, parseEvents }: YamlParser): Reader {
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
        // An anchor's values are repeated at each alias, since their meaning depends on their path.
        const { depth = 0, from = 0, to = from } = anchors.get(name ?? '') ?? {};
        if (settings.length + to - from > LIMITS.aliasedValues) throw new RangeError('too many aliases');
        for (const held of settings.slice(from, to))
          settings.push({ ...held, path: [...path, ...held.path.slice(depth)] });
        continue;
      }
      const anchor: { depth: number; from: number; to?: number } = { depth: path.length, from: settings.length };
      if (name !== null) anchors.set(name, anchor);
      if (event.type !== EVENT_ID.SCALAR) {
        const value = { is: event.type === EVENT_ID.MAPPING ? 'object' : 'array' } as const;
        if (!isKey) settings.push({ ...partOf(wholeText(text), event.start, event.start), path, isKey, value });
        open.push({ type: event.type, path, count: 0, key: '', anchor });
        continue;
      }
      const value = getScalarValue(text, event);
      if (isKey) parent.key = value;
      const isQuoted = /['"]/.test(text[event.valueStart - 1] ?? '');
      const written = writtenAt(text, event.valueStart, event.valueEnd, value);
      settings.push({ ...written, path, isKey, value: isQuoted ? value : plainScalar(value) });
      anchor.to = settings.length;
    }
    return settings;
  };
}

function plainScalar(text: string): Literal {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (/^(?:null|~)?$/i.test(text)) return null;
  return /^[-+]?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

/** The parser gives no positions, so each string is searched for after the previous one. */
export function tomlReader({ parse }: Pick<typeof Toml, 'parse'>): Reader {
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
      const literal = typeof value === 'object' ? { is: Array.isArray(value) ? 'array' : 'object' } : value;
      if (typeof value === 'string') add(value, path, false);
      else settings.push({ ...partOf(wholeText(text), cursor, cursor), path, isKey: false, value: literal as Literal });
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
