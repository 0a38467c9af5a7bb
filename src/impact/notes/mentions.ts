import { CHANGE, blank, claimsIn, defaultIn, hasTitle } from './claims.ts';

/** A name that a release note mentions, such as `Modal.info`. */
export interface Mention {
  parts: string[];
  /** It is written as code, so it is not just an English word. */
  isCode: boolean;
  /** It only says where the change is, as in "groups in `req.params`". */
  isPlace: boolean;
  /** It is what its sentence says has changed, and not something that the change involves. */
  isSubject: boolean;
  /** It is written as a call. */
  isCall: boolean;
  /** Where it is written as a call with arguments, how many. */
  argumentCount?: number;
  /** The change only touches the calls that pass this, as in `redirect('back')`. */
  literal?: string;
  /** The change is to what it is passed. */
  isAboutArguments: boolean;
  /** The change only touches code that has one of these, as in "the `deep` option of `copy`". */
  qualifiers: string[];
  /** It comes up in a sentence about these names, as `key` does in "`get` now takes only a `key`". */
  topics: string[];
  /** Set where all that is said of it is that it is gone, or has another name. */
  fate?: 'removed' | 'renamed';
}

/** A chain of names in a sentence, with the text on both sides. */
interface Chain {
  parts: string[];
  isCode: boolean;
  before: string;
  after: string;
}

const CHAIN = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\(\))?[.#][\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const CODE_SPAN = /(`+)[^]*?\1/g;
/** Written as code, and yet no names: a media type, a path, a word with dashes, a quoted message, and a command. */
const NO_NAMES =
  /\b(?:application|text|image|multipart)\/[\w.+-]+|(?<=`['"]?)(?:@?[\w.-]+\/[\w./*-]+|[a-z]\w*(?:-\w+)+)(?=['"]?`)|(?<=`)(?:(['"])[^`'"]* [^`'"]*\1|(?:np[mx]|pnpm|yarn|import) [^`]*)(?=`)/g;
const VERB_AFTER = /^(?:\([^()]*\))?`? (?:\w+ ){0,2}(?:is|are|was|were|has|have|will|must|now|no longer)\b/;
const VERB_BEFORE = /\b(?:remov|drop|renam|chang)\w* (?:\w+ ){0,2}[`.]*$/i;
const GONE_AFTER =
  /^(?:\(\))?`? (?:(?:method |function |property )?(?:is|was|has been) (?:removed|dropped|renamed)(?: to\b|\W*$|[,.;])|(?:->|=>|→) )/;
const GONE_BEFORE = /^\W*(?:remove[sd]?|drop(?:s|ped)?|renamed?) (?:the |deprecated )*[`.]*$/i;
const END_OF_NAME = /^(?:\(\))?`?(?: (?:method|function|component))?\W*$/;
/** No more words than this stand between the names of a list. */
const MOST_WORDS_IN_LIST = 2;
/** What follows is the only part of the subject that has changed. */
const LOSES =
  /^(?:\(\))?`? (?:class |type |object )?(?:with no|(?:to )?no longer (?:ha(?:s|ve)|expos|export|provid|includ)\w*) (?:an? |the )?`/;
const PLAIN_ARGUMENTS = /(?<=[\w$])\(([^(){}`]+)\)/g;
/** The first string among a call's arguments. */
const LITERAL = /^\([^(){}`'"]*(['"])((?:(?!\1)[^`])+)\1/;
const PLACE = /\b(?:[Ii]n|of|from|on|like|(?<!(?:support|default|value) )for) (?:the |an? )?[`.]*$/;
const LISTED = /`[^`]*`(?:,|,? (?:and|or|&)) (?=`[^`]*$)/;
const ARGUMENTS = /\bno longer (?:accepts?|takes?|supports?) [^.;]*\b(?:argument|option|parameter|callback)s?\b/;
/** Such a change touches the code that leaves an option out. */
const OMISSION = /\b(?:requir\w+|must|needs?|defaults?|without|unless)\b/i;
const IF_PASSED = /\b(?:if|when) (?:you (?:are )?)?pass(?:ing)?\b/i;

const CLASS_NAME = /^[A-Z][a-z]+(?:[A-Z][a-z]*)*$/;

/** As in "**parse:** …". */
const SCOPE = /^[\s*_`-]*([\w$.()-]+)[`*_]*:/;

const LONGEST_LEAD_IN = 12;
const LONGEST_CLAIM = 2000;

/** `heading` is the nearest title above the note. */
export function mentionsIn(note: string, heading: string | null = null): Mention[] {
  const [first = [], ...rest] = claimsIn(note).map((claim, index) =>
    mentionsInClaim(claim.slice(0, LONGEST_CLAIM), index === 0),
  );
  const [title, body] = hasTitle(note) ? [first, rest.flat()] : [[], [...first, ...rest.flat()]];
  const subjects = [...title, ...mentionsInClaim(heading ?? '', true)];
  const isInTitle = ({ parts }: Mention): boolean =>
    subjects.some((one) => one.isCode && one.isSubject && one.parts.at(-1) === parts.at(-1));
  // A title says what has changed, and the text below it says more exactly which uses.
  const mentions = [
    ...title.filter((one) => !body.some(({ isCode, parts }) => isCode && String(parts) === String(one.parts))),
    ...body.map((one) => (isInTitle(one) ? { ...one, isSubject: true, isPlace: false, topics: [] } : one)),
  ];
  // An author who marks code as code means the other lower-case words as English.
  return note.includes('`')
    ? mentions.filter(({ isCode, parts }) => isCode || /^\p{Lu}/u.test(parts[0] ?? ''))
    : mentions;
}

/**
 * The names in a note about a new default of the package as a whole, which touches those who name none of them.
 * Null for any other note, such as one on the default of a single function.
 */
export function namesOfNewDefault(note: string, packageName: string): string[] | null {
  const scope = SCOPE.exec(note.replace(/^\W*(?:breaking|major)[^:]{0,10}:/i, ''))?.[1];
  if (scope !== undefined && scope.toLowerCase() !== packageName) return null;
  const claims = claimsIn(note);
  // The defaults of what replaces a name only concern those who used that name.
  if (/\b(?:remove|drop|rename)/i.test(claims[0] ?? '')) return null;
  // And those that a note on one member goes on to tell of only concern its users.
  const [opening] = mentionsInClaim(claims[0]?.slice(0, LONGEST_CLAIM) ?? '', true).filter(({ isCode }) => isCode);
  if (opening && opening.parts.length > 1 && opening.parts[0]?.toLowerCase() !== packageName) return null;
  for (const claim of claims) {
    const kind = defaultIn(claim.slice(0, LONGEST_CLAIM));
    const named = kind ? mentionsInClaim(claim.slice(0, LONGEST_CLAIM), true).filter(({ isCode }) => isCode) : [];
    const isOfWhole = ({ parts: [owner, member], isCall, isPlace }: Mention): boolean =>
      owner?.toLowerCase() === packageName
        ? !member || kind === 'switched'
        : !member && !isCall && !isPlace && !CLASS_NAME.test(owner ?? '');
    if (!kind || !named.every(isOfWhole)) continue;
    const names = named.flatMap(({ parts }) => parts.slice(-1));
    return names.filter((name) => name.toLowerCase() !== packageName && !/^(?:true|false|null|undefined)$/.test(name));
  }
  return null;
}

/** Whether a mention is of an export or of the same members of it: `Modal.info` is not `Modal.confirm`. */
export function mentionsPath({ parts, isSubject, isCall }: Mention, path: string[], isCalled: () => boolean): boolean {
  const start = parts.indexOf(path[0] ?? '');
  const named = parts.slice(start);
  if (!isSubject || start < 0 || !path.every((name, index) => (named[index] ?? name) === name)) return false;
  // A note that writes a call is about that function, and not about its members.
  return named.length > path.length ? !isCalled() : named.length === path.length || !isCall;
}

/** Whether a mention is of a member or an option, alone or after a name that its owner goes by. */
export function mentionsMember({ parts, isCode, isPlace }: Mention, name: string, owners: string[]): boolean {
  if (!isCode || isPlace || parts.at(-1) !== name) return false;
  const owner = parts.at(-2)?.toLowerCase();
  return owner === undefined || owners.some((known) => known.toLowerCase() === owner);
}

/**
 * Whether a note names a flag, a subcommand or a piece of markup. Except for a long flag, it must be written as code or
 * after its command, or it could be prose.
 */
export function mentionsWord(note: string, word: string, bins: string[]): boolean {
  const forms = word.startsWith('--') ? [word] : [`\`${word}\``, ...bins.map((bin) => `${bin} ${word}`)];
  const isWhole = (claim: string, form: string): boolean =>
    claim
      .split(form)
      .some((rest, index, all) => index > 0 && !/^[\w-]/.test(rest) && !/[\w-]$/.test(all[index - 1] ?? ''));
  return note.includes(word) && claimsIn(note).some((claim) => forms.some((form) => isWhole(claim, form)));
}

function mentionsInClaim(claim: string, isFirst: boolean): Mention[] {
  // In "`send(status)`, where `status` is a number", the second `status` is no member.
  const parameters = [...claim.matchAll(PLAIN_ARGUMENTS)].flatMap(([, list = '']) => list.split(/, */));
  const chains = chainsIn(claim).filter(
    ({ parts, after }) => after.startsWith('(') || !parameters.includes(parts.join('.')),
  );
  const code = chains.filter(({ isCode }) => isCode);
  const options = code.filter(isOption);
  const isOfOmission = OMISSION.test(claim) && !IF_PASSED.test(claim);
  const topics = topicsOf(code, isOfOmission);
  return chains.map((chain): Mention => {
    const { parts, isCode, before, after } = chain;
    const list = /^\(([^(){}`]+)\)/.exec(after)?.[1];
    const literal = LITERAL.exec(after)?.[2];
    const lead = beforeList(before);
    const isPlace = PLACE.test(lead);
    const earlier = isPlace ? code.filter((other) => other.before.length < lead.length - 1) : [];
    const lost = LOSES.test(after) ? code.filter((other) => other.before.length > before.length) : [];
    const narrowing = options.includes(chain) || isOfOmission ? [] : [...options, ...earlier, ...lost];
    return {
      parts,
      isCode,
      isPlace,
      isSubject: isSubjectAfter(before, isFirst) && (isCode || !isEnglish(chain)),
      isCall: after.startsWith('('),
      literal,
      argumentCount: literal || list === undefined || /\[|\.\.\.|…/.test(list) ? undefined : list.split(',').length,
      isAboutArguments: ARGUMENTS.test(after),
      qualifiers: literal ? [] : narrowing.flatMap((other) => other.parts.slice(-1)),
      topics: topics.get(chain) ?? [],
      fate: fateOf(lead, after),
    };
  });
}

function fateOf(before: string, after: string): Mention['fate'] {
  const said = GONE_BEFORE.test(before) ? END_OF_NAME.test(after) && before : GONE_AFTER.exec(after)?.[0];
  return said ? (/remov|drop/i.test(said) ? 'removed' : 'renamed') : undefined;
}

/**
 * For each name that only comes up further on in a sentence, the names before it. Where the change touches code that
 * leaves something out, only those of functions and classes count.
 */
function topicsOf(code: Chain[], isOfOmission: boolean): Map<Chain, string[]> {
  const isTopic = ({ parts, after }: Chain): boolean =>
    parts.length > 1 || after.startsWith('(') || (isOfOmission ? /^[A-Z][a-z]/ : /[A-Z][a-z]/).test(parts[0] ?? '');
  const topics = new Map<Chain, string[]>();
  for (const [index, chain] of code.entries()) {
    const last = code[index - 1];
    if (!last || VERB_AFTER.test(chain.after) || VERB_BEFORE.test(chain.before)) continue;
    const between = chain.before.slice(last.before.length).replace(/^[^ ]*|\([^()]*\)/g, '');
    const isListed = (between.match(/\p{L}+/gu)?.length ?? 0) <= MOST_WORDS_IN_LIST && !CHANGE.test(between);
    const earlier = code.slice(0, index).flatMap((one) => (isTopic(one) ? one.parts.slice(-1) : []));
    topics.set(chain, isListed ? (topics.get(last) ?? []) : earlier);
  }
  return topics;
}

function chainsIn(claim: string): Chain[] {
  const spans = [...claim.matchAll(CODE_SPAN)].map(({ 0: span, index }) => [index, index + span.length] as const);
  return [...claim.replace(PLAIN_ARGUMENTS, blank).replace(NO_NAMES, blank).matchAll(CHAIN)].map(
    ({ 0: chain, index }) => {
      const [before, after] = [claim.slice(0, index), claim.slice(index + chain.length)];
      const isMarked =
        spans.some(([from, to]) => from < index && index < to) || before.endsWith('.') || after.startsWith('(');
      return {
        parts: chain.split(/(?:\(\))?[.#]/).filter((part) => part !== 'prototype'),
        isCode: isMarked || /[a-z][A-Z]|[_.#]/.test(chain),
        before,
        after,
      };
    },
  );
}

/** As in "a Command property" and "the compile-time check". */
function isEnglish({ before, after }: Chain): boolean {
  return /(?:\ban? |\bfor |\w-)$/.test(before) || /^-\w/.test(after);
}

function isOption({ before, after }: Chain): boolean {
  return (
    !after.startsWith('(') &&
    (/\b(?:option|[Pp]assing) `$/.test(before) ||
      /^(?:`(?:(?:,|,? and|,? or) `[^`]*`)* (?:option|prop|field|parameter)s?\b|=\w)/.test(after))
  );
}

/** The text before a list such as "`a`, `b` and `c`", which applies to each item. */
function beforeList(before: string): string {
  const shorter = before.replace(LISTED, '');
  return shorter === before ? before : beforeList(shorter);
}

/**
 * Whether a name is what has changed. In "`a` no longer takes `b`" only `a` is, and in "Removed `a` and `b`" both are.
 */
function isSubjectAfter(before: string, isFirstClaim: boolean): boolean {
  const verb = CHANGE.exec(before);
  if (!verb) return true;
  const lead = before.slice(0, verb.index);
  return !lead.includes('`') && (isFirstClaim || lead.trim().length < LONGEST_LEAD_IN);
}
