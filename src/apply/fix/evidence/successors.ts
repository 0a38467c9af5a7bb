import { plainLine } from '../../../host/plain-text.ts';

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

/** A name as prose writes it: perhaps quoted, qualified or called. */
const NAME = String.raw`[\x60'"<]*[.#]?(?:[\w$]+[.#])*[A-Za-z_$][\w$]*(?:\([^()\n]*\))?[\x60'">]*`;
const NAMES = String.raw`(?:(?:the|either)\s+)?(?:new\s+)?(${NAME}(?:(?:,\s*|,?\s+(?:and|or)\s+)${NAME})*)`;
const QUOTED_LIST = /^[`'"<]/;
const LEADS_TO = String.raw`(?:\b(?:(?:please )?use|renamed?(?: to| as)?|(?:replaced|superseded) (?:by|with)|in favou?r of|is now(?: called| named)?|becomes)\s+|\s*(?:-+>|=>|→)\s*)`;

/** The names that the statements offer in place of `name`. A statement that offers a choice offers none. */
export function successorsOf(name: string, statements: Statement[]): Successor[] {
  return statements.flatMap(({ text, source, symbol }) =>
    entriesOf(text, symbol !== null).flatMap((entry) => {
      const successor = chosenFrom(offeredIn(entry, name, symbol?.split('.').at(-1) === name), name);
      return successor ? [{ name: successor, evidence: `${source}: "${entry.slice(0, 200)}"` }] : [];
    }),
  );
}

/** Each bullet, row or paragraph on one line, without its links and emphasis. */
function entriesOf(text: string, isWhole: boolean): string[] {
  const plain = text
    .replace(/\{@link(?:code)?\s+([^}\s|]+)[^}]*\}/g, '`$1`')
    .replace(/\[([^\]\n]*)\]\([^)\n]*\)|\*\*/g, '$1');
  return (isWhole ? [plain] : plain.split(/\n\s*\n|\n(?=\s*(?:[-*+|]|#+|\d+\.)\s)/)).map((entry) =>
    plainLine(entry)
      .replace(/^\s*(?:[-*+]|#+|\d+\.)\s+/, '')
      .trim(),
  );
}

function offeredIn(entry: string, name: string, isAboutName: boolean): string[] {
  const old = mentionOf(name, entry);
  if (!old && !isAboutName) return [];
  const patterns = [
    ...(old
      ? [
          String.raw`\b(?:renamed?|replaced?|changed?)\s+(?:\w+\s+){0,2}${old}(?:\s+\w+)?\s+(?:to|with|by|as)\s+${NAMES}`,
          String.raw`\buse\s+${NAMES}\s+(?:instead of|in place of|rather than)\s+${old}`,
          // No other quoted name may stand between the two, or the successor could be that one's.
          String.raw`${old}[^\x60]{0,80}?${LEADS_TO}${NAMES}`,
        ]
      : []),
    ...(isAboutName ? [LEADS_TO + NAMES] : []),
  ];
  const [, list = ''] = patterns.map((pattern) => new RegExp(pattern, 'i').exec(entry)).find(Boolean) ?? [];
  const written = list.match(new RegExp(NAME, 'g'))?.filter((word) => !/^(?:and|or)$/.test(word)) ?? [];
  // After a quoted name, plain words are prose again: "use `load`, which is safe".
  const names = QUOTED_LIST.test(list)
    ? written.filter((word) => QUOTED_LIST.test(word))
    : written.slice(0, / or /.test(list) ? undefined : 1);
  return names.flatMap((word) => /[\w$]+(?=\(|[`'">]*$)/.exec(word)?.[0] ?? []);
}

/** A pattern for the way in which the entry writes the name: in full, or as one of a family such as `safe*`. */
function mentionOf(name: string, entry: string): string | null {
  const family = [...entry.matchAll(/`([\w$]{3,})\*`/g)].find(([, start = '']) => name.startsWith(start))?.[1];
  const isWritten = entry.split(/[^\w$]+/).includes(name);
  if (!isWritten && !family) return null;
  const word = (isWritten ? name : `${family}*`).replace(/[$*]/g, '\\$&');
  return String.raw`[\x60'"<]*(?:[\w$]*[.#])*(?<![\w$])${word}(?![\w$.]\w|[\w$])(?:\([^()]*\))?[\x60'">]*`;
}

/** Of several, only one that ends the old name is its own: `load` for `safeLoad`. */
function chosenFrom(offered: string[], name: string): string | undefined {
  const fitting =
    offered.length > 1 ? offered.filter((each) => name.toLowerCase().endsWith(each.toLowerCase())) : offered;
  return fitting.length === 1 && fitting[0] !== name ? fitting[0] : undefined;
}
