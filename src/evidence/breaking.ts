import { isMajor } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { type Entry, entriesOf } from './text/entries.ts';
import {
  type Label,
  describesChange,
  givesInstruction,
  isAboutUpgrading,
  isMarkedBreaking,
  isRoutine,
  labelOf,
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
 * A record's entries. One is breaking where the maintainers say so, by its heading or by a mark. Where they flag
 * nothing in a major release, and in a guide, its wording decides.
 */
export function passagesOf(record: EvidenceRecord): Passage[] {
  const passages = known.get(record) ?? readPassages(record);
  known.set(record, passages);
  return passages;
}

function readPassages(record: EvidenceRecord): Passage[] {
  const { kind, version, text } = record;
  if (kind === 'deprecated-tag' || kind === 'deprecated-version') {
    return [{ record, heading: record.symbol, text, breaking: false }];
  }
  const entries = entriesOf(text).filter((entry) => !saysNothing(entry.text));
  const flagged = new Set(entries.filter(isFlagged));
  const byWording = flagged.size === 0 && version !== null && isMajor(version);
  const inGuide = (entry: Entry): boolean =>
    kind === 'guide' || kind === 'user-notes' || entry.headings.some(isAboutUpgrading);
  return entries.map((entry) => ({
    record,
    heading: entry.headings.at(-1) ?? null,
    text: entry.text,
    breaking: flagged.has(entry) || (inGuide(entry) ? isGuidance(entry) : byWording && readsAsBreaking(entry)),
  }));
}

function isFlagged(entry: Entry): boolean {
  const { form, text } = entry;
  const isUnder = labelAbove(entry) === 'breaking';
  // A paragraph may only introduce the list, or thank someone.
  if (form === 'paragraph')
    return (isUnder || isMarkedBreaking(text)) && (describesChange(text) || givesInstruction(text));
  return isUnder || isMarkedBreaking(text);
}

function isGuidance(entry: Entry): boolean {
  return labelAbove(entry) !== 'harmless' && (describesChange(entry.text) || givesInstruction(entry.text));
}

function readsAsBreaking(entry: Entry): boolean {
  return labelAbove(entry) !== 'harmless' && describesChange(entry.text) && !isRoutine(entry.text);
}

/** "Features" below "Breaking changes" are breaking, so that label holds at any depth. */
function labelAbove({ headings }: Entry): Label | null {
  const labels = headings.map(labelOf);
  return labels.includes('breaking') ? 'breaking' : (labels.findLast((label) => label !== null) ?? null);
}
