import { counted, plainLine } from '../host/plain-text.ts';
import { labelOf } from '../managers/lock-graph.ts';
import type { AdvisoryChanges, Vulnerability } from './advisories.schema.ts';

// The words that the commands, the session and Markdown share.

export function countedAdvisories(count: number): string {
  return counted(count, 'advisory', 'advisories');
}

export function describeVulnerability(one: Vulnerability): string {
  return plainLine(`${labelOf(one)}: ${one.title} (${[one.severity, one.url].filter(Boolean).join(', ')})`);
}

/** What a plan does to the advisories, then a line for each that it brings or clears. */
export function advisoryLines(changes: AdvisoryChanges): string[] {
  return [...advisorySummary(changes), ...advisorySentences(changes).map((sentence) => `  ${sentence}`)];
}

/** What is unknown, then the counts. Where nothing is known, there is no count to give. */
export function advisorySummary({ cleared, brought, remaining, unknown }: AdvisoryChanges): string[] {
  const gaps = unknown.map(({ message }) => plainLine(message));
  if (gaps.length > 0 && cleared.length + brought.length + remaining.length === 0) return gaps;
  const clears = cleared.length > 0 ? countedAdvisories(cleared.length) : 'no advisory';
  const left = remaining.length > 0 ? ` It leaves ${remaining.length}, which \`apm audit\` shows.` : '';
  const subject = gaps.length > 0 ? 'As far as is known, the plan' : 'The plan';
  return [...gaps, `${subject} clears ${clears} and brings ${brought.length || 'none'}.${left}`];
}

export function advisorySentences({ cleared, brought }: AdvisoryChanges): string[] {
  return [
    ...brought.map((one) => `Brings ${describeVulnerability(one)}`),
    ...cleared.map((one) => `Clears ${describeVulnerability(one)}`),
  ];
}
