import { type TextFile, readTextFile } from '../../host/files.ts';
import type { DirectMove } from '../../managers/resolver.ts';
import { withSpecifier } from '../../managers/specifier-edit.ts';
import { editedRoot } from '../../project/edited-root.ts';
import type { InstallRoot } from '../../project/install-root.ts';

export interface Rewrite extends TextFile {
  /** The text that it replaces, or null for a new file. */
  original: string | null;
}

/**
 * The manifests and catalog files with their final specifiers, and the resulting root. They are edited from the user's
 * own text and never read back from the stage, so a resolver's edits can't leak in.
 */
export async function withMovesWritten(
  root: InstallRoot,
  moves: Pick<DirectMove, 'site' | 'before' | 'after'>[],
): Promise<{ root: InstallRoot; rewrites: Rewrite[] }> {
  const manifests = new Map([...root.manifests.values()].map(({ path, text }) => [path, text]));
  const rewrites = new Map<string, Rewrite>();
  for (const { site, after } of moves.filter((move) => move.before !== move.after)) {
    const path = site.file;
    const original = manifests.get(path) ?? readTextFile(root.directory, path)?.text ?? '';
    const text = await withSpecifier(rewrites.get(path) ?? { path, text: original }, site.keys, after);
    rewrites.set(path, { path, original, text });
  }
  const texts = new Map([...rewrites].map(([path, { text }]) => [path, text]));
  return { root: editedRoot(root, texts, moves), rewrites: [...rewrites.values()] };
}
