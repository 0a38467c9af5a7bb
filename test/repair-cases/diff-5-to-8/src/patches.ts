import { parsePatch, structuredPatch } from 'diff';
import type { Hunk } from 'diff';
import type { ParsedDiff } from 'diff';

const heading = (hunk: Hunk): string => '-' + hunk.oldStart + ' +' + hunk.newStart;

export function headings(older: string, newer: string): string[] {
  return structuredPatch('a', 'b', older, newer).hunks.map(heading);
}

export function touchedFiles(patch: string): (string | undefined)[] {
  const files: ParsedDiff[] = parsePatch(patch);
  return files.map((file) => file.newFileName);
}
