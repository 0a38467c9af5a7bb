import { posix } from 'node:path';
import type { EditOffer, FixSummary, RemainingLine } from '../../apply/fix/fix.schema.ts';
import type { Migration } from '../../apply/migrations/migration.schema.ts';
import { besideWorkList, shortened, warningLines } from '../../apply/wording.ts';
import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { counted, firstFew, plainLine } from '../../host/plain-text.ts';
import { lineOf, distinctLines } from '../../impact/detection.ts';
import { LEVELS } from '../../impact/findings.ts';
import { VERDICT_GLYPHS, moveOf } from '../../impact/verdict-wording.ts';
import type { FixPreview } from '../../library/fix.ts';
import { clipped } from '../../reports/sources.ts';
import { applyPreviewText, applySummaryText } from './apply.ts';
import { indented, paragraphs, titled } from './layout.ts';
import { placesByCause } from './verdicts.ts';
import { verifyText } from './verify.ts';

const GLYPHS = { fixed: '✓', 'needs-work': '✗', incomplete: '?' };
const MOST_LIKE_EDITS = 3;
const MOST_LEADS = 3;
const LONGEST_SIGNATURE = 300;
const WORK_TITLES = { breaking: 'Left for you', possible: 'To look at', deprecated: 'Deprecated, and still working' };

export function fixPreviewText({ apply, plan, edits, migrations = [] }: FixPreview): string {
  return applyPreviewText(apply, plan, [...reasonLines(edits), ...migrationLines(migrations)]);
}

/** `out` is where the plan was saved, and `base` the revision that a branch was compared with. */
export function fixSummaryText(summary: FixSummary, { out, base }: { out?: string; base?: string }): string {
  const { status, result, apply, verify, impact, edits, diffs, added, remaining, offers } = summary;
  if (status === 'up-to-date') {
    return base === undefined
      ? 'There is nothing to move. Nothing was changed.\nTo repair what a branch has moved already, run `apm fix --base main`.'
      : plainLine(`No locked version has changed since ${base}. Nothing was changed.`);
  }
  if (!result) return apply ? applySummaryText(apply) : 'Nothing was changed.';
  const isPreview = status === 'previewed';
  // The work list says more about broken lines than the check does.
  const isTold = remaining.some(({ level }) => level === 'breaking');
  const doubts = impact && impact.status !== 'passed' && !isTold ? impact.details : [];
  const listed = new Set(remaining.filter(({ level }) => level !== 'deprecated').map(lineOf));
  const stopped = apply?.warnings.filter(({ code }) => code === 'not-verified') ?? [];
  return paragraphs([
    [headline(summary)],
    added.map(({ name, range, file }) => plainLine(`${name}@${range} joins ${file}, since the upgrade needs it.`)),
    ...(isPreview ? diffs.map(({ path, diff }) => titled(plainLine(path), diff.split('\n'))) : []),
    isPreview ? reasonLines(edits) : [],
    titled(
      'It does not install',
      summary.blockers.map(({ message }) => plainLine(message)),
    ),
    ...LEVELS.map((level) => titled(WORK_TITLES[level], workLines(remaining.filter((line) => line.level === level)))),
    titled(
      'Not checked',
      placesByCause(summary.toJudge.filter((one) => one.cause === 'unchecked' && !listed.has(lineOf(one)))),
    ),
    titled('Suggested edits. To make one, add --take ID', offerLines(offers, 'suggested')),
    titled('Edits of deprecated names. To make one, add --take ID', offerLines(offers, 'deprecation')),
    migrationLines(summary.migrations),
    verify ? [verifyText(besideWorkList(verify, remaining))] : titled('Checks', shortened(doubts)),
    warningLines([...summary.warnings, ...stopped]),
    [endingOf(summary)],
    out
      ? [plainLine(`The plan and its edits are in ${out}, for \`apm ${isPreview ? 'apply' : 'verify'} ${out}\`.`)]
      : [],
  ]);
}

function endingOf({ apply, result }: FixSummary): string {
  if (!apply) return 'This was a dry run. Nothing was changed.';
  const isIdle = apply.status === 'already-applied' && apply.install.status === 'skipped';
  const again = result === 'needs-work' ? '\nAfter your own edits, run this command again to see what is left.' : '';
  return (isIdle ? 'Nothing was changed.' : applySummaryText(apply)) + again;
}

function headline({ status, result, targets, files, removedFiles, remaining, toJudge }: FixSummary): string {
  const direct = targets.filter(({ transitive }) => !transitive);
  const shown = sortedBy(direct.length > 0 ? direct : targets, ({ origin }) => Number(origin !== 'selected'));
  const moves = firstFew([...new Set(shown.map(moveOf))], shown.length > 2 ? 1 : 2);
  const count = files.length + removedFiles.length;
  const edited = `${status === 'previewed' ? 'would edit' : 'edited'} ${count > 0 ? counted(count, 'source file') : 'no source file'}`;
  const broken = distinctLines(remaining.filter(({ level }) => level === 'breaking')).length;
  const isOpen = toJudge.length > 0;
  const outcomes = {
    fixed: isOpen
      ? `No proved break is left. Look at ${counted(distinctLines(toJudge).length, 'line')}.`
      : 'No broken line is left.',
    incomplete: 'No broken line is known, but some evidence is missing.',
    'needs-work':
      broken > 0 ? `${counted(broken, 'broken line is', 'broken lines are')} left for you.` : 'A check fails.',
  };
  const glyph = result === 'fixed' && isOpen ? VERDICT_GLYPHS.review : GLYPHS[result ?? 'incomplete'];
  return plainLine(`${glyph} ${moves}: apm ${edited}. ${outcomes[result ?? 'incomplete']}`);
}

/** Each cause once, with what its edits rest on. */
function reasonLines(edits: FixSummary['edits']): string[] {
  const causes = [...groupBy(edits, ({ summary }) => summary).values()].flatMap((same) =>
    titled(
      plainLine(`${same[0].summary} (${firstFew(sortedUnique(same.map(({ file }) => file)), 2)})`),
      sortedUnique(same.flatMap(({ evidence }) => evidence)).map((text) => plainLine(`Evidence: ${text}`)),
    ),
  );
  return titled('Why the source changes', causes);
}

function workLines(lines: RemainingLine[]): string[] {
  const causeOf = ({ summary, before, after, guidance }: RemainingLine): string =>
    JSON.stringify([summary, before, after, guidance]);
  return [...groupBy(lines, causeOf).values()].flatMap((same) => {
    const [{ level, kind, summary, before, after, guidance, proof }] = same;
    // Two signatures seldom show which part of a value is refused.
    const isExplained = (before || after) && kind !== 'type-changed';
    return titled(plainLine(summary), [
      ...shortened(
        uniqueBy(same, lineOf).map((line) => `${lineOf(line)}  ${line.code}`),
        level === 'breaking' ? undefined : MOST_LEADS,
      ),
      ...(level === 'deprecated'
        ? []
        : [...signatureLines('Was', before, after), ...signatureLines('Now', after, before)]),
      ...(guidance ?? (isExplained ? '' : proof)).split('\n').filter((text) => text.trim()),
    ]);
  });
}

/** Each overload that the other version lacks. */
function signatureLines(label: string, own: string | null, other: string | null): string[] {
  const overloadsOf = (text: string | null): string[] => text?.split(/\n(?=[^\s)}>\]…])/) ?? [];
  const kept = overloadsOf(other).map((one) => one.replace(/\s/g, ''));
  return overloadsOf(own).flatMap((one) =>
    kept.includes(one.replace(/\s/g, '')) ? [] : clipped(plainLine(`${label}: ${one}`), LONGEST_SIGNATURE),
  );
}

/** Many like edits for one finding are shown once, under the finding's id, which takes them all. */
function offerLines(offers: EditOffer[], wanted: EditOffer['standing']): string[] {
  const own = offers.filter(({ standing }) => standing === wanted);
  const kindOf = ({ findings, evidence, doubt, packages }: EditOffer): string =>
    JSON.stringify([findings[0], evidence, doubt, packages]);
  return [...groupBy(own, kindOf).values()].flatMap((same) => {
    const [finding = ''] = same[0].findings;
    const isWhole = offers.every((one) => same.includes(one) || !one.findings.includes(finding));
    if (same.length <= MOST_LIKE_EDITS || !isWhole)
      return same.flatMap((one) => offerText(`${one.id}  ${placeOf(one)}`, one));
    const files = counted(new Set(same.flatMap((one) => one.files)).size, 'file');
    return offerText(`${finding}  ${same.length} edits in ${files}, such as at ${placeOf(same[0])}`, same[0]);
  });
}

function placeOf({ files, workspace, lines }: EditOffer): string {
  return workspace === undefined ? `${files.join(', ')}:${lines.join(', ')}` : posix.join(workspace, 'package.json');
}

function offerText(title: string, { evidence, doubt, packages, diffs }: EditOffer): string[] {
  return titled(plainLine(title), [
    ...diffs.flatMap(({ diff }) => diff.split('\n').filter((line) => /^[+-]/.test(line))),
    ...evidence.map((text) => plainLine(`Evidence: ${text}`)),
    ...(doubt ? [plainLine(`Doubt: ${doubt}`)] : []),
    ...(packages.length > 0 ? [plainLine(`It adds ${packages.join(', ')}.`)] : []),
  ]);
}

function migrationLines(migrations: Migration[]): string[] {
  const isWaiting = migrations.every(({ status }) => status === 'not-run');
  const outcomeOf = ({ status, optional, files }: Migration): string => {
    if (status === 'not-run') return optional ? ' (optional: add --take ID)' : isWaiting ? '' : ' (not run)';
    return status === 'failed' ? ' failed' : ` changed ${files.length > 0 ? counted(files.length, 'file') : 'nothing'}`;
  };
  return titled(
    isWaiting ? 'Published migrations. --run-migrations runs their code, in a copy' : 'Published migrations',
    sortedBy(migrations, ({ optional }) => Number(optional)).flatMap((one) => [
      plainLine(one.id + outcomeOf(one)),
      ...indented([
        ...(one.status === 'not-run' && one.description ? [plainLine(one.description)] : []),
        ...(one.output?.split('\n') ?? []),
        ...one.leftOut.map((change) => plainLine(`Left out, for you to do: ${change}`)),
      ]),
    ]),
  );
}
