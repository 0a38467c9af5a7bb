import { literalPattern } from '../../../host/plain-text.ts';

// Warnings can be worded in countless ways, so a rename only counts as plain if every other word around it is known to
// be harmless.

/** What a passage says takes a name's place. */
export interface OfferedName {
  names: string[];
  /** It states a rename to one name, and nothing else that matters. */
  isPlain: boolean;
}

/** How the old version declares a name. A tag on it may write the successor in the same way. */
export interface Declared {
  owners: string[];
  /** The parameters of each form, as they are written in a call. */
  forms: string[];
  packageName?: string | undefined;
}

/** Docs call a whole module by one letter, as in `R.map` and `_.map`. */
const WHOLE_MODULE = /^[A-Z_]$/;

const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`;
const wordsLike = (...patterns: string[]): RegExp => new RegExp(String.raw`(?<!\w)${anyOf(...patterns)}(?!\w)`, 'gi');

const [OPEN, CLOSE] = [String.raw`[\x60'"<]{0,2}`, String.raw`(?: ?/)?[\x60'">]{0,2}`];
const ARGUMENTS = String.raw`(?:\([^()]*\))?`;
/** A name as prose writes it: perhaps quoted, qualified or called. An address is none. */
const NAME = String.raw`${OPEN}(?!\w*://)[.#]?(?:[\w$]+[.#])*[A-Za-z_$][\w$]*${ARGUMENTS}${CLOSE}`;
const QUOTED = String.raw`\x60[\w$.#<>/ ]+${ARGUMENTS}\x60`;
const NAMES = String.raw`(?:(?:the|either) )?(?:new )?(?<names>${QUOTED}(?:(?:, |,? (?:and|or) )${QUOTED})+(?! to \x60)|${NAME})`;
const CODE_LIKE = String.raw`[\x60'"<]|[\w$]+(?:[(_A-Z]|\.\w)`;
const LEADS_TO = anyOf(
  String.raw`\b(?:use|renamed?(?: it)? (?:to|as)|(?:replaced|superseded) (?:by|with)|replace it with|in favou?r of) `,
  String.raw`\bnow (?:called|named) `,
  // An adjective can follow these too, so the next word must look like code.
  String.raw`\b(?:is now|becomes|became|(?:is|was|been) renamed) (?=${CODE_LIKE})`,
  '(?:-{1,2}>|=>|→) ?',
);

const VERSION = String.raw`v?\d+(?:\.(?:\d+|x))*(?:-[a-z]+[.\d]*)?`;
const SAME = '(?:behaviou?r|signature|arguments|parameters|semantics|functionality|api)';
/** A reason that is about the name itself says nothing of behaviour, whatever its words. */
const ABOUT_THE_NAME =
  /(?:\(|,? (?:because|since|as) )the (?:old|previous|former) (?:\w+ )?names? (?:is|are|was|were) (?:(?!\b(?:and|but|now|so|while)\b)[^.,;:()])*\)?/gi;
const HARMLESS = wordsLike(
  // Other renames.
  `${QUOTED} (?:(?:is|was|has been) )?${LEADS_TO}${QUOTED}`,
  `${QUOTED} to ${QUOTED}`,
  // Labels, dates and references.
  String.raw`^\W*(?:feat|fix|refactor|chore)(?:\([\w-]+\))?!?(?=:)`,
  String.raw`breaking(?: changes?)?|(?:thanks(?: to)?|by) @[\w-]+|\(@[\w-]+\)|#\d+|\x60?(?=[a-f]*\d)[\da-f]{7,40}\x60?`,
  String.raw`(?:see |in |codemod available at )?https?://\S+`,
  String.raw`(?:since|as of|(?<=(?:removed|deprecated|dropped|renamed) )in) (?:[\w@/.-]+ )?${VERSION}`,
  'in (?:a|the) (?:next|future) (?:major(?: version| release)?|version|release)(?: of [\\w-]+)?',
  String.raw`^\W*[a-z]{3,}\d{3,}(?= \|)|(?<=removed )in \x60?[\w@/.-]+@${VERSION}\x60?`,
  // That the old name is gone.
  'you are (?:accessing|using|calling)',
  'no longer (?:exists|exported|available|supported)|from the (?:public )?api|you should|long[- ]deprecated',
  // Why the name changed.
  `for (?:consistency|clarity|symmetry)(?: with (?:${QUOTED}|the rest of the api))?|to avoid confusion(?: with ${QUOTED})?`,
  `to (?:match|(?:be consistent|align) with) (?:${QUOTED}|the (?:spec|standard))|to fix a typo|has a typo`,
  'to (?:better )?(?:reflect|describe) (?:what it does|its purpose)',
  // That it does the same.
  `(?:with|has|takes|keeps) the same ${SAME}(?: and ${SAME})?|(?:same|identical) ${SAME}|(?:a )?drop-in replacement`,
  `${SAME}(?: and ${SAME})? (?:is|are|stays?|remains?) (?:unchanged|identical|the same)|nothing else (?:has )?changed`,
  `(?:with )?no (?:other|functional|behaviou?r(?:al)?) changes?|no change in ${SAME}`,
  '(?:works|behaves|does) (?:exactly )?(?:the same(?: way| thing)?|identically|as before)',
  'which (?:is|are) (?:all )?(?:now )?(?:safe|faster)(?: by default)?',
  'remove it from your config(?:uration)?',
  'update (?:all )?(?:your )?(?:imports|calls|call sites|code)(?: accordingly)?',
  VERSION,
);
const FILLER = wordsLike(
  'the|an?|this|it|its|which|we|and|also|please|just|simply|now|instead|is|are|was|were|has|have|been|will|be',
  'deprecated?|removed?|renamed?|drop(?:ped)?|gone|obsolete|old|name|alias',
  '(?:function|method|export|type|helper|hook|component|constant)s?|class|interface|property',
);
const SETTING = wordsLike(
  '(?:config(?:uration)?|cli|option|flag|rule|prop|command|key|setting)s?|unknown|invalid|error',
);
const PUNCTUATION = /^[\s.,:;!()[\]|*_—–💥-]*$/u;
/** With a subject, "use" describes something, and is no instruction. */
const DESCRIBES_USE = /\b(?!please|instead|should|just|simply|deprecated|removed)[a-z]{2,} use /i;

/** A warning, a condition or an opt-out, in words that stand apart from the rename. */
const CAUTION = wordsLike(
  String.raw`not|\w+n['’]t|never|avoid|without|if(?! you(?: are|['’]re)? (?:upgrad|migrat|com))|unless|when(?! (?:upgrad|migrat))`,
  String.raw`only|except|opt(?:ing)?[- ]?(?:out|in)|(?:skip|disabl|bypass|revert|restor|ignor|workaround|alternativ|propos)\w*`,
  String.raw`(?:turn|switch)\w* off|to (?:keep|get)|for (?:trusted|testing|tests|debugging)|unlike|differ\w*|wrong|mistakes?`,
);
const DANGER = wordsLike(
  String.raw`(?:do not|don['’]t|never) (?:use|call|replace|switch)|not (?:an? |the )?(?:drop-in|replacement|substitute|same|equivalent)`,
  String.raw`warning|caution|beware|careful|(?:danger|destr[uo]|irreversib|permanent|risk)\w*|unsafe|insecure|data loss|deletes|erases|wipes`,
);

export function isCautious(text: string): boolean {
  return warnsOfHarm(text) || withoutCode(text).replace(ABOUT_THE_NAME, '').search(CAUTION) >= 0;
}

export function warnsOfHarm(text: string): boolean {
  return withoutCode(text).search(DANGER) >= 0;
}

export function mentions(text: string, name: string): boolean {
  return text.split(/[^\w$]+/).includes(name);
}

/**
 * The replacement that a passage offers for `symbol`, which may include its owner, as in `Box.open`. With `isAboutIt`,
 * the passage need not name it. A replacement that the text calls a setting only counts with `isSetting`.
 */
export function offerIn(
  passage: string,
  symbol: string,
  isAboutIt: boolean,
  isSetting: boolean = false,
  { owners, forms, packageName }: Declared = { owners: [], forms: [] },
): OfferedName | null {
  // The patterns are case-sensitive, because names can differ by case alone. So only these verbs are lowercased.
  const text = passage.replace(/\b(?:Use|Renamed?|Replaced?|Changed?|Superseded|Instead)(?= )/g, (verb) =>
    verb.toLowerCase(),
  );
  const { name, owner } = partsOf(symbol);
  const family = [...text.matchAll(/`([\w$]{3,})\*`/g)].find(([, start = '']) => name.startsWith(start))?.[1];
  const isNamed = mentions(text, name);
  if (!isNamed && !family && !isAboutIt) return null;
  const word = literalPattern(isNamed || !family ? name : `${family}*`);
  const old = String.raw`${OPEN}(?:[\w$]*[.#])*(?<![\w$])${word}(?![\w$]|\.\w)${ARGUMENTS}${CLOSE}`;
  const match = statementsAbout(
    `(?<old>${old})${isSetting ? '(?: (?:option|flag|rule|prop|command|key|setting))?' : ''}`,
    isAboutIt,
  )
    .map((pattern) => pattern.exec(text))
    .find(Boolean);
  if (!match?.groups) return null;

  const { names: list = '', old: written = '', between = '' } = match.groups;
  const offered = (list.match(new RegExp(`${QUOTED}|(?!(?:and|or) )(?<![\\w$])${NAME}`, 'g')) ?? []).map(partsOf);
  // If a family such as `safe*` has several successors, pick the one that matches the rest of the name: `load` for
  // `safeLoad`.
  const fitting = offered.filter((each) => isNamed || !family || sameWord(family + each.name, name));
  const [successor] = fitting;
  if (!successor || fitting.every((each) => each.name === name)) return null;

  const before = partsOf(written);
  // `request.route.url` is one level further down in the `request` of `request.path`.
  const isDeeper = (each: typeof before): boolean =>
    each.root !== '' && each.root === before.owner && before.root === '';
  const rest = [text.slice(0, match.index), between, text.slice(match.index + match[0].length)].join(' ').trim();
  const takesTheSame =
    /^(?:\.\.\.|…)?$/.test(successor.arguments) ||
    successor.arguments === before.arguments ||
    (isAboutIt && forms.some((form) => form.replace(/\s/g, '') === successor.arguments));
  const hasSameOwner =
    successor.owner === '' ||
    isDeeper(successor) ||
    sameWord(successor.owner, before.owner || owner) ||
    (isAboutIt && successor.root === '' && owners.includes(successor.owner.replace(WHOLE_MODULE, 'exports')));
  const isPlain =
    fitting.length === 1 &&
    takesTheSame &&
    hasSameOwner &&
    !DESCRIBES_USE.test(text) &&
    !areOtherClasses(before.owner, owner) &&
    PUNCTUATION.test(
      rest
        .replace(packageName ? fromMainEntry(packageName) : /$^/, '')
        .replace(ABOUT_THE_NAME, '')
        .replace(HARMLESS, '')
        .replace(new RegExp(old, 'g'), '')
        .replace(FILLER, '')
        .replace(isSetting ? SETTING : /$^/, ''),
    );
  // In other prose, a bare word after "use" is seldom a name.
  const looksLikeCode = new RegExp(CODE_LIKE).test(list);
  const names = fitting.map((each) => (isDeeper(each) ? `${each.owner}.${each.name}` : each.name));
  return isPlain || looksLikeCode ? { names, isPlain } : null;
}

function fromMainEntry(packageName: string): RegExp {
  return new RegExp(String.raw`\bfrom [\x60'"]${literalPattern(packageName)}[\x60'"]`);
}

function statementsAbout(old: string, isAboutIt: boolean): RegExp[] {
  return [
    String.raw`\b(?:renamed?|replaced?|changed?) (?:from )?(?<between>(?:\w+ ){0,3}?(?:${QUOTED} to ${QUOTED}(?:,|,? and) )*)${old}(?: (?:function|method|export|type|class))? (?:to|with|by|as) ${NAMES}`,
    String.raw`\buse ${NAMES} (?:instead of|in place of|rather than) ${old}`,
    String.raw`\binstead of ${old},? use ${NAMES}`,
    String.raw`${NAMES} (?:replaces|is the new name (?:of|for)) ${old}`,
    // No other quoted name may stand between the two, or the successor could be that one's.
    String.raw`${old}(?<between>[^\x60]{0,200}?)${LEADS_TO}${NAMES}`,
    ...(isAboutIt ? [LEADS_TO + NAMES] : []),
  ].map((pattern) => new RegExp(pattern));
}

function partsOf(written: string): { root: string; owner: string; name: string; arguments: string } {
  const [path = '', given = ''] = written.replace(/[`'"<>/\s)]/g, '').split('(');
  const [name = '', owner = '', ...outer] = path
    .split(/[.#]/)
    .filter((part) => part !== 'prototype')
    .toReversed();
  return { root: outer.toReversed().join('.'), owner, name, arguments: given };
}

/** Notes call an instance what they like, so only the names of classes can be told apart. */
function areOtherClasses(left: string, right: string): boolean {
  return /^[A-Z]/.test(left) && /^[A-Z]/.test(right) && !sameWord(left, right);
}

function sameWord(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

function withoutCode(text: string): string {
  return text.replace(/`[^`]*`/g, '`');
}
