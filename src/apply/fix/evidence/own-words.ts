import { posix } from 'node:path';
import { remembered, sortedUnique } from '../../../host/collections.ts';
import { literalPattern } from '../../../host/plain-text.ts';
import { constantText } from '../../../usage/syntax/tree.ts';
import { nodesIn } from '../syntax/source-file.ts';
import type { Definition } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import type { PackageSurface } from './package-surface.ts';
import { parameterNamesOf, signaturesOf } from './signatures.ts';
import type { Statement, Successor } from './successors.ts';

const POINTS_ON = /\b(?:renamed|replaced|instead|in favou?r of|deprecated\b.*\buse)\b/i;
const RETIRES = /deprecat|remov|renam|replac|favou?r|no longer|\buse\b.*\binstead\b/i;
const RECOMMENDATION = /\b(?:use|in favou?r of|replaced (?:by|with)|renamed to) (?:(?!\. |; |instead of).)*/gi;
const CALL = /(?<= |^)[\w$.]+\([^()]+\)(?:\.[\w$]+\([^()]*\))*/g;
const RENAMES = /renam|replac|deprecat|legacy|moved|obsolete/i;
const MOST_MESSAGES = 4;
const LONGEST_MESSAGE = 400;

const tellingFiles = new WeakMap<PackageSurface, [path: string, text: string][]>();

/** What a package's own files say of a name: the tags and warnings of its old definitions, and either version's messages. */
export function statementsIn(name: string, old: Definition[], { before, after }: BothVersions): Statement[] {
  const word = wordFor(name);
  const own = old.flatMap((definition) => {
    const { file, value, comment } = definition;
    const tag = /@deprecated\b((?:(?!\n\s*@)[^])*)/.exec(comment)?.[1]?.trim();
    const strings = nodesIn(file, value.node).flatMap(({ node }) => constantText(node) ?? []);
    const warnings = strings.filter((text) => retires(text, word));
    const [form] = tag ? signaturesOf([definition], before.code) : [];
    const parameters = form && parameterNamesOf(form);
    return [
      ...(tag
        ? [{ text: tag.replace(/\s*\n\s*/g, ' '), source: 'its @deprecated tag', symbol: name, parameters }]
        : []),
      ...warnings.map((text) => ({ text: withQuotedCalls(text), source: 'its own warning', symbol: null })),
    ];
  });
  const messages = [after, before].flatMap((side) => messagesOn(name, side));
  return [
    ...own,
    ...[...new Set(messages)]
      .slice(0, MOST_MESSAGES)
      .map((text) => ({ text: withQuotedCalls(text), source: "the package's own message", symbol: null })),
  ];
}

function messagesOn(name: string, surface: PackageSurface): string[] {
  const bare = name.replace(/^-+/, '');
  const word = wordFor(bare);
  // Few files have such words, and every finding searches them.
  const telling = remembered(tellingFiles, surface, () =>
    [...surface.code.texts].filter(
      ([path, text]) => !path.endsWith('ts') && /renamed|replaced|instead|favou?r|deprecated/i.test(text),
    ),
  );
  return telling.flatMap(([path, text]) => {
    // The file of a rule has its name in a variable.
    if (isFileOf(name, path)) return messagesIn(text.replace(/\$\{\w*name\}/gi, name), word);
    return text.includes(bare) ? messagesIn(text, word) : [];
  });
}

/** The name by itself, and not as the owner of a member. */
function wordFor(name: string): RegExp {
  return new RegExp(String.raw`(?<![\w$])${literalPattern(name)}(?![\w$-]|[.#][\w$])`);
}

/** Whether a message points away from the word. Others recommend it, or only mention it. */
function retires(message: string, word: RegExp): boolean {
  return POINTS_ON.test(message) && RETIRES.test(message) && word.test(message.replace(RECOMMENDATION, ''));
}

/** A message for a console does not mark its code, as notes do. */
function withQuotedCalls(text: string): string {
  return text.includes('`') ? text : text.replace(CALL, '`$&`');
}

function isFileOf(name: string, path: string): boolean {
  return path.replace(/(?:\/index)?\.\w+$/, '').endsWith(`/${name}`);
}

/** Finds one-line messages that mention the word and point to a replacement. Calls that colour a name are removed. */
function messagesIn(source: string, word: RegExp): string[] {
  // A long message is written as a sum of strings.
  const code = source.replace(/(['"]) ?\+\r?\n\s*\1/g, '');
  const near = [...code.matchAll(new RegExp(word, 'g'))].map(({ index }) => {
    const before = code.slice(Math.max(0, index - LONGEST_MESSAGE), index);
    return (
      before.slice(before.lastIndexOf('\n') + 1) + (code.slice(index, index + LONGEST_MESSAGE).split('\n')[0] ?? '')
    );
  });
  const lines = near.filter((line) => POINTS_ON.test(line) && !/^\s*(?:\*|\/[/*])/.test(line));
  return lines
    .map((line) => line.replace(/\$\{[\w$().]+\((['"])(.*?)\1\)\}/g, '$2'))
    .flatMap((line) =>
      [...line.matchAll(/(['"`])((?:\\.|(?!\1)[^\\])*)\1/g)].map(([, , text = '']) =>
        text.replace(/\\(.)/g, (_, sign) => (sign === 'n' ? ' ' : sign)),
      ),
    )
    .filter((text) => retires(text, word));
}

/** What either version's data gives for a name: a rule's `replacedBy`, or a row in a table of renames. `prefix` is a plugin's. */
export function replacementsOf(name: string, prefix: string, { before, after }: BothVersions): Successor[] {
  const word = name.replace(/^-+/, '');
  const key = new RegExp(String.raw`(?<![\w$/-])['"]?(?:--)?${word.replace(/\W/g, '\\$&')}['"]?(?=:|, ?['"])`, 'g');
  const names = [before, after].flatMap(({ code }) =>
    [...code.texts].flatMap(([path, text]) => {
      if (isFileOf(name, path)) return replacedByIn(text);
      return (text.includes(word) ? [...text.matchAll(key)] : []).flatMap(({ 0: written, index }) => {
        const rest = text.slice(index + written.length, index + 1000);
        const next = /^(?::\s*(?:\[\s*)?|, ?)['"]([@\w$/-]+)['"](?=\s*(?:,?\s*[\]}]|,\s*['"]?[\w$/@-]+['"]?:))/.exec(
          rest,
        )?.[1];
        if (next) return RENAMES.test(`${posix.basename(path)} ${tableAround(text, index)}`) ? next : [];
        return /^:\s*\{/.test(rest)
          ? replacedByIn(rest.split(/\bcreate\b|\}\s*,\s*['"]?[\w-]+['"]?:\s*\{/)[0] ?? '')
          : [];
      });
    }),
  );
  const flag = name.slice(0, -word.length);
  const [next, rival] = sortedUnique(names.map((one) => flag + one.replace(`${prefix}/`, '').replace(/^-+/, '')));
  const isOne = next !== undefined && rival === undefined && next !== name && !next.includes('/');
  return isOne ? [{ name: next, evidence: `the package's own data says that ${next} replaces ${name}` }] : [];
}

/** One name, in a list or alone, or one rule of the same package. */
function replacedByIn(text: string): string[] {
  const plain = /\b(?:replacedBy|renamedTo)['"]?:\s*(?:\[\s*['"]([@\w/-]+)['"],?\s*\]|['"]([@\w/-]+)['"])/.exec(text);
  const list = /\breplacedBy:\s*\[\s*\{[^\]]*\]/.exec(text)?.[0] ?? '';
  const rules = /\bplugin:/.test(list) ? [] : [...list.matchAll(/\bname:\s*['"]([@\w/-]+)/g)];
  return (plain ? [plain] : rules).map((found) => found[1] ?? found[2] ?? '');
}

/** The name of the variable or the key that holds the object or the list around a place. */
function tableAround(text: string, index: number): string {
  const flat = text
    .slice(Math.max(0, index - 5000), index)
    .replace(/\[$/, '')
    .replace(/\[[^[\]]*\]|\{[^{}]*\}/g, '');
  return /([\w$]+)['"]?\s*[:=]\s*(?:new Map\(|Object\.freeze\()?[[{][^[{]*$/.exec(flat)?.[1] ?? '';
}

/** A command that is gone, where the file that it ran has a new command's name. */
export function commandsAfter(name: string, { before, after }: BothVersions): Successor[] {
  const file = before.commands.get(name);
  const [found, rival] = [...after.commands].filter(([next, its]) => its === file && !before.commands.has(next));
  return found && !rival ? [{ name: found[0], evidence: `${found[0]} runs the file that ${name} ran` }] : [];
}

/** The words of a version that differ from a name only in dashes, underscores or case. */
export function spellingsOf(name: string, { code }: PackageSurface): string[] {
  const letters = name.replace(/[^a-z\d]/gi, '');
  if (letters.length < 5) return [];
  const pattern = new RegExp(String.raw`(?<![\w$])${[...letters].join('[-_]?')}(?![\w$-])`, 'gi');
  return sortedUnique([...code.texts.values()].flatMap((text) => text.match(pattern) ?? []));
}

/** The one new spelling of a setting or a flag. */
export function respellingsOf(name: string, { before, after }: BothVersions): Successor[] {
  if (/^--.*[A-Z]/.test(name)) return [];
  const isFlag = name.startsWith('--');
  const spelled = (word: string): string =>
    isFlag ? `--${word.replace(/(?<=[a-z\d])[A-Z]/g, '-$&').toLowerCase()}` : word;
  const wordsIn = (side: PackageSurface): string[] =>
    sortedUnique(
      spellingsOf(name, side)
        .filter((word) => /^[a-z]/.test(word) && word !== name.replace(/^-+/, ''))
        .map(spelled),
    );
  const old = wordsIn(before);
  // A comment or a file's name may spell it in any way.
  const isKey = (word: string): boolean => {
    const pattern = new RegExp(String.raw`[\w$)\]]\??\.${word}\b|(['"])${word}\1|[{,;\n]\s*${word}\??\s*[:,=}]`);
    return [...after.code.texts].some(
      ([path, text]) => (isFileOf(word, path) && word.includes('-')) || pattern.test(text),
    );
  };
  const fresh = wordsIn(after).filter((word) => word !== name && (isFlag || (!old.includes(word) && isKey(word))));
  return fresh.length === 1 ? fresh.map((word) => ({ name: word, evidence: `the new version spells it ${word}` })) : [];
}
