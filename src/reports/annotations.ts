import { groupBy, sortedBy } from '../host/collections.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { tallyOf } from './outcomes.ts';
import { type Remark, remarksOf } from './remarks.ts';
import { SourceLines } from './sources.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands that GitHub Actions shows on the lines. `directory` is the project's. */
export function checkAnnotations(report: CheckReport, directory: string): string {
  const sources = new SourceLines(directory);
  // GitHub shows only ten of each level for a step, so every cause gets its first line in before any gets a second.
  const turns = [...groupBy(remarksOf(report, sources), ({ cause }) => cause).values()].flatMap((same) =>
    same.map((remark, turn) => ({ remark, turn })),
  );
  const commands = sortedBy(turns, ({ turn }) => turn).map(({ remark }) => commandOf(remark, sources));
  // The runner treats any log line as a possible command, so the summary line contains only apm's own words.
  return `${[...commands, report.verdicts.length > 0 ? tallyOf(report.verdicts) : 'No upgrade was checked.'].join('\n')}\n`;
}

function commandOf({ level, title, message, place }: Remark, sources: SourceLines): string {
  const { file, line, column, endLine = line, endColumn } = place;
  // Columns are refused on an annotation of several lines.
  const extent = endLine > line ? { endLine } : { col: column, ...(endColumn ? { endColumn } : {}) };
  const properties = Object.entries({ file: sources.pathInRepository(file), line, ...extent, title }).map(
    ([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${COMMANDS[level]} ${properties.join(',')}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
