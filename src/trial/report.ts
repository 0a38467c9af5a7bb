import type { ApplyPreview } from '../apply/apply.schema.ts';
import { sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { firstFew, workspaceInWords } from '../host/plain-text.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { SearchOutcome } from './search.ts';
import type { TestbedSetup } from './testbed.ts';
import type { TriedMove, TryReport } from './try.schema.ts';

const MOST_NAMED = 4;

export function tryReportOf(
  { status, culprits, kept, unreliable, runs }: SearchOutcome<Target[]>,
  preview: ApplyPreview,
  { scripts, runScripts, today }: TestbedSetup,
): TryReport {
  const settled = new Set([...culprits.flatMap(({ parts }) => parts.flat(2)), ...(kept ?? []).flat()]);
  const named = culprits.map(({ parts, failure }) => ({
    targets: movesOf(parts.flat(2)),
    groups: sortedBy(
      parts.map((groups) => sortedUnique(groups.flat().map(({ name }) => name))),
      String,
    ),
    ...failure,
  }));
  // If something is installed today, its builds were copied, so only new packages are unbuilt.
  const isFresh = today.copies.length === 0;
  const { packages, workspaces } = preview.installScripts;
  const unbuilt = sortedUnique([
    ...packages.filter(({ isNew }) => isNew || isFresh).map(({ name }) => name),
    ...(isFresh ? workspaces.map(workspaceInWords) : []),
  ]);
  const skipped: Diagnostic = {
    code: 'scripts-skipped',
    message: `Install scripts did not run for ${firstFew(unbuilt, MOST_NAMED)}. If that may be the cause, pass --run-scripts.`,
  };
  return {
    schemaVersion: 1,
    status,
    fingerprint: preview.fingerprint,
    scripts,
    culprits: sortedBy(named, ({ groups }) => String(groups)),
    kept: kept && movesOf(kept.flat()),
    leftOut: kept ? movesOf(preview.targets.filter((target) => !settled.has(target))) : [],
    unreliable: sortedBy(unreliable, ({ script }) => script),
    runs,
    warnings: status !== 'passed' && !runScripts && unbuilt.length > 0 ? [skipped] : [],
  };
}

function movesOf(targets: Target[]): TriedMove[] {
  const label = ({ name, from, to }: TriedMove): string => `${name} ${from} ${to}`;
  return sortedBy(uniqueBy(targets, label), label).map(({ name, from, to }) => ({ name, from, to }));
}
