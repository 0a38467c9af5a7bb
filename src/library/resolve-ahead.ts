import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../impact/analysis.ts';
import { layoutChangeOf } from '../impact/mount/layout.ts';
import type { ResourceOptions } from '../impact/workers/memory.ts';
import { type Upgrade, isEstimated } from '../plan/upgrade.ts';
import { withAnalysis } from './analysis.ts';
import type { Context } from './context.ts';
import { type SelectionOptions, chooseUpgrade } from './upgrade.ts';

/**
 * Resolves selections, and gives `work` an analysis for them. The manager takes seconds, and published metadata mostly
 * leads to the same graph. So that graph is analysed meanwhile, and the result is used if the manager agrees.
 */
export async function withResolvedUpgrade<T>(
  context: Context,
  options: SelectionOptions & ResourceOptions,
  work: (upgrade: Upgrade, analysis: Analysis) => Promise<T>,
): Promise<T> {
  const { resolver, chosen } = await chooseUpgrade(context, options, 'latest');
  return withAnalysis(context, resolver.baseline.root, options, async (analysis) => {
    const mismatch = new AbortController();
    let ahead: Promise<{ upgrade: Upgrade; asked: Promise<unknown> } | null> | undefined;
    // Whatever fails here fails again for the manager's graph, and is reported then.
    const askAhead = async (): NonNullable<typeof ahead> => {
      const upgrade = await resolver.upgradeOf(chosen, { by: 'estimate' }).catch(() => null);
      if (!upgrade || isEstimated(upgrade)) return null;
      return { upgrade, asked: analysis.ask({ upgrade, dropped: mismatch.signal }).catch(() => null) };
    };
    const upgrade = await resolver.upgradeOf(chosen, { onManagerRun: () => (ahead ??= askAhead()) });
    const early = await ahead;
    if (early && isDeepStrictEqual(layoutChangeOf(early.upgrade), layoutChangeOf(upgrade))) await early.asked;
    else mismatch.abort();
    return work(upgrade, analysis);
  });
}
