import type { FixSummary, SourceEdit } from '../../apply/fix/fix.schema.ts';
import { suggestionLines } from '../../apply/fix/wording.ts';
import { plainLine } from '../../host/plain-text.ts';
import type { FixPreview } from '../../library/fix.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { applyPreviewText, applySummaryText, findingLines } from './apply.ts';
import { indented, paragraphs, titled } from './layout.ts';
import { planText } from './plan.ts';
import { verifyText } from './verify.ts';

export function fixPreviewText({ apply, edits }: FixPreview): string {
  return applyPreviewText(apply, titled('Source edits, each confirmed by a new check', edits.flatMap(editLines)));
}

export function fixSummaryText(
  { status, apply, verify, edits, remaining, suggestions }: FixSummary,
  plan: Plan,
): string {
  if (status === 'blocked') return `${planText(plan)}\n\nNothing was changed.`;
  if (status === 'up-to-date') return 'There is nothing to move. Nothing was changed.';
  if (!apply) return 'Nothing was changed.';
  const work = remaining.flatMap((finding) => [
    ...findingLines({ ...finding, summary: `${finding.level}: ${finding.summary}` }),
    ...indented(suggestionLines(finding, suggestions)),
  ]);
  const stopped = apply.warnings.filter(({ code }) => code === 'not-verified').map(({ message }) => plainLine(message));
  return paragraphs([
    [applySummaryText(apply)],
    titled(
      'Mended',
      edits.map(({ file, summary }) => plainLine(`${file}: ${summary}`)),
    ),
    verify ? [verifyText(verify)] : stopped,
    titled('Left for you', work),
  ]);
}

function editLines({ file, summary, evidence }: SourceEdit): string[] {
  return [plainLine(`${file}: ${summary}`), ...indented(evidence.map((text) => plainLine(`Evidence: ${text}`)))];
}
