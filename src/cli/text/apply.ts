import type { ApplyPreview, ApplySummary, UndoSummary, WrittenFile } from '../../apply/apply.schema.ts';
import {
  applyParagraphs,
  installLines,
  movingLines,
  scriptLines,
  shortened,
  warningLines,
} from '../../apply/wording.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { titleOf } from '../../plan-file/repairs.ts';
import type { PackageChange } from '../../plan/resolution.schema.ts';
import { table } from '../table.ts';
import { indented, paragraphs, titled } from './layout.ts';

/** `onFiles` are further lines to follow the diffs. */
export function applyPreviewText(preview: ApplyPreview, onFiles: string[] = []): string {
  const { targets, files, changes, breaking, unreviewed, needsWork, notChecked, installCommand } = preview;
  if (preview.status === 'already-applied')
    return `The plan is in place, and some of it is not built. This runs: ${installCommand}`;
  const edited = preview.editedSources;
  const moves = files.some(({ role }) => role !== 'source');
  const itemLines = (items: ApplyPreview['unreviewed']): string[] =>
    shortened(items.map((item) => `${item.package}: ${item.text}`));
  return paragraphs([
    moves
      ? titled(
          `This moves ${counted(targets.length, 'target')}`,
          table(targets.map(({ name, from, to }) => [name, from, '→', to])),
        )
      : [],
    edited.length > 0
      ? [
          `${moves ? 'It also' : 'This moves no package. It'} edits ${counted(edited.length, 'source file')}. Read each diff.`,
        ]
      : [],
    ...files.map((file) => fileLines(file, changes)),
    onFiles,
    titled('Breaking', breaking.flatMap(findingLines)),
    titled('Not reviewed', itemLines(unreviewed)),
    titled('Marked as needing work', itemLines(needsWork)),
    notChecked.length > 0 ? [plainLine(`Not checked for breaking changes: ${notChecked.join(', ')}.`)] : [],
    warningLines(preview.warnings),
    [installCommand ? `Then it runs: ${installCommand}` : 'Nothing will be installed.'],
    titled('Install scripts (what does not move stays as it was built)', scriptLines(preview.installScripts)),
    titled('Built today, and left unbuilt unless the scripts run', movingLines(preview.installScripts)),
  ]);
}

export function applySummaryText(summary: ApplySummary): string {
  return paragraphs(applyParagraphs(summary));
}

export function undoText({ status, files, install, warnings }: UndoSummary): string {
  if (status === 'discarded') return 'The journal is discarded, and the files stay as they are.';
  return paragraphs([
    titled('Undone', table(files.map(({ path, action }) => [action, path]))),
    installLines(install),
    warningLines(warnings),
  ]);
}

export function findingLines({ summary, sites }: Finding): string[] {
  return [
    plainLine(summary),
    ...indented(shortened(sites.map(({ file, line, column }) => `${file}:${line}:${column}`))),
  ];
}

function fileLines({ diff, ...file }: WrittenFile, changes: PackageChange[]): string[] {
  const title = titleOf(file);
  if (diff !== null) return [title, ...indented(diff.split('\n'))];
  const rowOf = ({ name, from, to }: PackageChange): string[] => [
    name,
    from.join(', '),
    '→',
    to.join(', ') || 'removed',
  ];
  // An added package is new code to trust, so none is left out.
  const added = changes
    .filter(({ from }) => from.length === 0)
    .map(({ name, to }) => `${name}@${to.join(', ')} is added`);
  const others = table(changes.filter(({ from }) => from.length > 0).map(rowOf));
  return [title, ...indented([...shortened(others), ...added.map(plainLine)])];
}
