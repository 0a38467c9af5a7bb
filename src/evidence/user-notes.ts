import { basename } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import { didYouMean } from '../host/suggestion.ts';
import { type Crossing, crosses } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { recordOf } from './record.ts';
import { guideSections } from './text/guide.ts';

/** The guides that the user gave, less their sections on releases that are not crossed. Paths start at the working directory. */
export function userNotes(files: Record<string, string>, crossings: Crossing[]): EvidenceRecord[] {
  return Object.entries(files).flatMap(([name, path]) => {
    const concerned = crossings.filter((crossing) => crossing.name === name);
    const [first] = concerned;
    if (!first) throw notUpgraded(name, crossings);
    return guideSections(readGuide(path), first.packageName, null)
      .filter(({ version }) => version === null || concerned.some((crossing) => crosses(crossing, version)))
      .map((section) => recordOf(section, { package: name, kind: 'user-notes', source: `your ${basename(path)}` }));
  });
}

function readGuide(path: string): string {
  const text = readTextFile(process.cwd(), path, LIMITS.sourceBytes)?.text;
  if (text?.trim() && !text.includes('\0')) return text;
  const cause = text === undefined ? 'there is no such file' : text.trim() ? 'it is not text' : 'it is empty';
  throw new ApmError('unreadable-file', `Can't read ${path}: ${cause}.`, {
    hint: 'Give --notes a Markdown or text file, by its path from the working directory.',
  });
}

function notUpgraded(name: string, crossings: Crossing[]): ApmError {
  const names = crossings.map((crossing) => crossing.name);
  return new ApmError('invalid-option', `There are notes for ${name}, which is not being upgraded.`, {
    hint: didYouMean(name, names) ?? 'Select it too, or leave its notes out.',
  });
}
