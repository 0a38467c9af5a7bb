import { tmpdir } from 'node:os';
import { posix } from 'node:path';
import { answerOnBranch } from '../branch/answer.ts';
import { Base } from '../branch/base.ts';
import { compareRoot } from '../branch/compare-root.ts';
import { joinedReports, withFates } from '../branch/joined-reports.ts';
import { type BranchUpgrade, directMoves } from '../branch/upgrades.ts';
import { ApmError } from '../host/errors.ts';
import type { Analysis, Answer, Question } from '../impact/analysis.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { LOCKFILES } from '../managers/known-managers.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { repositoryIdentity } from '../plan-file/repository.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { repositoryAround } from '../project/repository.ts';
import type { Registry } from '../registry/registry.ts';
import { askWithNotes } from './analysis.ts';
import type { Context } from './context.ts';
import type { Asked } from './repairable.ts';

/** What the working tree's locks have changed since the merge base. */
export interface Branch {
  /** Use this context for all further work. It never uses a registry that the branch's own commits have set. */
  context: Context;
  base: Base;
  /** One for each install root in which something moved. */
  upgrades: BranchUpgrade[];
  /** The roots whose locks could not be compared, each with the cause. */
  uncompared: { path: string; error: ApmError }[];
}

export async function openBranch(context: Context, ref: string): Promise<Branch> {
  const { project, workspace, task } = context;
  task.onProgress?.({ stage: 'resolve', message: `Comparing the locks with ${ref}` });
  const base = await Base.open(project.directory, ref);
  // A submodule has a history of its own.
  const changed = context.roots
    .filter(({ directory }) => repositoryAround(directory) === repositoryAround(project.directory))
    .map((root) => ({ root, files: base.changedFiles(root) }))
    .filter(({ files }) => files.length > 0);
  const registries = new Map<InstallRoot, Registry>();
  const registryOf = async (root: InstallRoot): Promise<Registry> => registries.get(root) ?? context.registryOf(root);
  const branch: Branch = { context: { ...context, registryOf }, base, upgrades: [], uncompared: [] };
  if (changed.length === 0) return branch;

  const changedSettings = base.changedSettings(context.roots);
  await base.withRoots(context.roots, changedSettings, async (read, vacated) => {
    for (const { root, files } of changed) {
      task.signal?.throwIfAborted();
      try {
        const same = await read(root.path).catch(atBase(ref));
        const around = [...vacated, ...foldersAbove(root.path)].filter((path) => path !== root.path);
        const others = (await Promise.all(around.map((path) => read(path).catch(() => null)))).filter((one) => !!one);
        if (changedSettings.length > 0) registries.set(root, await registryAtBase(context, root, [same, ...others]));
        const upgrade = await compareRoot({
          project,
          inventory: await context.inventoryOf(root),
          same,
          others,
          isLockChanged: files.some((path) => LOCKFILES.includes(posix.basename(path)) && !project.leftOut[path]),
          registry: await registryOf(root),
        });
        const targets = upgrade?.targets.filter(({ workspaces }) => !workspace || workspaces.includes(workspace));
        if (upgrade && targets?.length) branch.upgrades.push({ ...upgrade, targets });
      } catch (error) {
        if (!(error instanceof ApmError)) throw error;
        branch.uncompared.push({ path: root.path, error });
      }
    }
  });
  if (branch.uncompared[0] && branch.upgrades.length === 0) throw branch.uncompared[0].error;
  return branch;
}

/** Like `askWithNotes`, for what a branch did. */
export async function askOnBranch(
  { context, base }: Branch,
  upgrade: BranchUpgrade,
  analysis: Analysis,
  { notes, overlay = new Map(), edited }: Pick<Question, 'overlay' | 'edited'> & { notes?: Record<string, string> },
): Promise<Asked> {
  const { project, task } = context;
  // Release notes are only read for direct dependencies that moved from one version to another.
  const crossings = directMoves(upgrade);
  const { answer, evidence, ask } = await askWithNotes(context, upgrade, analysis, {
    notes,
    overlay,
    edited,
    crossings,
  });
  const onBranch = (plain: Answer, edits: Map<string, string> = new Map()): Promise<Answer> =>
    answerOnBranch({ project, analysis, task, overlay: new Map([...overlay, ...edits]) }, base, upgrade, plain);
  return {
    answer: await onBranch(answer),
    evidence,
    ask: async (edits, strict) => onBranch(await ask(edits, strict), edits),
  };
}

/** The one report of a branch, from those of its upgrades in their order. */
export function branchReport({ context, base, upgrades, uncompared }: Branch, reports: CheckReport[]): CheckReport {
  const report = joinedReports(reports.map((one, index) => withFates(one, upgrades[index]?.targets ?? [])));
  const skipped = uncompared.map(({ path, error }) => ({
    kind: 'workspace' as const,
    name: path,
    reason: 'not-compared',
    message: error.message,
  }));
  return {
    ...report,
    repository: repositoryIdentity(context.project),
    base: { ref: base.ref, commit: base.commit },
    coverage: { ...report.coverage, skipped: [...report.coverage.skipped, ...skipped] },
    freshness: context.lookups.freshness(),
  };
}

function foldersAbove(path: string): string[] {
  return path === '.' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
}

function atBase(ref: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof ApmError)) throw error;
    throw new ApmError(error.code, `At the merge base with ${ref}: ${error.message}`, {
      hint: 'Pass a later commit, in which that file can be read, to --base.',
      exitStatus: 3,
    });
  };
}

/**
 * The registry as the base configures it, because a stranger's branch could send the user's tokens anywhere. A root
 * that the base lacks gets only the user's own settings.
 */
function registryAtBase(context: Context, root: InstallRoot, earlier: (Inventory | null)[]): Promise<Registry> {
  const plain = { registryConfig: (npmrc: Record<string, unknown>) => npmrc, releaseAge: () => null };
  const bare = { ...root, directory: tmpdir(), settings: { ...root.settings, ...plain } };
  return context.registryOf(earlier.find(Boolean)?.root ?? bare);
}
