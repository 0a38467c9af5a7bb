import { sortedUnique } from '../../../host/collections.ts';
import { literalPattern } from '../../../host/plain-text.ts';
import { isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { nodesIn, textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { fingerprintOf, wordsIn } from './likeness.ts';
import type { PackageCode } from './package-code.ts';
import type { Successor } from './successors.ts';

const HOLDS_OPTIONS = /(?:opt(?:ion)?s|config|cfg|settings|props|params|args)$/i;
const OR = String.raw`(?:\?\?|\|\|)`;
const COMMON_WORDS = /^(?:const|false|return|typeof|undefined|function|string|object|boolean|Array|isArray|length)$/;
const MOST_READERS = 12;
const TOKENS_AROUND = 4;

/** Finds the replacement of an option or a prop in the package's own code. */
export function keysAfter(name: string, versions: BothVersions): Successor[] {
  if (!/^\w+$/.test(name)) return [];
  const only = (names: string[], evidence: (next: string) => string): Successor[] => {
    const [next, rival] = sortedUnique(names.filter((one) => one !== name));
    return next === undefined || rival !== undefined ? [] : [{ name: next, evidence: evidence(next) }];
  };
  const read = readInItsPlace(name, versions);
  const found = only(
    read.length > 0 ? read : readInSamePlaces(name, versions),
    (next) => `the same code now reads ${next} where it read ${name}`,
  );
  return found.length > 0
    ? found
    : only(standIns(name, versions), (next) => `the old version reads ${name} as another name for ${next}`);
}

/** As in `options.next ?? options.old`, `{ old, next = old }` and `options.next = options.old`. */
function standIns(name: string, { before, after }: BothVersions): string[] {
  const end = String.raw`(?=\s*(?:[;,)}\n]|\?\?|\|\|))`;
  const start = String.raw`(?<=[=(,:]\s*|return )(?<owner>[\w$.]+)\??\.`;
  const patterns = [
    String.raw`${start}(?<next>\w+) (?:\?\?|\|\||=|\?\?=) \k<owner>\??\.${name}${end}`,
    String.raw`${start}${name} (?:\?\?|\|\|) \k<owner>\??\.(?<next>\w+)${end}`,
    String.raw`(?<![\w$.])(?<owner>[\w$]+)\.(?<next>\w+) (?:\?\?)?= \k<owner>\.${name}${end}`,
    String.raw`[{,]\s*${name},[^{}]{0,400}?(?<![\w$.])(?<next>\w+) = ${name}${end}`,
  ];
  const foundIn = ({ code }: BothVersions['after']): string[] =>
    patterns
      .flatMap((pattern) => matchesIn(code, name, pattern))
      .flatMap(({ groups }) => (HOLDS_OPTIONS.test(groups?.owner ?? 'options') ? (groups?.next ?? []) : []));
  // If the new version keeps the fallback, it is not a sign of a rename.
  const [was, now] = [foundIn(before), foundIn(after)];
  const isPaired = (next: string): boolean =>
    matchesIn(after.code, next, String.raw`\.\w+ ${OR} [\w$.]+\.${next}\b|\.${next} ${OR} [\w$.]+\.\w`).length > 0;
  return was.filter((next) => !now.includes(next) && !isPaired(next));
}

/** The key that a function reads now, where nothing else in that function has changed. */
function readInItsPlace(name: string, { before, after }: BothVersions): string[] {
  const word = `.${name}`;
  const readers = before.code.inFilesWith(name, false).filter((one) => readsKey(one, name));
  const printsOf = ({ code }: BothVersions['after'], reader: Definition): string[] =>
    code.named(reader.name).map((one) => fingerprintOf(one).join());
  return readers.slice(0, MOST_READERS).flatMap((reader) => {
    const was = fingerprintOf(reader);
    // Many functions share a name such as `get`. One that the other version has too did not change.
    if (printsOf(after, reader).includes(was.join())) return [];
    const unchanged = printsOf(before, reader);
    return after.code.named(reader.name).flatMap((one) => {
      const now = fingerprintOf(one);
      const next = now[was.indexOf(word)] ?? '';
      const isRenamed = was.map((token) => (token === word ? next : token)).join() === now.join();
      const isNew = !was.includes(next) && !unchanged.includes(now.join());
      return isRenamed && isNew && readsKey(one, next.slice(1)) ? next.slice(1) : [];
    });
  });
}

/** Whether it is a function that takes this key from an object. A variable of that name does not count. */
function readsKey(definition: Definition, name: string): boolean {
  const { node: whole } = implementationOf(definition);
  if (!isFunction(whole) || !fingerprintOf(definition).includes(`.${name}`)) return false;
  return nodesIn(definition.file, whole).some(
    ({ node, key, parent }) =>
      keyName(node) === name &&
      (key === 'property' || (key === 'key' && parent?.parent?.node.type === 'ObjectPattern')),
  );
}

/** A word that is new, and that stands between the same tokens as the old key did, in several places. */
function readInSamePlaces(name: string, { before, after }: BothVersions): string[] {
  if (matchesIn(after.code, name, String.raw`\.${name}\b`).length > 0) return [];
  const tokensOf = (text: string): string[] => text.match(/[\w$]+|[^\s;]/g) ?? [];
  // A rename reaches the longer names that hold the word, too.
  const asPattern = (tokens: string[]): string =>
    tokens
      .map((token) => (token.toLowerCase().includes(name.toLowerCase()) ? '[\\w$]+' : literalPattern(token)))
      .join('[\\s;]*');
  const places = matchesIn(before.code, name, String.raw`\.${name}\b`).flatMap(({ index, input }) => {
    const left = tokensOf(input.slice(0, index)).slice(1).slice(-TOKENS_AROUND);
    const right = tokensOf(input.slice(index + name.length + 1)).slice(0, TOKENS_AROUND);
    const isTelling = left.length === TOKENS_AROUND && [...left, ...right].some(isOwnWord);
    return isTelling ? String.raw`${asPattern(left)}\??\.(\w+)[\s;]*${asPattern(right)}` : [];
  });
  const votes = [...new Set(places)].slice(0, MOST_READERS).flatMap((place) => {
    const pattern = new RegExp(place.replace(/^\[/, '(?<![\\w$])['), 'g');
    const [was = [], now = []] = [before, after].map(({ code }) =>
      sortedUnique(
        [...code.texts].flatMap(([path, text]) =>
          path.endsWith('js') ? [...text.matchAll(pattern)].map(([, key = '']) => key) : [],
        ),
      ),
    );
    // A place that several keys share says nothing of any.
    return was.length === 1 && now.length === 1 ? now : [];
  });
  const fresh = votes.filter((next) => matchesIn(before.code, next, String.raw`\b${next}\b`).length === 0);
  return fresh.length < 2 ? [] : fresh;
}

function isOwnWord(token: string): boolean {
  return /^[\w$]{5,}$/.test(token) && !HOLDS_OPTIONS.test(token) && !COMMON_WORDS.test(token);
}

/**
 * Whether a switch gives way to another that was there beside it, with nothing to show that both point the same way, as
 * `keepGoing` and `ordered`.
 */
export function mayBeOpposite(name: string, next: string, old: Definition[], versions: BothVersions): boolean {
  const isSwitch = old.some(({ file, value: { node }, isType }) => isType && /:\s*boolean\b/.test(textOf(file, node)));
  return (
    isSwitch &&
    versions.before.code.named(next).some(({ isType }) => isType) &&
    !wordsIn(name).some((word) => wordsIn(next).includes(word)) &&
    !standIns(name, versions).includes(next)
  );
}

/** Whether the old key is declared to take strings, numbers or booleans, and the new one only other things. */
export function takeOtherValues(old: Definition[], now: Definition[]): boolean {
  const [was = [], is = []] = [old, now].map((all) =>
    all.flatMap(({ file, value: { node } }) =>
      node.type === 'TSPropertySignature' && node.typeAnnotation ? textOf(file, node.typeAnnotation) : [],
    ),
  );
  const plain = was.join().match(/\b(?:string|number|boolean)\b/g) ?? [];
  const words = new Set(is.join().match(/\w+/g));
  return plain.length > 0 && is.length > 0 && ![...plain, 'any', 'unknown'].some((word) => words.has(word));
}

/** Whether the code scales or negates the two keys' values differently. */
export function areConvertedApart(name: string, next: string, { before, after }: BothVersions): boolean {
  const [was, now] = (
    [
      [before, name],
      [after, next],
    ] as const
  ).map(([{ code }, key]) => {
    const scaled = String.raw`(?<![\w$])${key}(?: (?:\?\?|\|\|) [\w.]+)?\)? ?([*/]) ?(\d[\d_.e]*)|(\d[\d_.e]*) ?(\*) ?\(?[\w$.?]*\b${key}\b`;
    return /^\w+$/.test(key)
      ? sortedUnique(matchesIn(code, key, scaled).map((found) => found.slice(1).filter(Boolean).sort().join(''))).join()
      : '';
  });
  const negated = String.raw`\b${next}(?:[:=]| =| \?\?) !(?!!)[\w$.]*\b${name}\b`;
  return was !== now || (/^\w+$/.test(name + next) && matchesIn(before.code, name, negated).length > 0);
}

/** Only the stretches around the word are searched, since a bundle is long. */
function matchesIn(code: PackageCode, word: string, pattern: string): RegExpExecArray[] {
  const [near, wanted] = [new RegExp(String.raw`\b${word}\b`, 'g'), new RegExp(pattern, 'g')];
  return [...code.texts].flatMap(([path, text]) =>
    path.endsWith('ts')
      ? []
      : [...text.matchAll(near)].flatMap(({ index }) => [
          ...text.slice(Math.max(0, index - 120), index + 500).matchAll(wanted),
        ]),
  );
}
