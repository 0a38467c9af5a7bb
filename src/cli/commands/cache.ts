import { Argument, type Command } from 'commander';
import { formatBytes } from '../../host/limits.ts';
import { action } from '../action.ts';
import { table } from '../table.ts';

export function defineCache(program: Command): void {
  program
    .command('cache')
    .description("show what apm's cache holds, or clear it")
    .addArgument(new Argument('[action]').choices(['show', 'clear']))
    .option('--clear', 'the same as `apm cache clear`')
    .action(
      action<{ clear?: boolean }>(async (flags, [verb]) => {
        const { cache } = await import('../../library/cache.ts');
        const report = await cache({ clear: flags.clear || verb === 'clear' });
        const rows = report.folders.map(({ name, entries, bytes }) => [
          `  ${name}`,
          String(entries),
          formatBytes(bytes),
        ]);
        const summary = `${report.directory}: ${formatBytes(report.bytes)} of at most ${formatBytes(report.limitBytes)}`;
        return { document: report, text: () => [summary, ...table(rows, [1, 2])].join('\n'), exitStatus: 0 };
      }),
    );
}
