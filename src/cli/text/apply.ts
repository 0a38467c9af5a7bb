import type {
  ApplyPreview,
  ApplySummary,
  InstallResult,
  InstallScripts,
  UndoSummary,
  WrittenFile,
} from '../../apply/apply.schema.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { PackageChange } from '../../plan/resolution.schema.ts';
import { table } from '../table.ts';
import { indented, paragraphs, titled } from './layout.ts';

const MOST_LISTED = 15;

/** `onFiles` are further lines to follow the diffs. */
export function applyPreviewText(preview: ApplyPreview, onFiles: string[] = []): string {
  const { targets, files, changes, breaking, unreviewed, needsWork, notChecked, installCommand } = preview;
  const itemLines = (items: ApplyPreview['unreviewed']): string[] =>
    shortened(items.map((item) => `${item.package}: ${item.text}`));
  return paragraphs([
    titled(
      `This moves ${counted(targets.length, 'target')}`,
      table(targets.map(({ name, from, to }) => [name, from, '→', to])),
    ),
    ...files.map((file) => fileLines(file, changes)),
    onFiles,
    titled('Breaking', breaking.flatMap(findingLines)),
    titled('Not reviewed', itemLines(unreviewed)),
    titled('Marked as needing work', itemLines(needsWork)),
    notChecked.length > 0 ? [plainLine(`Not checked for breaking changes: ${notChecked.join(', ')}.`)] : [],
    warningLines(preview.warnings),
    [installCommand ? `Then it runs: ${installCommand}` : 'Nothing will be installed.'],
    titled('Install scripts (skipping them can leave these unusable)', scriptLines(preview.installScripts)),
  ]);
}

export function applySummaryText(summary: ApplySummary): string {
  const { status, files, targets, install, reinstall, failure } = summary;
  if (status === 'declined') return 'Nothing was changed.';
  if (status === 'already-applied')
    return `${targets.length > 0 ? 'The plan is already applied.' : 'The plan moves nothing.'} Nothing was changed.`;
  const displaced = warningLines(summary.warnings.filter(({ code }) => code === 'displaced-text'));
  if (status === 'rolled-back') {
    const leftAlone = install.status === 'skipped' ? [] : ['node_modules may be incomplete, so install again.'];
    return paragraphs([
      [`Not applied: ${failure?.message}`, ...indented(install.output?.split('\n') ?? [])],
      ['The old files are restored.', ...(reinstall?.status === 'done' ? installLines(reinstall) : leftAlone)],
      displaced,
    ]);
  }
  const hasScripts = scriptLines(summary.installScripts).length > 0;
  return paragraphs([
    [
      plainLine(`Applied: wrote ${files.map(({ path }) => path).join(', ')}.`),
      ...installLines(hasScripts ? install : { ...install, rebuildCommand: null }),
    ],
    displaced,
    ['`apm undo` restores the old files.'],
  ]);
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

function fileLines({ path, isNew, diff }: WrittenFile, changes: PackageChange[]): string[] {
  const title = plainLine(isNew ? `${path} (new)` : path);
  if (diff !== null) return titled(title, diff.split('\n'));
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

function scriptLines({ packages, workspaces, unknown }: InstallScripts): string[] {
  return [
    ...packages.map(({ name, version, isNew }) => `${name}@${version}${isNew ? '  (new in this plan)' : ''}`),
    ...workspaces.map((path) => (path === '.' ? 'the project itself' : `the workspace ${path}`)),
    ...shortened(unknown.map((label) => `${label}  (unknown: it could not be looked up)`)),
  ].map(plainLine);
}

function installLines({ status, command, rebuildCommand, output }: InstallResult): string[] {
  if (status === 'skipped') return ['Nothing was installed.'];
  if (status === 'done') {
    const rebuild = rebuildCommand ? [`Install scripts did not run. To run them: ${rebuildCommand}`] : [];
    return [`Installed with: ${command}`, ...rebuild];
  }
  return [
    `The install ${status === 'failed' ? 'failed' : 'was interrupted'}.${command ? ` To try again: ${command}` : ''}`,
    ...indented(output?.split('\n') ?? []),
  ];
}

function warningLines(warnings: Diagnostic[]): string[] {
  return warnings.map(({ message }) => plainLine(`Warning: ${message}`));
}

function shortened(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  return (rest > 1 ? [...lines.slice(0, MOST_LISTED), `and ${rest} more`] : lines).map(plainLine);
}
