import type { EvidenceRecord } from '../evidence/evidence.schema.ts';
import { blocksOf, codeBlocksIn } from '../evidence/text/markdown.ts';
import { type AbstentionReason, selectorAnswer } from './answer.schema.ts';
import { COMMAND_FORMS, holdsCommand } from './commands.ts';

export type Rejection =
  'invalid-answer' | 'unknown-reference' | 'inexact-excerpt' | 'duplicate-excerpt' | 'command-or-code';

export interface Quotation {
  record: EvidenceRecord;
  excerpt: string;
}

export type TrustResult =
  | { outcome: 'accepted'; quotations: Quotation[] }
  | { outcome: 'abstained'; reason: AbstentionReason }
  | { outcome: 'rejected'; reason: Rejection };

/** Raise the revision whenever these rules change. That invalidates every qualification. */
export const TRUST_CHECK = { revision: 1, commands: COMMAND_FORMS.map(String) };

const codeBlocks = new WeakMap<EvidenceRecord, { start: number; end: number }[]>();

/** The one check that every selector's answer passes. One bad action rejects the whole answer. */
export function checkAnswer(answer: unknown, offered: EvidenceRecord[]): TrustResult {
  const parsed = selectorAnswer.safeParse(answer);
  if (!parsed.success) return rejected('invalid-answer');
  const { actions, abstentionReason } = parsed.data;
  if (abstentionReason !== null) return { outcome: 'abstained', reason: abstentionReason };

  const quotations: Quotation[] = [];
  for (const { evidenceRef, actionExcerpt } of actions) {
    const record = offered.find(({ ref }) => ref === evidenceRef);
    const excerpt = actionExcerpt.replace(/\r\n?/g, '\n');
    if (!record) return rejected('unknown-reference');
    if (!/[\p{L}\d]/u.test(excerpt)) return rejected('invalid-answer');
    if (!record.text.includes(excerpt)) return rejected('inexact-excerpt');
    if (quotations.some((earlier) => earlier.excerpt.trim() === excerpt.trim())) return rejected('duplicate-excerpt');
    if (!isProse(excerpt, record)) return rejected('command-or-code');
    quotations.push({ record, excerpt });
  }
  return { outcome: 'accepted', quotations };
}

/** An excerpt could be code with its fences left off, so it must occur outside the record's code blocks. */
export function isProse(excerpt: string, record: EvidenceRecord): boolean {
  if (holdsCommand(excerpt)) return false;
  const blocks = codeBlocks.get(record) ?? codeBlocksIn(blocksOf(record.text));
  codeBlocks.set(record, blocks);
  if (blocks.length === 0) return true;
  for (let at = record.text.indexOf(excerpt); at >= 0; at = record.text.indexOf(excerpt, at + 1)) {
    if (!blocks.some(({ start, end }) => at < end && at + excerpt.length > start)) return true;
  }
  return false;
}

function rejected(reason: Rejection): TrustResult {
  return { outcome: 'rejected', reason };
}
