import { parse, stringify } from '@yarnpkg/lockfile';
import { messageOf } from '../../../host/errors.ts';
import type { TextFile } from '../../../host/files.ts';
import { type JsonObject, malformed, nestsTooDeep, refuseConflictMarkers } from '../../../host/json.ts';
import { LIMITS } from '../../../host/limits.ts';
import { inCleanForm } from '../../../host/text-form.ts';

const TOO_DEEP = new RegExp(`^ {${2 * LIMITS.nesting}} *\\S`, 'm');

/** Parses a lock in Yarn Classic's own syntax. */
export function parseClassic(file: TextFile): JsonObject {
  // The parser would merge both sides of a conflict.
  refuseConflictMarkers(file);
  if (TOO_DEEP.test(file.text)) throw nestsTooDeep(file.path);
  try {
    // The parser reads a line of spaces as an indent, and hangs on a comment at the very end of the text.
    return parse(`${inCleanForm(file.text).replace(/^[ \t]+$/gm, '')}\n`).object;
  } catch (error) {
    // Its message can quote the file's secrets.
    const line = / (\d+):\d+ in lockfile$/.exec(messageOf(error))?.[1];
    throw malformed(file.path, `it is not in Yarn 1's syntax${line ? ` (line ${line})` : ''}`);
  }
}

export function printClassic(entries: JsonObject): string {
  return stringify(entries);
}
