import type { ApplyPreview, ApplySummary, UndoSummary, WrittenFile } from '../../apply/apply.schema.ts';
import {
  applyParagraphs,
  installLines,
  movingLines,
  scriptLines,
  shortened,
  warningLines,
} from '../../apply/wording.ts';
import { sortedUnique } from '../../host/collections.ts';
import { counted, firstFew, plainLine } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { titleOf } from '../../plan-file/repairs.ts';
import { lockSummary } from '../../reports/outcomes.ts';
import { itemLine } from '../../reports/review-tasks.ts';
import { table } from '../table.ts';
import { indented, paragraphs, titled } from './layout.ts';

/** `onFiles` are further lines to follow the diffs. */
export function applyPreviewText(preview: ApplyPreview, { review }: Plan, onFiles: string[] = []): string {
  const { targets, files, breaking, unreviewed, needsWork, notChecked, installCommand } = preview;
  if (preview.status === 'already-applied')
    return `The plan is in place, and some of it is not built. This runs: ${installCommand}`;
  const edited = preview.editedSources;
  const moves = files.some(({ role }) => role !== 'source');
  const notes = unreviewed.filter((item) => review.checklist.some(({ id }) => id === item.id));
  const leads = unreviewed.filter((item) => !notes.includes(item) && !breaking.some(({ id }) => id === item.id));
  const onNotes = `${counted(notes.length, 'checklist item')} on ${firstFew(sortedUnique(notes.map((item) => item.package)), 3)}. \`apm review\` steps through the checklist.`;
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
    titled('Breaking', breaking.flatMap(findingLines)),
    ...files.map((file) => fileLines(file, preview)),
    onFiles,
    titled('Not reviewed', [...shortened(leads.map(itemLine)), ...(notes.length > 0 ? [plainLine(onNotes)] : [])]),
    titled('Marked as needing work', shortened(needsWork.map(itemLine))),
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

/** A lock shows the versions that it gains besides the targets, since those are new code to trust. */
function fileLines({ diff, ...file }: WrittenFile, { changes, targets }: ApplyPreview): string[] {
  const title = titleOf(file);
  if (diff !== null) return [title, ...indented(diff.split('\n'))];
  const arrivals = changes.flatMap(({ name, from, to }) => {
    const isTarget = (version: string): boolean => targets.some((one) => one.name === name && one.to === version);
    const gained = to.filter((version) => !from.includes(version) && !isTarget(version));
    return gained.length > 0 ? { name, from: from.join(', '), to: to.join(', ') } : [];
  });
  const moved = arrivals.flatMap(({ name, from, to }) => (from ? [[name, from, '→', to]] : []));
  // An added package is never left out.
  const added = arrivals.flatMap(({ name, from, to }) => (from ? [] : `${name}@${to} is added`));
  return [`${title}: ${lockSummary(changes)}`, ...indented([...shortened(table(moved)), ...added.map(plainLine)])];
}
