import { type Command, InvalidArgumentError } from 'commander';
import type { Placement } from '../../inspect/report.schema.ts';
import { action } from '../action.ts';
import { type CostFlags, costOptions, withCostFlags } from '../cost-flags.ts';
import { type SelectionFlags, withSelectionFlags } from '../options.ts';

type PreviewFlags = CostFlags & SelectionFlags & { add?: string[]; remove?: string[]; place?: Placement[] };

const previewAction = action<PreviewFlags>(async (flags, selections) => {
  const { preview } = await import('../../library/preview.ts');
  const report = await preview({ ...costOptions(flags), selections });
  const isUnknown = report.bytes.change.value === null || (flags.prepare === true && report.status !== 'ready');
  return {
    document: report,
    text: async () => (await import('../text/compare.ts')).previewText(report),
    exitStatus: report.status === 'incompatible' ? 1 : isUnknown ? 3 : 0,
  };
});

export function definePreview(program: Command): void {
  withCostFlags(withSelectionFlags(program.command('preview')))
    .description('show what an upgrade, an addition or a removal would cost, before installing')
    .argument('[selections...]', 'upgrades, written as for `apm plan`')
    .option('--add <spec>', 'add name, name@1.2.3 or apps/web:name@^2 (repeatable)', appended)
    .option('--remove <name>', 'remove name or apps/web:name (repeatable)', appended)
    .option(
      '--place <name=lane>',
      'suppose that it is loaded in the static or the dynamic lane (repeatable)',
      addPlacement,
    )
    .action(previewAction);
}

function appended(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function addPlacement(text: string, earlier: Placement[] = []): Placement[] {
  const [, name, lane] = /^(.+)=(static|dynamic)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=static or NAME=dynamic.');
  return [...earlier, { name, lane: lane as Placement['lane'] }];
}
