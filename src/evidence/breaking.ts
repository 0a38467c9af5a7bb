import { remembered } from '../host/collections.ts';
import { isMajor } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { type NoteEntry, noteEntriesOf } from './text/entries.ts';
import { type Label, headingLabelOf, isAboutUpgrading } from './text/labels.ts';
import {
  callsItselfHarmless,
  describesChange,
  endsSupport,
  givesInstruction,
  isMarkedBreaking,
  isUpkeep,
  saysNothing,
} from './text/wording.ts';

/** One entry of a record. */
export interface Passage {
  record: EvidenceRecord;
  /** The nearest title above it. */
  heading: string | null;
  text: string;
  breaking: boolean;
}

const known = new WeakMap<EvidenceRecord, Passage[]>();

/**
 * The entries of a record. An entry is breaking if its heading or a marker says so. In a guide, and in a major release
 * without a list of breaking changes, its wording counts too.
 */
export function passagesOf(record: EvidenceRecord): Passage[] {
  return remembered(known, record, () => readPassages(record));
}

function readPassages(record: EvidenceRecord): Passage[] {
  const { kind, version, text } = record;
  if (kind === 'deprecated-tag' || kind === 'deprecated-version') {
    return [{ record, heading: record.symbol, text, breaking: false }];
  }
  const entries = noteEntriesOf(text).filter((entry) => !saysNothing(entry.text) && labelAbove(entry) !== 'aside');
  const hasList = entries.some((entry) => labelAbove(entry) === 'breaking');
  const byWording = !hasList && version !== null && isMajor(version);
  const inGuide = (entry: NoteEntry): boolean =>
    kind === 'guide' || kind === 'user-notes' || entry.headings.some(isAboutUpgrading);
  return entries.map((entry) => ({
    record,
    heading: entry.headings.at(-1) ?? null,
    text: entry.text,
    breaking: isFlagged(entry) || (inGuide(entry) ? isGuidance(entry) : byWording && readsAsBreaking(entry)),
  }));
}

function isFlagged(entry: NoteEntry): boolean {
  const { form, text } = entry;
  const label = labelAbove(entry);
  if (label === 'removed' && !isUpkeep(text)) return true;
  if (label !== 'breaking' && !isMarkedBreaking(text)) return false;
  const isStatement = /^\W*breaking/i.test(text) || (label === 'breaking' && /(?<!`)`[^`\n]+`(?!`)/.test(text));
  // A paragraph may only introduce the list, or thank someone.
  return form !== 'paragraph' || describesChange(text) || givesInstruction(text) || isStatement;
}

function isGuidance(entry: NoteEntry): boolean {
  const isHarmless = labelAbove(entry) === 'harmless' || callsItselfHarmless(entry.text);
  return !isHarmless && (describesChange(entry.text) || givesInstruction(entry.text));
}

function readsAsBreaking(entry: NoteEntry): boolean {
  const { text, headings } = entry;
  if (isUpkeep(text)) return false;
  if (labelAbove(entry) === 'harmless') return endsSupport(text);
  // A long list under "These were renamed:" has its verb in that title.
  const title = headings.at(-1) ?? '';
  return describesChange(text) || (title.endsWith(':') && describesChange(title));
}

/**
 * The label of the headings above an entry. A "Breaking changes" heading applies at any depth, so "Features" below it
 * are breaking. "Links" below it are not.
 */
function labelAbove({ headings }: NoteEntry): Label | null {
  const labels = headings.map(headingLabelOf);
  if (labels.at(-1) === 'aside') return 'aside';
  return labels.includes('breaking')
    ? 'breaking'
    : (labels.findLast((label) => label !== null && label !== 'aside') ?? null);
}
