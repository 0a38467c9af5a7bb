import { posix } from 'node:path';
import { type StructuredPatch, parsePatch, reversePatch } from 'diff';
import { inCleanForm, sourceLines } from '../../host/text-form.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Mount } from '../mount/mount.ts';
import type { Workspace } from '../workspace.ts';
import { type ConfigUse, siteOf } from './entries.ts';
import { type ConfigOutcome, signAt } from './versions.ts';

/** How many lines from its place a hunk is looked for, as patch-package does. */
const FARTHEST_HUNK = 20;

/** Holds a patch that a script applies to node_modules against both versions. It is applied whatever version it names. */
export function holdPatch(workspace: Workspace, use: ConfigUse): ConfigOutcome {
  const { before, after } = workspace.mounts;
  const path = workspace.pathOf(use.file);
  const parts = partsOf(before.read(path) ?? '');
  const unfitOn = (mount: Mount): StructuredPatch | undefined => {
    const fits = (part: StructuredPatch): boolean =>
      isApplicable(part, textAt(mount, posix.dirname(path), part.oldFileName));
    // An install may have the patch already, and so may a new version.
    return parts.map((part) => reversePatch(part)).every(fits) ? undefined : parts.find((part) => !fits(part));
  };
  if (parts.length === 0 || unfitOn(before)) return { open: ['the patch'] };
  const unfit = unfitOn(after);
  // The patch also needs its package to stay in the parent's folder, which a mount does not show.
  if (!unfit) return use.file.includes('++') ? { open: ['the folder of the patched package'], isFamiliar: true } : {};
  const file = unfit.oldFileName?.replace(/.*node_modules\//, '');
  const proof = `It applies today, and the new version lacks the lines that it changes in ${file}. Make it again, or delete it.`;
  return signAt(siteOf(use), 'breaking', { kind: 'patch-fails', name: posix.basename(use.file) }, proof);
}

/** The changes to files that the package has. None where the text is no patch. */
function partsOf(text: string): StructuredPatch[] {
  try {
    return parsePatch(inCleanForm(text)).filter(({ oldFileName, newFileName }) =>
      [oldFileName, newFileName].every((name) => name?.includes('node_modules/')),
    );
  } catch {
    return [];
  }
}

/** Each node_modules in the path leads from one package to a dependency of it. */
function textAt(mount: Mount, folder: string, path: string = ''): string | undefined {
  const steps = path.split('node_modules/').slice(1);
  const [first = '', ...others] = steps.map((step) => packageNameOf(step.replace(/\/$/, '')) ?? '');
  const owner = others.reduce(
    (parent, name) => parent && mount.layout.packages[parent.links[name] ?? -1],
    mount.packageSeenFrom(folder, first),
  );
  return owner && mount.read(mount.folderOf(owner) + steps.at(-1)?.slice((others.at(-1) ?? first).length));
}

function isApplicable({ hunks }: StructuredPatch, text: string | undefined): boolean {
  const lines = sourceLines(text ?? '').map((line) => line.trimEnd());
  const isThere = ({ oldStart, lines: own }: StructuredPatch['hunks'][number]): boolean => {
    const expected = own.filter((line) => !/^[+\\]/.test(line)).map((line) => line.slice(1).trimEnd());
    const starts = Array.from({ length: 2 * FARTHEST_HUNK + 1 }, (_, index) => oldStart - 1 - FARTHEST_HUNK + index);
    return starts.some((start) => expected.every((line, index) => lines[start + index] === line));
  };
  return text !== undefined && hunks.every(isThere);
}
