import { sortedBy, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { type NotePassage, inOneLine, notePassagesOf } from './passages.ts';
import { type Declared, isCautious, mentions, offerIn, warnsOfHarm } from './rename-wording.ts';

/** A text in which the maintainers may name what takes a name's place. */
export interface Statement {
  text: string;
  /** Where it stands, for a person. */
  source: string;
  /** The name that a `@deprecated` tag stands on, which its text needn't repeat. */
  symbol: string | null;
  /** The parameters of the form that the tag stands on, as they are written in a call. */
  parameters?: string | undefined;
}

export interface Successor {
  name: string;
  evidence: string;
  /** Why it may only be suggested. */
  doubt?: string | undefined;
}

export interface Advice {
  /** The one name that the statements plainly say it was renamed to. Only this may be edited in. */
  successors: Successor[];
  /** The names that they offer with a condition, a choice or words that apm does not know. */
  doubtful: Successor[];
  /** Quotations that name something in its place, or cast doubt on that, for a person to judge. */
  suggestions: string[];
}

interface Found extends NotePassage {
  source: string;
  /** It is a tag on the name. */
  isAboutIt: boolean;
}

const LONGEST_QUOTATION = 600;
const FARTHEST_CODEMOD = 2000;
const DASH = '_$_';
const CODEMOD =
  /\b(?:npx|bunx|pnpx|(?:pnpm|yarn) dlx) (?=[^\n`"]*(?:codemod|jscodeshift|migrat|upgrade))(?:[^\n`"]|(?<=\\)\n){1,300}/g;
const passages = new WeakMap<Statement, NotePassage[]>();

/** What the statements offer in place of `symbol`, which may have its owner, as in `Box.open`, or be a flag. */
export function adviceOn(
  symbol: string,
  statements: Statement[],
  isSetting: boolean = false,
  declared?: Declared,
): Advice {
  const name = lastName(symbol);
  if (!/^[\w$-]+$/.test(name)) return { successors: [], doubtful: [], suggestions: [] };
  const flag = /^-*/.exec(name)?.[0] ?? '';
  const offers = passagesWith(statements, name, '*`').flatMap((passage) => {
    // A message about a flag often goes on to say where to write it, which does not matter here.
    const text =
      flag && !warnsOfHarm(passage.text) ? passage.text.replace(/(\b(?:by|to|with) \S+\.) .*/, '$1') : passage.text;
    const offer = name.includes('-')
      ? offerIn(asNames(text), asNames(name), false, true)
      : offerIn(text, symbol, passage.isAboutIt, isSetting, declared);
    const names = offer?.names.map((one) => flag + one.replaceAll(DASH, '-')) ?? [];
    return offer
      ? [{ names, evidence: quotationOf(passage), isPlain: offer.isPlain && !passage.above.some(isCautious) }]
      : [];
  });

  const plain = offers.filter(({ isPlain }) => isPlain);
  const [successor, rival] = sortedUnique(plain.flatMap(({ names }) => names));
  const objections = successor === undefined || flag ? [] : objectionsTo(name, successor, statements);
  const isCertain = successor !== undefined && rival === undefined && objections.length === 0;
  const doubtful = offers.filter(({ isPlain }) => !isCertain || !isPlain);
  const doubt = 'The maintainers say more than that it was renamed.';
  return {
    successors: isCertain ? plain.slice(0, 1).map(({ evidence }) => ({ name: successor, evidence })) : [],
    doubtful: doubtful.flatMap(({ names, evidence }) =>
      names
        .filter((one) => !objectionsTo(name, one, statements).some(({ text }) => warnsOfHarm(text)))
        .map((one) => ({ name: one, evidence, doubt })),
    ),
    suggestions: [...new Set([...doubtful.map(({ evidence }) => evidence), ...objections.map(quotationOf)])],
  };
}

export function isWarnedOf(name: string, successor: string, statements: Statement[]): boolean {
  return objectionsTo(name, successor, statements).length > 0;
}

/** A rename that is plain in one place may be warned of in another. */
function objectionsTo(name: string, path: string, statements: Statement[]): Found[] {
  const successor = lastName(path);
  return passagesWith(statements, name, successor).filter(({ text, isAboutIt }) => {
    if (!mentions(asNames(text), asNames(successor))) return false;
    if (isAboutIt || mentions(asNames(text), asNames(name))) return isCautious(text);
    return warnsOfHarm(text) && (text.match(/`[^`]*`/g) ?? []).some((code) => mentions(code, successor));
  });
}

/**
 * Quotations on a name: those that say what takes its place, and then those that write it as code. With a `receiver`,
 * a member of another object does not count.
 */
export function wordsOn(name: string, owners: string[], statements: Statement[], receiver?: string): string[] {
  if (!name) return [];
  const asCode = (text: string): string[] => text.match(/`[^`]*`|\S*[a-z][A-Z(.]\S*|--\S+/g) ?? [];
  const isForeign = (code: string): boolean =>
    receiver !== undefined && code.includes(`.${name}`) && ![receiver, ...owners].some((one) => mentions(code, one));
  const isNamed = (code: string): boolean =>
    name.includes('/') ? code.includes(name) : mentions(asNames(code), asNames(name)) && !isForeign(code);
  // A tag on something else can only mention the name as a replacement, or in passing.
  const relevant = statements.filter(({ symbol }) => symbol === null || lastName(symbol) === name);
  const found = passagesWith(relevant, name).filter(
    ({ text, isAboutIt, source }) => isAboutIt || source.startsWith('its ') || asCode(text).some(isNamed),
  );
  const ranked = sortedBy(
    found,
    ({ text, isAboutIt }) =>
      Number(!isAboutIt && !/\b(?:remov|deprecat|renam|replac|instead|no longer|drop|break)/i.test(text)),
    ({ text }) => Number(!owners.some((owner) => mentions(text, owner))),
  );
  return uniqueBy(ranked, ({ text }) => text).map(quotationOf);
}

/**
 * The command of a codemod that the notes name under a title or in an entry with this name, or else the first of all.
 * It is only ever quoted.
 */
export function codemodFor(name: string, statements: Statement[]): string | undefined {
  const commands = statements.flatMap(({ text, source }) =>
    [...text.matchAll(CODEMOD)].map(({ 0: command, index }) => {
      const above = text.slice(Math.max(0, index - FARTHEST_CODEMOD), index + command.length);
      const topic = above.split(/^(?=#{1,3} |[-*] )/m).at(-1) ?? '';
      return {
        line: `${source} names a codemod, which apm does not run: ${inOneLine(command.replaceAll('\\\n', ' '))}`,
        isNear: mentions(topic.split('\n', 1)[0] ?? '', name),
      };
    }),
  );
  return (commands.find(({ isNear }) => isNear) ?? commands[0])?.line;
}

function passagesWith(statements: Statement[], name: string, ...words: string[]): Found[] {
  const isAboutName = ({ symbol }: Statement): boolean => symbol !== null && lastName(symbol) === name;
  return statements
    .filter((one) => isAboutName(one) || [name.replace(/^-+/, ''), ...words].some((word) => one.text.includes(word)))
    .flatMap((one) => {
      if (!passages.has(one))
        passages.set(one, one.symbol === null ? notePassagesOf(one.text) : [{ text: inOneLine(one.text), above: [] }]);
      return (passages.get(one) ?? []).map((passage) => ({
        ...passage,
        source: one.source,
        isAboutIt: isAboutName(one),
      }));
    });
}

/** Flags and quoted words with dashes, spelled as names. */
function asNames(text: string): string {
  return text.replace(/(?<![\w-])--(?=[a-z])[\w-]+|(?<=^|[`'"])[a-z]\w*(?:-\w+)+(?=$|[`'"])/gi, (word) =>
    word.replace(/^--/, '').split('-').join(DASH),
  );
}

function lastName(symbol: string): string {
  return symbol.slice(symbol.lastIndexOf('.') + 1);
}

/** With the words above it that make it doubtful, since a suggestion without its warning would mislead. */
function quotationOf({ text, above, source }: Found): string {
  const whole = [...above.filter(isCautious), text].join(' … ');
  return `${source}: "${whole.length > LONGEST_QUOTATION ? `${whole.slice(0, LONGEST_QUOTATION)}…` : whole}"`;
}
