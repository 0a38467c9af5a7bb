import type { ChecklistItem } from '../../checklist/checklist.schema.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { counted, firstFew } from '../../host/plain-text.ts';
import { lineOf, distinctLines } from '../../impact/detection.ts';
import type { Site } from '../../impact/findings.schema.ts';
import type { ImpactMap } from '../../impact/map/impact-map.schema.ts';
import { TRIAGE_MEANINGS, quotationsOf, someOf } from '../../impact/map/wording.ts';
import type { Review } from '../../plan-file/plan.schema.ts';
import { sitesAt, tellingProof, withoutReasons } from '../outcomes.ts';
import { LEVEL_TITLES, type ReviewTask, checklistTask, findingTasks, reviewCaveats } from '../review-tasks.ts';
import { type SourceLines, clipped } from '../sources.ts';
import { type MarkdownBlock, type Room, bullet, fold, list, section } from './blocks.ts';
import { markdownCode as code, markdownSource, markdownText as text } from './escaping.ts';

export type Reviewed = Omit<Review, 'status' | 'notChecked' | 'impactMapConfirmed'>;

/** A check has the source at hand, and quotes it. A plan has marks, and shows them as boxes. */
interface Style {
  sources?: SourceLines;
}

const MOST_QUOTED = 3;
const MOST_SITES = 20;
const LONGEST_BASIS = 200;

/** Items that only say that there is nothing to quote, by their reason. */
const NOTHING_TO_QUOTE = new Map([
  ['no-evidence', 'Release notes are missing for'],
  ['no-action-stated', 'No breaking change was found in the notes of'],
]);

export function brokenLines(review: Reviewed, room: Room, style: Style = {}): MarkdownBlock[] {
  return section('Broken lines', taskList(findingTasks('breaking', review, tellingProof), room.open, style));
}

/** All else that the check found, each part folded. */
export function reviewFolds(review: Reviewed, room: Room, style: Style = {}): MarkdownBlock[] {
  const levels = (['possible', 'deprecated'] as const).flatMap((level) =>
    fold(
      `${LEVEL_TITLES[level]}: ${counted(distinctLines(sitesAt(level, review.findings)).length, 'line')}`,
      taskList(findingTasks(level, review, tellingProof), room.folded, style),
    ),
  );
  return [...levels, ...coverageFold(review, room), ...checklistFold(review, room, style)];
}

export function mapFold(map: ImpactMap | null, room: Room, remark: MarkdownBlock = []): MarkdownBlock[] {
  if (!map) return [];
  const { triage, cascadingEffects, riskAreas, migrations } = map;
  return fold(
    `Reach and risks${riskAreas.length > 0 ? `: ${counted(riskAreas.length, 'risk')}` : ''}`,
    [[`Impact: **${triage}**. ${TRIAGE_MEANINGS[triage]}`, ...remark].join(' ')],
    [
      ...list(
        riskAreas,
        room.folded,
        ({ severity, description, mitigation }) => `- **${severity}**: ${text(description)} ${text(mitigation)}`,
      ),
      ...list(cascadingEffects, room.folded, ({ description, affected }) =>
        bullet(affected.length > 0 ? `${description} (${someOf(affected)})` : description),
      ),
      ...list(
        quotationsOf(migrations),
        room.folded,
        ({ topic, package: name, excerpt }) => `- ${topic} note of ${code(name)}: "${text(excerpt)}"`,
      ),
    ],
  );
}

function taskList(tasks: ReviewTask[], most: number, { sources }: Style): MarkdownBlock {
  return list(tasks, most, (task) => {
    const quoted = sources ? task.sites.slice(0, MOST_QUOTED) : [];
    const rest = task.sites.slice(quoted.length);
    const details = [
      ...quoted.map((site) => `${code(lineOf(site))} ${markdownSource(sources?.excerptAt(site) ?? '')}`.trim()),
      rest.length > 0 && `${quoted.length > 0 ? 'Also at' : 'At'} ${placesOf(rest)}`,
      task.basis && text(clipped(task.basis, LONGEST_BASIS)),
      task.quotation && `Quoted: "${text(task.quotation)}"`,
      task.note && `Note: ${text(task.note)}`,
    ];
    const box = sources ? '' : `[${task.isDone ? 'x' : ' '}] `;
    return [
      `- ${box}${code(task.package)}: ${text(task.text)}${task.verdict ? ` **(${task.verdict})**` : ''}`,
      ...details.flatMap((detail) => (detail ? `  - ${detail}` : [])),
    ];
  });
}

function placesOf(sites: Site[]): string {
  return firstFew(distinctLines(sites).map(code), MOST_SITES);
}

/** The table has room for one reason of each upgrade. Here each open one is said once, with all that it holds for. */
function coverageFold(review: Reviewed, room: Room): MarkdownBlock[] {
  const { coverage, verdicts } = review;
  if (!coverage) return [];
  const open = verdicts
    .filter(({ verdict }) => verdict !== 'clear')
    .flatMap((one) =>
      withoutReasons(one, 'broken-lines', 'leads', 'unchecked-uses', 'nothing-checked', 'not-analysed').reasons.map(
        ({ message }) => ({ name: one.name, message }),
      ),
    );
  const skips = new Set(coverage.skipped.map(({ message }) => message));
  const unchecked = coverage.unchecked.filter(({ message }) => !skips.has(message));
  return fold(`What is left open: checked ${coverage.checked} of ${counted(coverage.uses, 'use')}`, [
    ...list(
      [...groupBy(open, ({ message }) => message)],
      room.folded,
      ([message, same]) => `- ${namesOf(same.map(({ name }) => name))}: ${text(message)}`,
    ),
    ...list(
      [...groupBy(unchecked, ({ message }) => message)],
      room.folded,
      ([message, sites]) => `${bullet(message)} At ${placesOf(sites)}`,
    ),
    ...list(reviewCaveats(review), room.folded, bullet),
  ]);
}

function checklistFold({ checklist, marks }: Reviewed, room: Room, style: Style): MarkdownBlock[] {
  const isBare = ({ id, reasonCode }: ChecklistItem): boolean =>
    NOTHING_TO_QUOTE.has(reasonCode ?? '') && !marks.some((mark) => mark.id === id);
  const bare = groupBy(checklist.filter(isBare), ({ reasonCode }) => NOTHING_TO_QUOTE.get(reasonCode ?? ''));
  const tasks = checklist.filter((item) => !isBare(item)).map((item) => checklistTask(item, marks));
  // The findings above have quoted these lines.
  const brief = tasks.map((task) => (style.sources ? { ...task, sites: [] } : task));
  return fold(`Release notes, for a person to review: ${counted(checklist.length, 'item')}`, [
    ...taskList(brief, room.folded, style),
    ...[...bare].map(([opening, items]) => `- ${opening} ${namesOf(items.map((item) => item.package))}.`),
  ]);
}

function namesOf(names: string[]): string {
  return firstFew(sortedUnique(names).map(code), MOST_SITES);
}
