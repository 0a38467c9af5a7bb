import type { Passage } from '../../evidence/breaking.ts';
import { describesChange, givesInstruction, isUpkeep } from '../../evidence/text/wording.ts';
import { sortedBy, uniqueBy } from '../../host/collections.ts';
import { type AbstentionReason, MAX_ACTIONS, type SelectorAnswer } from '../answer.schema.ts';
import { excerptsOf } from '../excerpts.ts';
import type { Selector, SelectorQuestion } from './selector.ts';

/** Chooses by the structure and the wording of the notes. It needs no model, and always gives the same answer. */
export const defaultSelector: Selector = {
  kind: 'default',
  identity: { provider: 'apm', model: 'default', adapter: 'built-in 1', prompt: 'none' },
  select: async (question) => answerTo(question),
};

function answerTo({ passages, symbol }: SelectorQuestion): SelectorAnswer {
  const asking = passages.filter((passage) => asksForAction(passage, symbol));
  if (asking.length === 0) return abstention('NO_ACTION_STATED');
  const actions = asking.flatMap((passage) =>
    chosenFrom(passage, symbol).map((actionExcerpt, rank) => ({
      evidenceRef: passage.record.ref,
      actionExcerpt,
      rank,
    })),
  );
  // Every passage's first excerpt comes before any passage's second.
  const kept = uniqueBy(
    sortedBy(actions, ({ rank }) => rank),
    ({ actionExcerpt }) => actionExcerpt.trim(),
  ).slice(0, MAX_ACTIONS);
  if (kept.length === 0) return abstention('NOT_QUOTABLE');
  return {
    status: 'ACTIONABLE',
    actions: kept.map(({ evidenceRef, actionExcerpt }) => ({ evidenceRef, actionExcerpt })),
    abstentionReason: null,
  };
}

/** Besides breaking entries, this accepts deprecations and entries that describe a change to the name in question. */
function asksForAction({ breaking, record, text }: Passage, symbol: string | null): boolean {
  if (breaking || record.kind === 'deprecated-tag' || record.kind === 'deprecated-version') return true;
  if (symbol === null && record.kind !== 'user-notes') return false;
  return !isUpkeep(text) && (describesChange(text) || /\bdeprecat/i.test(text));
}

/** An entry's first excerpt says what changed. Later ones only count if they tell the reader what to do. */
function chosenFrom(passage: Passage, symbol: string | null): string[] {
  return excerptsOf(passage).filter((excerpt, index) => {
    if (index === 0) return true;
    if (symbol !== null && excerpt.includes(symbol)) return describesChange(excerpt) || givesInstruction(excerpt);
    return givesInstruction(excerpt) && excerpt.includes('`') && !excerpt.endsWith(':');
  });
}

function abstention(abstentionReason: AbstentionReason): SelectorAnswer {
  return { status: 'ABSTAIN', actions: [], abstentionReason };
}
