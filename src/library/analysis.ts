import { type Evidence, gatherEvidence } from '../evidence/evidence.ts';
import { Analysis, type Answer } from '../impact/analysis.ts';
import type { ResourceOptions } from '../impact/workers/memory.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Context } from './context.ts';

/** Gives `work` one analysis for all its questions, and stops the workers afterwards. */
export async function withAnalysis<T>(
  { project, workspace, preferences, task, inventoryOf, registryOf }: Context,
  root: InstallRoot,
  { maxMemory, workers }: ResourceOptions,
  work: (analysis: Analysis) => Promise<T>,
): Promise<T> {
  const settings = {
    ...task,
    maxMemory,
    workers,
    workspace,
    sourceCache: preferences.sourceCache,
    inventory: await inventoryOf(root),
  };
  const analysis = new Analysis(project, await registryOf(root), settings);
  try {
    return await work(analysis);
  } finally {
    await analysis.close();
  }
}

/** The notes are gathered while the workers run. Where either fails, the other stops. */
export async function askWithNotes(
  { task, registryOf }: Context,
  upgrade: Upgrade,
  analysis: Analysis,
  { notes, overlay }: { notes?: Record<string, string>; overlay?: Map<string, string> },
): Promise<{ answer: Answer; evidence: Evidence }> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(task.signal ? [task.signal] : [])]);
  const gathering = gatherEvidence(await registryOf(upgrade.root), upgrade.targets, { ...task, signal, notes });
  const [answer, evidence] = await Promise.all([
    analysis.ask({ upgrade, overlay, evidence: gathering }),
    gathering,
  ]).finally(() => failure.abort());
  return { answer, evidence };
}
