import { structuredPatch } from 'diff';
import { withoutCredentials } from '../host/plain-text.ts';
import { inCleanForm } from '../host/text-form.ts';

/** Invisible characters that end a line of code, or that reorder or hide text. */
const UNSEEN = /[^\P{Cc}\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
const USER_IN_URL = /\bhttps?:\/\/[^\s/"']+@/gi;

/**
 * A change as unified hunks, for reading. Nothing that it adds is hidden, because the reader consents to what is shown.
 */
export function hunksOf(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', inCleanForm(before), inCleanForm(after), '', '', { context: 2 });
  const shown = (line: string): string =>
    line
      .replace(USER_IN_URL, (url) => (before.includes(url) ? withoutCredentials(url) : url))
      .replace(UNSEEN, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`);
  return hunks
    .flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines.filter((line) => !line.startsWith('\\')).map(shown),
    ])
    .join('\n');
}
