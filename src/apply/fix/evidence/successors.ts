import { sortedUnique } from '../../../host/collections.ts';
import { type Passage, inOneLine, passagesOf } from './passages.ts';
import { isCautious, mentions, offerIn, warnsOfHarm } from './rename-wording.ts';

/** A text in which the maintainers may name what takes a name's place. */
export interface Statement {
  text: string;
  /** Where it stands, for a person. */
  source: string;
  /** The name that a `@deprecated` tag stands on, which its text needn't repeat. */
  symbol: string | null;
}

export interface Successor {
  name: string;
  evidence: string;
}

export interface Advice {
  /** The one name that the statements plainly say it was renamed to. Only this may be edited in. */
  successors: Successor[];
  /** Quotations that name something in its place, or cast doubt on that, for a person to judge. */
  suggestions: string[];
}

interface Found extends Passage {
  source: string;
  /** It is a tag on the name. */
  isAboutIt: boolean;
}

const LONGEST_QUOTATION = 600;

/** What the statements offer in place of `symbol`, which may have its owner, as in `Box.open`. */
export function adviceOn(symbol: string, statements: Statement[]): Advice {
  const name = lastName(symbol);
  if (!/^[\w$]+$/.test(name)) return { successors: [], suggestions: [] };
  const isAboutName = ({ symbol: subject }: Statement): boolean => subject !== null && lastName(subject) === name;
  const passagesWith = (...words: string[]): Found[] =>
    statements
      .filter((statement) => isAboutName(statement) || words.some((word) => statement.text.includes(word)))
      .flatMap((statement) =>
        (statement.symbol === null ? passagesOf(statement.text) : [{ text: inOneLine(statement.text), above: [] }]).map(
          (passage) => ({
            ...passage,
            source: statement.source,
            isAboutIt: isAboutName(statement),
          }),
        ),
      );
  const offers = passagesWith(name, '*`').flatMap((passage) => {
    const offer = offerIn(passage.text, symbol, passage.isAboutIt);
    return offer
      ? [{ ...offer, evidence: quotationOf(passage), isPlain: offer.isPlain && !passage.above.some(isCautious) }]
      : [];
  });

  const plain = offers.filter(({ isPlain }) => isPlain);
  const [successor, rival] = sortedUnique(plain.flatMap(({ names }) => names));
  // A rename that is plain in one place may be warned of in another.
  const objections = passagesWith(successor ?? name).filter(({ text, isAboutIt }) => {
    if (successor === undefined || !mentions(text, successor)) return false;
    if (isAboutIt || mentions(text, name)) return isCautious(text);
    return warnsOfHarm(text) && (text.match(/`[^`]*`/g) ?? []).some((code) => mentions(code, successor));
  });
  const isCertain = successor !== undefined && rival === undefined && objections.length === 0;
  const doubtful = offers.filter(({ isPlain }) => !isCertain || !isPlain).map(({ evidence }) => evidence);
  return {
    successors: isCertain ? plain.slice(0, 1).map(({ evidence }) => ({ name: successor, evidence })) : [],
    suggestions: [...new Set([...doubtful, ...objections.map(quotationOf)])],
  };
}

function lastName(symbol: string): string {
  return symbol.slice(symbol.lastIndexOf('.') + 1);
}

/** With the words above it that make it doubtful, since a suggestion without its warning would mislead. */
function quotationOf({ text, above, source }: Found): string {
  const whole = [...above.filter(isCautious), text].join(' … ');
  return `${source}: "${whole.length > LONGEST_QUOTATION ? `${whole.slice(0, LONGEST_QUOTATION)}…` : whole}"`;
}
