import { structuredPatch } from 'diff';
import { withoutCredentials } from '../host/plain-text.ts';
import { inCleanForm } from '../host/text-form.ts';

/** A change as unified hunks, for reading. */
export function hunksOf(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', inCleanForm(before), inCleanForm(after), '', '', { context: 2 });
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return withoutCredentials(lines.filter((line) => !line.startsWith('\\')).join('\n'));
}
