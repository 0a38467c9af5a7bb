import type { EvidenceRecord, NotesGap } from '../evidence/evidence.schema.ts';
import { gapInWords } from '../evidence/gap-wording.ts';
import { sortedUnique } from '../host/collections.ts';
import { firstFew } from '../host/plain-text.ts';
import type { Finding } from '../impact/findings.schema.ts';
import type { ChecklistItem } from './checklist.schema.ts';
import { manualItem } from './presentation.ts';
import { isStableMajor } from './questions.ts';

interface PackageEvidence {
  name: string;
  to: string;
  records: EvidenceRecord[];
  gaps: NotesGap[];
}

const MOST_NAMED = 5;

/**
 * The items that come from no question: missing notes, findings that no note explains, and notes that ask for nothing.
 */
export function unquotedItems(evidence: PackageEvidence, unexplained: Finding[], hasItems: boolean): ChecklistItem[] {
  const { name, to, gaps } = evidence;
  const notes = evidence.records.filter(({ kind }) => kind !== 'deprecated-tag' && kind !== 'deprecated-version');
  const sites = unexplained.flatMap((finding) => finding.sites);
  const missing = gaps.flatMap(({ versions }) => versions);
  const cause = gaps.length > 0 ? ` (${sortedUnique(gaps.map((gap) => gap.cause)).join('; ')})` : '';
  const noNotes = (versions: string[]): ChecklistItem => {
    const advice = `No release notes were found for ${name} ${firstFew(versions, MOST_NAMED)}${cause}. Find out what changed.`;
    return manualItem(name, versions.at(-1) ?? to, 'no-evidence', advice, []);
  };
  if (notes.length === 0) return [{ ...noNotes(missing.length > 0 ? missing : [to]), sites }];

  const items: ChecklistItem[] = [];
  if (unexplained.length > 0) {
    const symbols = sortedUnique(unexplained.map(({ symbol }) => (symbol ? `\`${symbol}\`` : 'some uses')));
    const advice = `The notes of ${name} do not name ${firstFew(symbols, MOST_NAMED)}. Check these lines yourself.`;
    items.push({ ...manualItem(name, to, 'not-in-notes', advice, []), sites });
  }
  // If there are no other items, every release without notes is listed. Otherwise only majors are.
  const unknown = hasItems ? missing.filter(isStableMajor) : missing;
  const unread = gaps.find(({ failure }) => failure);
  if (unread) items.push(manualItem(name, to, 'no-evidence', `${gapInWords(unread)}. Find out what else changed.`, []));
  else if (unknown.length > 0) items.push(noNotes(unknown));
  if (items.length > 0 || hasItems) return items;
  const advice = `Read the notes on ${name} up to ${to}: no breaking change was found in them.`;
  return [manualItem(name, to, 'no-action-stated', advice, notes.toReversed())];
}
