import type { Command } from 'commander';
import { action } from '../action.ts';
import { type CostFlags, costOptions, withCostFlags } from '../cost-flags.ts';
import { type CommonFlags, asNumber } from '../options.ts';
import { hasTerminal, leave } from './session.ts';

type InspectFlags = CostFlags & { out?: string };

const inspectAction = action<InspectFlags>(async ({ out, ...flags }) => {
  const { inspect } = await import('../../library/inspect.ts');
  const { report, snapshot } = await inspect(costOptions(flags));
  if (out) await (await import('../../inspect/snapshot/snapshot-file.ts')).saveSnapshot(snapshot, out);
  const isWhole =
    report.status === 'ready' && !report.diagnostics.some(({ code }) => /^(?:parse-error|unreadable-file)$/.test(code));
  return {
    document: report,
    text: async () => (await import('../text/inspect.ts')).inspectText(report) + (out ? `\n\nSaved to ${out}.` : ''),
    exitStatus: isWhole ? 0 : 3,
  };
});

/** On a terminal it is interactive, unless a flag asks for a result. */
async function inspectOrOpen(this: Command): Promise<void> {
  const { os, cpu, conditions, ...flags } = this.optsWithGlobals<CommonFlags & InspectFlags>();
  if (flags.json || flags.out || flags.prepare || !hasTerminal()) return inspectAction.call(this);
  const { runInspection } = await import('../../tui/session.tsx');
  leave(await runInspection(flags, { os, cpu, conditions }));
}

const whyAction = action<{ limit?: number }>(async (options, [name = '']) => {
  const { why } = await import('../../library/inspect.ts');
  const report = await why(name, options);
  return { document: report, text: async () => (await import('../text/inspect.ts')).whyText(report), exitStatus: 0 };
});

const compareAction = action(async (_options, [before = '', after = '']) => {
  const { readSnapshot } = await import('../../inspect/snapshot/snapshot-file.ts');
  const { compareSnapshots } = await import('../../library/inspect.ts');
  const comparison = compareSnapshots(readSnapshot(before), readSnapshot(after));
  return {
    document: comparison,
    text: async () => (await import('../text/compare.ts')).comparisonText(comparison),
    exitStatus: comparison.bytes.change.value === null ? 3 : 0,
  };
});

export function defineInspect(program: Command): void {
  withCostFlags(program.command('inspect'))
    .description('show what each dependency costs, and when it is loaded')
    .option('--out <file>', 'save the snapshot, for `apm compare`')
    .action(inspectOrOpen);
  program
    .command('why')
    .description('show each chain of dependencies that leads to a package')
    .argument('<name>', 'a name, or name@range')
    .option('--limit <n>', 'the most chains to look for (default: 1000)', asNumber)
    .action(whyAction);
  program
    .command('compare')
    .description('compare two snapshots that `apm inspect --out` saved')
    .argument('<before>')
    .argument('<after>')
    .action(compareAction);
}
