import { posix } from 'node:path';
import { uniqueBy } from '../../host/collections.ts';
import { DIALECTS, compilersOf } from './compilers.ts';
import { type Mention, type Reading, type Snippet, captures, mentionsAt, partOf } from './mention.ts';

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'`;
const COMMENT = new RegExp(String.raw`${STRING}|url\([^)"'\n]*\)|(\/\*[^]*?(?:\*\/|$)|\/\/.*)`, 'g');
/** The part of a rule that lists what it loads. Other strings are matched so that they are passed over. */
const LOADING_RULE = new RegExp(
  String.raw`(?:@(?:import|use|forward|require|plugin|config|reference|source)\b\s*(?:\([\w\s,]*\)\s*)?|(?:\bcomposes\s*:|@value\b)[^;}"']*?\bfrom\s+|\bload-css\(\s*)((?:(?:${STRING})\s*,\s*)*(?:${STRING}|url\([^)\n]*\)|(?<=@(?:import|require) +)[~@\w./-]+))|${STRING}`,
  'g',
);
const TARGET = /["']([^"'\n]+)["']|url\(\s*([^"')\s]+)|^(?!url\()(\S+)$/g;
const URL = new RegExp(String.raw`\burl\(\s*["']?([^"')\s]+)|${STRING}`, 'g');
const EXTENSIONS = ['', '.css', '.scss', '.sass', '.less', '.styl'];

/** Something that a stylesheet or markup loads, as it is written. */
export interface Load extends Snippet {
  /** `sheet`: more styles. `code`: a module. `asset`: any other file. `scanned`: files that a tool searches. */
  as: 'sheet' | 'code' | 'asset' | 'scanned';
  /** The language of the stylesheet that it is in. Null in markup. */
  language: string | null;
  /** It may be missing. */
  isOptional?: boolean;
}

export function withoutComments(text: string): string {
  return text.replace(COMMENT, (whole, comment?: string) => (comment ? ' '.repeat(whole.length) : whole));
}

export function loadsInStyles(written: Snippet, language: string): Load[] {
  const sheet = { ...written, text: withoutComments(written.text) };
  const rules = [...sheet.text.matchAll(LOADING_RULE)].flatMap(({ 0: rule, 1: list, index }) => {
    if (list === undefined) return [];
    const end = index + rule.length;
    const as = /^@(?:plugin|config)/.test(rule) ? 'code' : rule.startsWith('@source') ? 'scanned' : 'sheet';
    const isOptional = /^@import\s*\([^)]*\boptional\b/.test(rule);
    return captures(partOf(sheet, end - list.length, end), TARGET).map((target): Load => ({
      ...target,
      as,
      language,
      isOptional,
    }));
  });
  // A bare word in `url()` is a file beside the sheet.
  const urls = captures(sheet, URL).filter((url) => /^~|\//.test(url.text));
  return uniqueBy([...rules, ...urls.map((url): Load => ({ ...url, as: 'asset', language }))], (load) =>
    String(load.offsetOf(0)),
  );
}

/** What a stylesheet, or a style block, loads from packages, and the packages that compile it. */
export function mentionsInStyles(sheet: Snippet, language: string, reading: Reading): Mention[] {
  const text = withoutComments(sheet.text);
  const loads = loadsInStyles(sheet, language).flatMap((target) =>
    mentionsAt(target, 'style', packagesAt(target.text, reading)),
  );

  const unquoted = text.replace(new RegExp(STRING, 'g'), (string) => ' '.repeat(string.length));
  const dialects = DIALECTS.flatMap(([marker, names]) => {
    const index = unquoted.search(marker);
    return index < 0
      ? []
      : names.map((name): Mention => ({ name, by: 'style', offset: sheet.offsetOf(index), isOwn: true }));
  });
  return [...compilersOf(language, 'style', sheet.offsetOf(0), reading), ...dialects, ...loads];
}

function packagesAt(target: string, reading: Reading): (string | null)[] {
  const { packages } = reading;
  if (target.includes('node_modules/')) return packages.alongPath(target);
  const [marker = ''] = /^(?:~|pkg:|npm:)/.exec(target) ?? [];
  const name = packages.named(target.slice(marker.length));
  return name && (marker || !isLocal(target, reading)) ? [name] : [];
}

/** A bare path is first a file beside the sheet, or below a folder above it that the compiler may be told to search. */
function isLocal(target: string, { file, files }: Reading): boolean {
  const path = target.replace(/[?#].*/, '');
  const partial = posix.join(posix.dirname(path), `_${posix.basename(path)}`);
  const candidates = [path, partial, `${path}/index`, `${path}/_index`].flatMap((stem) =>
    EXTENSIONS.map((end) => stem + end),
  );
  for (let folder = posix.dirname(file); ; folder = posix.dirname(folder)) {
    const found = candidates.map((candidate) => posix.join(folder, candidate));
    if (found.some((one) => one !== file && files.has(one))) return true;
    if (folder === '.' || file.endsWith('.css')) return false;
  }
}
