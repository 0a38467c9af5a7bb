import { type Analysis, analyse } from '../impact/analysis.ts';
import { moversOf } from '../impact/movers.ts';
import type { ResourceOptions } from '../impact/workers/memory.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { scanUsage } from '../usage/scan.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import type { Context } from './context.ts';

export interface CodeOptions extends ResourceOptions {
  /** Text to analyse in place of what is on disk, by each file's path in the project. Every fault in it is reported, old or new. */
  overlay?: Map<string, string>;
}

/** What the code and types of both versions show, without release notes. */
export async function analyseUpgrade(
  context: Context,
  upgrade: Upgrade,
  { overlay, maxMemory, workers }: CodeOptions,
): Promise<Analysis & { usage: UsageIndex }> {
  const { project, workspace, preferences, task } = context;
  const movers = moversOf(upgrade);
  const usage = await scanUsage(project, {
    ...task,
    names: Object.keys(movers),
    workspaces: workspace === null ? upgrade.root.workspaces.map(({ path }) => path) : [workspace],
    sourceCache: preferences.sourceCache,
    overlay,
  });
  const inputs = { project, upgrade, movers, usage, workspace, overlay };
  const analysis = await analyse(inputs, await context.registryOf(upgrade.root), { ...task, maxMemory, workers });
  return { ...analysis, usage };
}
