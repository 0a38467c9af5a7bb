import type { Crossing } from '../evidence/crossing.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { sortedUnique } from '../host/collections.ts';
import { Analysis, type AnalysisSettings, type Question } from '../impact/analysis.ts';
import type { ResourceOptions } from '../impact/workers/memory.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Context } from './context.ts';
import type { Asked } from './repairable.ts';

type AnalysisLimits = ResourceOptions & Pick<AnalysisSettings, 'inLanes'>;

/** Opens an analysis of one root. The caller must close it. */
export async function openAnalysis(
  { project, workspace, preferences, task, inventoryOf, registryOf }: Context,
  root: InstallRoot,
  { maxMemory, workers, inLanes }: AnalysisLimits,
): Promise<Analysis> {
  const { sourceCache } = preferences;
  const settings = { ...task, maxMemory, workers, inLanes, workspace, sourceCache, inventory: await inventoryOf(root) };
  return new Analysis(project, await registryOf(root), settings);
}

/** Gives `work` one analysis for all its questions, and stops the workers afterwards. */
export async function withAnalysis<T>(
  context: Context,
  root: InstallRoot,
  limits: AnalysisLimits,
  work: (analysis: Analysis) => Promise<T>,
): Promise<T> {
  const analysis = await openAnalysis(context, root, limits);
  try {
    return await work(analysis);
  } finally {
    await analysis.close();
  }
}

interface NotedQuestion extends Pick<Question, 'overlay' | 'edited' | 'isProbe'> {
  notes?: Record<string, string>;
  /** Whose notes to read. By default, every target's. */
  crossings?: Crossing[];
}

/** Asks the analysis, and gathers release notes while its workers run. If either fails, the other is stopped. */
export async function askWithNotes(
  { task, registryOf }: Context,
  upgrade: Upgrade,
  analysis: Analysis,
  { notes, overlay, edited, isProbe, crossings = upgrade.targets }: NotedQuestion,
): Promise<Asked> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(task.signal ? [task.signal] : [])]);
  const gathering = gatherEvidence(await registryOf(upgrade.root), crossings, { ...task, signal, notes });
  const [answer, evidence] = await Promise.all([
    analysis.ask({ upgrade, overlay, edited, isProbe, evidence: gathering }),
    gathering,
  ]).finally(() => failure.abort());
  const ask: Asked['ask'] = (edits, strict, within) =>
    analysis.ask({
      upgrade,
      overlay: new Map([...(overlay ?? []), ...edits]),
      edited: sortedUnique([...(edited ?? overlay?.keys() ?? []), ...strict]),
      within,
      evidence: gathering,
    });
  return { answer, evidence, ask };
}
