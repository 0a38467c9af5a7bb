import { groupBy, remembered, sortedBy } from '../../host/collections.ts';
import { withoutCredentials } from '../../host/plain-text.ts';
import { sourceLines } from '../../host/text-form.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Project } from '../../project/project.ts';
import { readableText } from '../../project/readable-text.ts';
import type { RemainingLine } from '../fix/fix.schema.ts';

export type LineAdvice = Pick<RemainingLine, 'finding' | 'before' | 'after' | 'guidance'>;

const LONGEST_CODE = 200;

/** One entry for each line of each finding, with what it takes to mend it. */
export function workList(findings: Finding[], advice: LineAdvice[], textOf: (path: string) => string): RemainingLine[] {
  const files = new Map<string, string[]>();
  const lines = findings.flatMap((finding) => {
    const bare = { before: null, after: null, ...finding.declaration, guidance: finding.note?.text ?? null };
    const { before, after, guidance } = advice.find((one) => one.finding === finding.id) ?? bare;
    return [...groupBy(finding.sites, lineOf).values()].map((sites) => {
      const [{ file, line }] = sites;
      const text = remembered(files, file, () => sourceLines(textOf(file)))[line - 1] ?? '';
      const code = withoutCredentials(text).trim().slice(0, LONGEST_CODE);
      return { ...finding, sites, finding: finding.id, file, line, code, before, after, guidance };
    });
  });
  return inLineOrder(lines);
}

/** Reads the source as a plan's edits leave it. */
export function editedText({ repairs }: Plan, project: Project): (path: string) => string {
  return (path) => repairs.files.find((file) => file.path === path)?.after ?? readableText(project, path);
}

export function inLineOrder(lines: RemainingLine[]): RemainingLine[] {
  return sortedBy(
    lines,
    ({ file }) => file,
    ({ line }) => line,
    ({ finding }) => finding,
  );
}
