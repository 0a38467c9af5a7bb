import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { plainLine } from '../host/plain-text.ts';
import type { ApplySummary, InstallResult, InstallScripts } from './apply.schema.ts';

// The words that the commands and the session share.

const MOST_LISTED = 15;

export const VERIFY_HEADLINES = {
  verified: 'Verified',
  failed: 'Verification failed',
  incomplete: 'Nothing failed, but some evidence is missing',
};

/** How an apply ended, as paragraphs of lines. */
export function applyParagraphs(summary: ApplySummary): string[][] {
  const { status, files, targets, install, reinstall, failure } = summary;
  if (status === 'declined') return [['Nothing was changed.']];
  if (status === 'already-applied')
    return [
      [`${targets.length > 0 ? 'The plan is already applied.' : 'The plan moves nothing.'} Nothing was changed.`],
    ];
  const displaced = warningLines(summary.warnings.filter(({ code }) => code === 'displaced-text'));
  if (status === 'rolled-back') {
    const leftAlone = install.status === 'skipped' ? [] : ['node_modules may be incomplete, so install again.'];
    return [
      [`Not applied: ${failure?.message}`, ...outputLines(install.output)],
      ['The old files are restored.', ...(reinstall?.status === 'done' ? installLines(reinstall) : leftAlone)],
      displaced,
    ];
  }
  return [
    [
      plainLine(`Applied: wrote ${files.map(({ path }) => path).join(', ')}.`),
      ...installLines(hasInstallScripts(summary.installScripts) ? install : { ...install, rebuildCommand: null }),
    ],
    displaced,
    ['`apm undo` restores the old files.'],
  ];
}

export function hasInstallScripts({ packages, workspaces, unknown }: InstallScripts): boolean {
  return packages.length + workspaces.length + unknown.length > 0;
}

export function scriptLines({ packages, workspaces, unknown }: InstallScripts): string[] {
  return [
    ...packages.map(({ name, version, isNew }) => `${name}@${version}${isNew ? '  (new in this plan)' : ''}`),
    ...workspaces.map((path) => (path === '.' ? 'the project itself' : `the workspace ${path}`)),
    ...shortened(unknown.map((label) => `${label}  (unknown: it could not be looked up)`)),
  ].map(plainLine);
}

export function installLines({ status, command, rebuildCommand, output }: InstallResult): string[] {
  if (status === 'skipped') return ['Nothing was installed.'];
  if (status === 'done') {
    const rebuild = rebuildCommand ? [`Install scripts did not run. To run them: ${rebuildCommand}`] : [];
    return [`Installed with: ${command}`, ...rebuild];
  }
  return [
    `The install ${status === 'failed' ? 'failed' : 'was interrupted'}.${command ? ` To try again: ${command}` : ''}`,
    ...outputLines(output),
  ];
}

export function warningLines(warnings: Diagnostic[]): string[] {
  return warnings.map(({ message }) => plainLine(`Warning: ${message}`));
}

export function shortened(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  return (rest > 1 ? [...lines.slice(0, MOST_LISTED), `and ${rest} more`] : lines).map(plainLine);
}

function outputLines(output: string | null): string[] {
  return output?.split('\n').map((line) => `  ${line}`) ?? [];
}
