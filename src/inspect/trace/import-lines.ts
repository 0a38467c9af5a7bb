import { sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { withoutCredentials } from '../../host/plain-text.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { ModuleReference } from '../../usage/module-references.ts';
import type { ImportSite, ProjectImport } from '../snapshot/snapshot.schema.ts';

export type ImportLine = Omit<ProjectImport, 'workspace' | 'site'> & { site: ImportSite };

const SHORT_LINE = 160;
/** Of a long line, such as a minified one, this much is kept on each side of the specifier's start. */
const MARGIN = 60;

/** A file's references as a snapshot keeps them: each with its line of source, and the exports that it takes. */
export function importLinesOf({ path, text }: TextFile, references: ModuleReference[]): ImportLine[] {
  const lines = references.length > 0 ? sourceLines(text) : [];
  return references.map(({ specifier, syntax, loading, line, column, named, uses }) => {
    const whole = lines[line - 1] ?? '';
    const kept = whole.length <= SHORT_LINE ? whole : whole.slice(Math.max(0, column - MARGIN), column + MARGIN);
    const symbols = sortedUnique([...named, ...uses].map(({ symbol }) => symbol));
    const site = { file: path, line, column, text: withoutCredentials(kept.trim()) };
    return { specifier, syntax, loading, symbols, site };
  });
}
