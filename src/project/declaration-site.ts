import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { inCleanForm } from '../host/text-form.ts';
import { DEPENDENCY_FIELDS } from '../managers/manifest.ts';

/** Where a manifest's text declares a package. Lines and columns count from 1. */
export function declarationIn(manifest: string, name: string): { line: number; column: number } | undefined {
  const text = inCleanForm(manifest);
  const tree = parseTree(text);
  const entry = tree && DEPENDENCY_FIELDS.map((field) => findNodeAtLocation(tree, [field, name])).find(Boolean);
  const lines = entry?.parent && text.slice(0, entry.parent.offset).split('\n');
  return lines && { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
