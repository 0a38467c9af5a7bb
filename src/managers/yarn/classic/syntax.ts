import { parse, stringify } from '@yarnpkg/lockfile';
import { messageOf } from '../../../host/errors.ts';
import type { TextFile } from '../../../host/files.ts';
import { type JsonObject, malformed, refuseConflictMarkers } from '../../../host/json.ts';
import { inCleanForm } from '../../../host/text-form.ts';

/** Parses a lock in Yarn Classic's own syntax. */
export function parseClassic(file: TextFile): JsonObject {
  // The parser would merge both sides of a conflict.
  refuseConflictMarkers(file);
  try {
    // It takes a line of spaces for an indent, and never returns from a comment that ends the text.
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
