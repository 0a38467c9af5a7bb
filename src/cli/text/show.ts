import { plainLine } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { type ReviewTask, reviewCaveats, reviewSections } from '../../plan-file/review-tasks.ts';
import { impactMapText } from './impact-map.ts';
import { planText } from './plan.ts';

/** A saved plan, followed by its review as far as it has got. */
export function showText(plan: Plan): string {
  const { impactMap, impactMapConfirmed } = plan.review;
  const confirmation = `The impact map is ${impactMapConfirmed ? 'confirmed' : 'not confirmed'}.`;
  return [
    planText(plan),
    reviewCaveats(plan).map(plainLine).join('\n'),
    ...(impactMap ? [impactMapText(impactMap), confirmation] : []),
    ...reviewSections(plan).map(({ title, tasks }) => [title, ...tasks.flatMap(taskLines)].map(plainLine).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function taskLines(task: ReviewTask): string[] {
  const details = [
    task.quotation && `"${task.quotation}"`,
    task.basis && `Basis: ${task.basis}`,
    ...task.sites,
    task.moreSites > 0 && `and ${task.moreSites} more`,
    task.note && `Note: ${task.note}`,
  ];
  return [
    `  [${task.isDone ? 'x' : ' '}] ${task.package}: ${task.text}${task.verdict ? ` (${task.verdict})` : ''}`,
    ...details.flatMap((detail) => (detail ? [`      ${detail}`] : [])),
  ];
}
