import type { EvidenceRecord } from '../evidence/evidence.schema.ts';
import { sortedUnique } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import type { SelectorResult } from './ask.ts';
import type { ChecklistItem } from './checklist.schema.ts';
import type { Selector, SelectorQuestion } from './selectors/selector.ts';
import type { Quotation } from './trust-check.ts';

const PREFIX = 'Human review required: ';

const NO_QUOTATION = {
  abstained: 'no instruction could be quoted from them',
  rejected: "the selector's answer failed the trust check",
  failed: 'the selector gave no answer',
};

/** Raise the revision whenever the way an answer becomes items changes. That invalidates every qualification. */
export const PRESENTATION = { revision: 1, prefix: PREFIX, fallbacks: NO_QUOTATION };

/** The items for one answer. Only validated excerpts are used, never the selector's own words. */
export function itemsOf(
  question: SelectorQuestion,
  result: SelectorResult,
  selectedBy: Selector['kind'],
): ChecklistItem[] {
  const records = question.passages.map(({ record }) => record);
  if (result.outcome === 'accepted') {
    return result.quotations.map((quotation) => quotedItem(question, quotation, selectedBy));
  }
  const [first] = records;
  const reasonCode = result.outcome === 'abstained' ? result.reason.toLowerCase().replaceAll('_', '-') : result.reason;
  const subject =
    question.symbol === null ? [question.package, first?.version ?? []].flat().join(' ') : `\`${question.symbol}\``;
  const advice = `Read the notes on ${subject}: ${NO_QUOTATION[result.outcome]}.`;
  return [manualItem(question.package, first?.version ?? null, reasonCode, advice, records)];
}

/** An item in apm's own words, which says what a person has to do in place of a quotation. */
export function manualItem(
  name: string,
  version: string | null,
  reasonCode: string,
  advice: string,
  records: EvidenceRecord[],
): ChecklistItem {
  return {
    id: stableId(name, version, reasonCode, advice),
    package: name,
    version,
    text: PREFIX + advice,
    excerpt: null,
    evidenceRef: records[0]?.ref ?? null,
    evidenceRefs: sortedUnique(records.map(({ ref }) => ref)),
    source: records[0]?.source ?? null,
    sites: [],
    selectedBy: 'fallback',
    reasonCode,
    requiresHumanReview: true,
  };
}

function quotedItem(
  question: SelectorQuestion,
  { record, excerpt }: Quotation,
  selectedBy: Selector['kind'],
): ChecklistItem {
  const heading = question.passages.find(
    (passage) => passage.record === record && passage.text.includes(excerpt),
  )?.heading;
  return {
    id: stableId(question.package, record.version, excerpt),
    package: question.package,
    version: record.version,
    text: PREFIX + excerpt,
    excerpt,
    evidenceRef: record.ref,
    evidenceRefs: sortedUnique(question.passages.map((passage) => passage.record.ref)),
    source: heading ? `${record.source}, under "${heading}"` : record.source,
    sites: [],
    selectedBy,
    reasonCode: null,
    requiresHumanReview: true,
  };
}
