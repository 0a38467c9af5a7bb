import { inCleanForm } from '../host/text-form.ts';
import type { Reason } from '../impact/verdict.schema.ts';
import { packageNameOf, quotedSpecifiers } from '../modules/specifiers.ts';
import { compiledFiles, isCompiled } from '../plan-file/source-copy.ts';
import type { Project } from '../project/project.ts';

/** The files that differ from today's, each with its earlier text, or null where it did not exist. */
export type SourceEdits = Map<string, string | null>;

const USES_REMOVED: Reason = { code: 'uses-removed', message: 'The source no longer uses it.' };

export function editsSince(earlier: Map<string, string>, project: Project): SourceEdits {
  const now = compiledFiles(project);
  const textIn = (files: Map<string, string>, path: string): string | null => {
    const text = files.get(path);
    return text === undefined ? null : inCleanForm(text);
  };
  const paths = [...new Set([...earlier.keys(), ...now.keys()])].filter(isCompiled);
  return new Map(
    paths.filter((path) => textIn(earlier, path) !== textIn(now, path)).map((path) => [path, textIn(earlier, path)]),
  );
}

/** For each of these packages that the edited files used to import, the reason why it now has no use. */
export function removedUses(names: string[], edits: SourceEdits | null): [string, Reason][] {
  const specifiers = [...(edits?.values() ?? [])].flatMap((text) => [...quotedSpecifiers(text ?? '')]);
  const used = new Set(specifiers.map(packageNameOf));
  return names.filter((name) => used.has(name)).map((name) => [name, USES_REMOVED]);
}
