import { plainLine } from '../../host/plain-text.ts';
import { LEVELS } from '../../impact/findings.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import {
  LEVEL_TITLES,
  type ReviewTask,
  checklistTask,
  findingTasks,
  reviewCaveats,
} from '../../reports/review-tasks.ts';
import type { PlanCall } from './blockers.ts';
import { impactMapText } from './impact-map.ts';
import { paragraphs, titled } from './layout.ts';
import { planText } from './plan.ts';

const MOST_SITES = 10;

/** A saved plan, followed by its review as far as it has got. */
export function showText(plan: Plan, call?: PlanCall): string {
  const { review } = plan;
  const confirmation = `The impact map is ${review.impactMapConfirmed ? 'confirmed' : 'not confirmed'}.`;
  const checklist = review.checklist.map((item) => checklistTask(item, review.marks));
  return paragraphs([
    [planText(plan, { isBare: true }, call)],
    reviewCaveats(review).map(plainLine),
    ...LEVELS.map((level) => titled(LEVEL_TITLES[level], findingTasks(level, review).flatMap(taskLines))),
    ...(review.impactMap ? [[impactMapText(review.impactMap)], [confirmation]] : []),
    titled('Checklist, for a person to review', checklist.flatMap(taskLines)),
  ]);
}

function taskLines(task: ReviewTask): string[] {
  const details = [
    task.quotation && `"${task.quotation}"`,
    task.basis && `Basis: ${task.basis}`,
    ...task.sites.slice(0, MOST_SITES).map(({ file, line, column }) => `${file}:${line}:${column}`),
    task.sites.length > MOST_SITES && `and ${task.sites.length - MOST_SITES} more`,
    task.note && `Note: ${task.note}`,
  ];
  return [
    `[${task.isDone ? 'x' : ' '}] ${task.package}: ${task.text}${task.verdict ? ` (${task.verdict})` : ''}`,
    ...details.flatMap((detail) => (detail ? [`    ${detail}`] : [])),
  ].map(plainLine);
}
