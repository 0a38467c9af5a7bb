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

/** What a plan does to the advisories, then a line for each that it brings or clears, and for what is unknown. */
export function advisoryLines({ cleared, brought, remaining, unknown }: AdvisoryChanges): string[] {
  const gaps = unknown.map(({ message }) => plainLine(message));
  if (gaps.length > 0 && cleared.length + brought.length + remaining.length === 0) return gaps;
  const count = ({ length }: Vulnerability[]): string => (length === 0 ? 'none' : String(length));
  const left = remaining.length > 0 ? ` It leaves ${remaining.length}, which \`apm audit\` shows.` : '';
  return [
    `Advisories: it clears ${count(cleared)} and brings ${count(brought)}.${left}`,
    ...brought.map((one) => `  brings ${describeVulnerability(one)}`),
    ...cleared.map((one) => `  clears ${describeVulnerability(one)}`),
    ...gaps,
  ];
}
