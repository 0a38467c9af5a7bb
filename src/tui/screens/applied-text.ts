import type { ApplySummary } from '../../apply/apply.schema.ts';
import type { FixSummary } from '../../apply/fix/fix.schema.ts';
import type { VerifyReport } from '../../apply/verify/verify.schema.ts';
import { VERIFY_HEADLINES, applyParagraphs } from '../../apply/wording.ts';
import { type Line, type Span, bad, good, line, muted, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { movesOf } from './outcome.ts';
import { findingList } from './sites.ts';

const VERIFY_GLYPHS: Record<VerifyReport['status'], Span> = {
  verified: good('✓ '),
  failed: bad('✗ '),
  incomplete: warning('? '),
};

/** What an apply did and what it leaves to do, in the words of `apm apply` and `apm fix`. */
export function appliedText(
  { apply, targets, edits, verify, remaining, suggestions }: FixSummary,
  width: number,
): Line[] {
  if (!apply) return paragraph('Nothing was changed.', width);
  if (apply.status !== 'applied') return applyText(apply, width);
  const mended = edits.map(({ file, summary }) => `${file}: ${summary}`);
  const marked = apply.needsWork.map((item) => `${item.package}: ${item.text}`);
  return blocks(
    applyText(apply, width),
    section(
      'Moved',
      movesOf(targets).map((move) => line('  ', move)),
    ),
    section('Mended', bullets(mended, width)),
    verify ? verifyText(verify, width) : paragraph('The result was not verified.', width, 'plain', warning('? ')),
    section('Left for you', findingList(remaining, width, suggestions)),
    section('Marked as needing work', bullets(marked, width)),
  );
}

function applyText(summary: ApplySummary, width: number): Line[] {
  return blocks(...applyParagraphs(summary).map((lines) => lines.flatMap((text) => paragraph(text, width))));
}

function verifyText({ status, checks, waived, notVerified }: VerifyReport, width: number): Line[] {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.flatMap(({ name, status: verdict, details }) => {
    // The causes of the others stand under "Not verified".
    const causes = verdict === 'failed' ? details : [];
    return paragraph([verdict, ...causes].join('\n'), width, 'plain', muted(`  ${name.padEnd(nameWidth)}  `));
  });
  return blocks(
    [...paragraph(VERIFY_HEADLINES[status], width, 'strong', VERIFY_GLYPHS[status]), ...rows],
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
