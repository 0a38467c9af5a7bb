import type { ApplySummary } from '../../apply/apply.schema.ts';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import type { VerifyReport } from '../../apply/verify/verify.schema.ts';
import { applyParagraphs, besideWorkList, verifyHeadline } from '../../apply/wording.ts';
import { groupBy } from '../../host/collections.ts';
import { shellWord } from '../../host/plain-text.ts';
import { itemLine } from '../../reports/review-tasks.ts';
import type { State } from '../state/state.ts';
import { type Line, type Span, accent, bad, good, line, muted, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { movesOf } from './outcome.ts';
import { findingList } from './sites.ts';

function glyphOf({ status, toJudge }: VerifyReport): Span {
  if (status !== 'verified') return status === 'failed' ? bad('✗ ') : warning('? ');
  return toJudge.length > 0 ? warning('~ ') : good('✓ ');
}

export function applyTitle({ apply, review }: State): string {
  return review.base !== null ? 'Repair' : apply.withFixes ? 'Apply with fixes' : 'Apply';
}

/** How an apply ended, what it leaves to do, and then what it did, in the words of `apm apply` and `apm fix`. */
export function appliedText(
  { apply, targets, edits, verify, remaining, suggestions }: FixSummary,
  base: string | null,
  width: number,
): Line[] {
  if (!apply) return paragraph('Nothing was changed.', width);
  if (apply.status !== 'applied') return applyText(apply, width);
  const mended = edits.map(({ file, summary }) => `${file}: ${summary}`);
  const left = [...groupBy(remaining, ({ id }) => id).values()].map((same) => ({
    ...same[0],
    sites: same.flatMap(({ sites }) => sites),
  }));
  const broken = remaining.find(({ level }) => level === 'breaking');
  const target = targets.find(({ name }) => name === broken?.package) ?? targets[0];
  const subject = base === null ? target && shellWord(`${target.name}@${target.to}`) : `--base ${shellWord(base)}`;
  const again = broken && subject;
  const isMoved = apply.files.some(({ role }) => role !== 'source');
  return blocks(
    verify
      ? paragraph(verifyHeadline(verify), width, 'strong', glyphOf(verify))
      : paragraph('The result was not verified.', width, 'plain', warning('? ')),
    section(
      'Left for you',
      findingList(
        left.filter(({ level }) => level !== 'deprecated'),
        width,
        suggestions,
      ),
    ),
    again !== undefined &&
      paragraph(`After your edits, \`apm fix ${again}\` shows what is left.`, width, 'plain', accent('→ ')),
    section(
      'Deprecated, and still working',
      findingList(
        left.filter(({ level }) => level === 'deprecated'),
        width,
      ),
    ),
    section('Marked as needing work', bullets(apply.needsWork.map(itemLine), width)),
    verify && verifyText(besideWorkList(verify, remaining), width),
    isMoved &&
      section(
        'Moved',
        movesOf(targets).map((move) => line('  ', move)),
      ),
    section('Mended', bullets(mended, width)),
    applyText(apply, width),
  );
}

function applyText(summary: ApplySummary, width: number): Line[] {
  return blocks(...applyParagraphs(summary).map((lines) => lines.flatMap((text) => paragraph(text, width))));
}

function verifyText({ checks, waived, notVerified }: VerifyReport, width: number): Line[] {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.flatMap(({ name, status: verdict, details }) => {
    // The causes of the others stand under "Not verified".
    const causes = verdict === 'failed' ? details : [];
    return paragraph([verdict, ...causes].join('\n'), width, 'plain', muted(`  ${name.padEnd(nameWidth)}  `));
  });
  return blocks(
    section('Checks', rows),
    section(
      'Waived, as not applicable',
      bullets(
        waived.map(({ summary }) => summary),
        width,
      ),
    ),
    section('Not verified', bullets(notVerified, width)),
  );
}
