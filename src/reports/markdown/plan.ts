import { advisorySentences, advisorySummary, describeVulnerability } from '../../advisories/wording.ts';
import { counted, firstFew } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { repairDiffs, repairsNotice, titleOf } from '../../plan-file/repairs.ts';
import { type Checked, lockSummary } from '../outcomes.ts';
import { type MarkdownBlock, type Room, bullet, fitted, fold, list, section } from './blocks.ts';
import { markdownCode as code, markdownDiff, markdownText as text } from './escaping.ts';
import { blockerSection, heading, upgradeTables, verdictWords } from './overview.ts';
import { brokenLines, mapFold, reviewFolds } from './review.ts';

/** A pull-request description whose task boxes follow the review's marks. No text in the plan can act as Markdown. */
export function planMarkdown(plan: Plan): string {
  const { targets, blockers, warnings, unknown, review, advisories, fingerprint } = plan;
  const checked = { ...review, targets };
  const remarks = [
    ...unknown.map(({ name, message }) => `${name} could not be looked up: ${message}`),
    ...warnings.map(({ message }) => message),
  ];
  return fitted((room) => {
    const { first, others } = upgradeTables(checked, room);
    return [
      heading(checked),
      [answerOf(plan, checked).join(' ')],
      [repairsNotice(plan) ?? []].flat().map(text),
      ...first,
      ...brokenLines(review, room),
      ...blockerSection('Blockers', blockers, room),
      ...section('New advisories', list((advisories?.brought ?? []).map(describeVulnerability), room.open, bullet)),
      ...others,
      ...editFold(plan, room),
      ...reviewFolds(review, room),
      ...mapFold(review.impactMap, room, [`Impact map: ${review.impactMapConfirmed ? 'confirmed' : 'not confirmed'}.`]),
      ...advisoryFold(plan, room),
      ...fold(counted(remarks.length, 'warning'), list(remarks, room.folded, bullet)),
      ...fold('Files', fileLines(plan, room)),
      [`Plan ${code(fingerprint)}`],
    ];
  });
}

function answerOf({ status, review, unknown, advisories }: Plan, checked: Checked): string[] {
  if (status === 'blocked') return ["**✗ Blocked.** This plan can't be applied."];
  const lookups = unknown.length > 0 ? [`${counted(unknown.length, 'package')} could not be looked up.`] : [];
  if (checked.targets.length === 0) return ['There is nothing to move.', ...lookups];
  const moved = advisories && advisories.cleared.length + advisories.brought.length > 0;
  return [
    ...(review.status === 'not checked'
      ? ['**Not checked: nothing is known about the lines that this breaks.**']
      : verdictWords(checked, review.notChecked.length === 0)),
    ...(review.status === 'partly checked' ? [`Not checked: ${firstFew(review.notChecked.map(code), 5)}.`] : []),
    ...lookups,
    ...(moved ? advisorySummary(advisories).slice(-1).map(text) : []),
  ];
}

/** The reasons are the author's word. The diffs are made from what would be written. */
function editFold(plan: Plan, room: Room): MarkdownBlock[] {
  const { files, edits } = plan.repairs;
  const diffs = repairDiffs(plan).map((file) => ({ title: titleOf(file), lines: file.diff.split('\n') }));
  const isCut = diffs.length > room.folded || diffs.some(({ lines }) => lines.length > room.folded);
  return fold(
    files.length > 0 ? `Edits of ${counted(files.length, 'source file')}` : 'Added packages',
    list(
      edits,
      room.folded,
      (edit) =>
        `${bullet(edit.summary)} ${edit.packages ? 'Adds' : 'In'} ${firstFew((edit.packages ?? edit.files).map(code), 5)}`,
    ),
    ...diffs
      .slice(0, room.folded)
      .flatMap(({ title, lines }) => [[code(title)], markdownDiff(lines.slice(0, room.folded))]),
    isCut ? ['**This is not all of them.** `apm show` prints every diff whole.'] : [],
  );
}

function advisoryFold({ advisories }: Plan, room: Room): MarkdownBlock[] {
  if (!advisories) return [];
  const sentences = [...advisorySummary(advisories), ...advisorySentences({ ...advisories, brought: [] })];
  return fold(
    `Advisories${advisories.availability === 'unknown' ? ': not known' : ''}`,
    list(sentences, room.folded, bullet),
  );
}

function fileLines({ files, targets, changes }: Plan, room: Room): MarkdownBlock {
  const edits = targets.flatMap(({ name, edits: own }) => own.map((edit) => ({ name, ...edit })));
  return list(files, room.folded, ({ path, role }) => {
    const own = edits
      .filter(({ file }) => file === path)
      .map(({ name, before, after }) => `${code(name)} ${code(before)} → ${code(after)}`);
    return `- ${code(path)}: ${role === 'lock' ? lockSummary(changes) : firstFew(own, room.folded)}`;
  });
}
