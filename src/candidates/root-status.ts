import { groupBy, sortedBy, sortedUnique } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { exists } from '../host/files.ts';
import { firstFew } from '../host/plain-text.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { InstalledState } from '../managers/manager.ts';
import { projectPath } from '../project/install-root.ts';
import type { UnreadRoot } from '../project/project.ts';
import { type FailureCode, NEXT_STEP } from '../registry/lookup.ts';
import { type Assessment, canMove } from './assessment.ts';
import type { AssessedRow } from './candidates.ts';
import { skippedIn } from './dependency-rows.ts';
import type { Currency, RootStatus } from './status.schema.ts';

/** The whole is outdated if any part is, and otherwise unknown if any part is. */
export function overallCurrency(parts: Currency[]): Currency {
  return parts.includes('outdated') ? 'outdated' : parts.includes('unknown') ? 'unknown' : 'current';
}

export async function rootStatus(
  inventory: Inventory,
  rows: AssessedRow[],
  workspace: string | null,
): Promise<RootStatus> {
  const { root, lock, support, obstacle } = inventory;
  const withoutLock: InstalledState = {
    state: exists(root.directory, 'node_modules') ? 'unknown' : 'absent',
    diagnostics: [],
  };
  const installed = lock?.graph ? await root.manager.readInstalled(root, lock) : withoutLock;
  const direct = rows.flatMap(({ row, assessment }) =>
    row.declarations.map((declaration) => ({
      workspace: declaration.workspace,
      name: declaration.name,
      field: declaration.field,
      range: declaration.range,
      version: assessment.current,
      versionSource: assessment.currentSource,
      latest: assessment.latest,
      currency: currencyOf(assessment),
    })),
  );
  return {
    path: root.path,
    ecosystem: 'JavaScript',
    manager: root.managerName,
    lockfile: root.lockfile && projectPath(root, root.lockfile),
    lockVersion: lock?.version ?? null,
    support,
    currency: overallCurrency([...direct.map(({ currency }) => currency), obstacle ? 'unknown' : 'current']),
    installed: installed.state,
    instances: lock?.graph
      ? [...lock.graph.instances.values()].filter(({ source }) => source !== 'workspace').length
      : null,
    workspaces: sortedUnique(root.workspaces.map(({ path }) => path)),
    direct: sortedBy(
      direct,
      (entry) => entry.workspace,
      ({ name }) => name,
      ({ field }) => field,
    ),
    skipped: skippedIn([inventory], workspace),
    diagnostics: sortedBy(
      [...inventory.diagnostics, ...installed.diagnostics, ...lookupFailures(rows)],
      ({ code }) => code,
      ({ message }) => message,
    ),
  };
}

export function unreadRootStatus({ path, ecosystem, diagnostic }: UnreadRoot): RootStatus {
  const nothingRead = { manager: null, lockfile: null, lockVersion: null, instances: null, direct: [], skipped: [] };
  const unknown = { support: 'inspection-only', currency: 'unknown', installed: 'unknown' } as const;
  return { path, ecosystem, ...nothingRead, ...unknown, workspaces: [path], diagnostics: [diagnostic] };
}

const NAMES_SHOWN = 3;

/** One message for each cause, however many packages share it. */
export function lookupFailures(rows: AssessedRow[]): Diagnostic[] {
  const failures = rows.flatMap(({ row, assessment: { cause } }) => (cause ? [{ name: row.name, ...cause }] : []));
  const diagnostics = [...groupBy(failures, ({ message }) => message)].map(([message, group]) => {
    const names = sortedUnique(group.map(({ name }) => name));
    const { code } = group[0];
    const nextStep = code in NEXT_STEP ? ` ${NEXT_STEP[code as FailureCode]}` : '';
    return { code, message: `Can't look up ${firstFew(names, NAMES_SHOWN)}: ${message}.${nextStep}` };
  });
  return sortedBy(diagnostics, ({ message }) => message);
}

function currencyOf(assessment: Assessment): Currency {
  if (assessment.availability === 'unknown') return 'unknown';
  return canMove(assessment) ? 'outdated' : 'current';
}
