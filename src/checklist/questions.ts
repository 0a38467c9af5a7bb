import { type Passage, passagesOf } from '../evidence/breaking.ts';
import { isMajor } from '../evidence/crossing.ts';
import type { EvidenceRecord } from '../evidence/evidence.schema.ts';
import { breakingPassages } from '../evidence/evidence.ts';
import { recordOf } from '../evidence/record.ts';
import { gistOf } from '../evidence/text/wording.ts';
import { groupBy, sortedBy, uniqueBy } from '../host/collections.ts';
import { literalPattern } from '../host/plain-text.ts';
import type { Finding } from '../impact/findings.schema.ts';
import { MAX_ACTIONS } from './answer.schema.ts';
import { excerptsOf } from './excerpts.ts';
import type { SelectorQuestion } from './selectors/selector.ts';

/** A question, and the finding that it is for, which the selector never sees. */
export interface Inquiry {
  question: SelectorQuestion;
  finding: Finding | null;
}

/** The most passages in one question. */
const MAX_PASSAGES = 12;
const SHORTEST_STEM = 3;

/** The question about a finding that has lines in the project. It has no passages if the notes never mention it. */
export function aboutFinding(finding: Finding, records: EvidenceRecord[]): Inquiry {
  const name = finding.symbol?.split('.').at(-1) ?? '';
  const noted = passagesOfNote(finding, records);
  // For a lead or a deprecation, its own note is enough. A proven break may be mentioned in several entries.
  const isSought =
    (finding.level === 'breaking' || noted.length === 0) && /^[\w$]{2,}$/.test(name) && name !== 'default';
  const mentions = isSought ? passagesNaming(name, finding, records) : [];
  const passages = uniqueBy([...noted, ...mentions], ({ text }) => gistOf(text)).slice(0, MAX_PASSAGES);
  const symbol = mentions.some(({ record, text }) => record.symbol === name || text.includes(name)) ? name : null;
  return { question: { package: finding.package, symbol, passages }, finding };
}

/** The questions about a package's notes. Each is small enough for one answer to quote all of it. */
export function aboutNotes(name: string, records: EvidenceRecord[]): Inquiry[] {
  const sections = groupBy(breakingPassages(records), ({ record }) => record);
  // A major is often explained in the notes of its prereleases.
  const explained = new Set([...sections.keys()].map(({ version }) => version?.replace(/-.*/, '')));
  const mustBeRead = (record: EvidenceRecord): boolean => {
    if (record.kind === 'deprecated-tag' || passagesOf(record).some(({ breaking }) => breaking)) return false;
    if (record.kind === 'deprecated-version' || record.kind === 'user-notes') return true;
    return record.version !== null && isStableMajor(record.version) && !explained.has(record.version);
  };
  const unflagged = records.filter(mustBeRead).map((record) => passagesOf(record).slice(0, MAX_PASSAGES));
  return [...[...sections.values()].flatMap(batches), ...unflagged]
    .filter((passages) => passages.length > 0)
    .map((passages) => ({ question: { package: name, symbol: null, passages }, finding: null }));
}

export function isStableMajor(version: string): boolean {
  return isMajor(version) && !version.includes('-');
}

/** An entry that can't be quoted whole is asked about alone: it may need several quotations, or have none. */
function batches(passages: Passage[]): Passage[][] {
  const result: Passage[][] = [];
  let open: Passage[] | null = null;
  for (const passage of passages) {
    const isWhole = excerptsOf(passage)[0] === passage.text;
    if (isWhole && open && open.length < MAX_ACTIONS) open.push(passage);
    else {
      const batch = [passage];
      result.push(batch);
      open = isWhole ? batch : null;
    }
  }
  return result;
}

function passagesOfNote({ note, level, symbol, package: name }: Finding, records: EvidenceRecord[]): Passage[] {
  if (!note?.text.trim()) return [];
  const holders = records.filter(({ ref, text }) => (note.evidenceRef ?? ref) === ref && text.includes(note.text));
  // Several declarations can carry the very same tag.
  const [holder] = sortedBy(
    holders,
    (record) => Number(record.symbol !== symbol?.split('.').at(-1)),
    ({ version }) => Number(version !== note.version),
  );
  if (holder) {
    const entry = passagesOf(holder).find(({ text }) => text.includes(note.text));
    return [{ record: holder, heading: entry?.heading ?? null, text: note.text, breaking: true }];
  }
  // The compiler also reads the tags of packages that the target depends on.
  const origin = { package: name, kind: 'deprecated-tag', source: "@deprecated in the package's types" } as const;
  return level === 'deprecated' ? passagesOf(recordOf(note, origin)) : [];
}

/** A plain word counts only where it is written as code. `safe*` stands for every name that starts so. */
function mentionOf(name: string): RegExp {
  const word = `(?<![\\w$])${literalPattern(name)}(?![\\w$])`;
  const forms = /^[a-z]+$/.test(name) ? [`[\`.]${word}`, `${word}[\`(]`] : [word];
  for (let end = SHORTEST_STEM; end < name.length; end++) forms.push(`\`${literalPattern(name.slice(0, end))}\\*`);
  return new RegExp(forms.join('|'));
}

/** Breaking entries and `@deprecated` tags where there are any, else whatever names it, newest first. */
function passagesNaming(name: string, { level }: Finding, records: EvidenceRecord[]): Passage[] {
  const mention = mentionOf(name);
  const passages = records.flatMap((record) => {
    if (record.kind === 'deprecated-tag') return record.symbol === name ? passagesOf(record) : [];
    return mention.test(record.text) ? passagesOf(record).filter(({ text }) => mention.test(text)) : [];
  });
  const isTag = ({ record }: Passage): boolean => record.kind === 'deprecated-tag';
  const foremost = passages.filter((passage) => isTag(passage) || (level === 'breaking' && passage.breaking));
  return foremost.length > 0 ? sortedBy(foremost, (passage) => Number(isTag(passage))) : passages.toReversed();
}
