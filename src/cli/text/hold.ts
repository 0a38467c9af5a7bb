import { counted, plainLine, shellWord } from '../../host/plain-text.ts';
import { describeHold } from '../../project/holds/hold.ts';
import type { HoldsReport } from '../../project/holds/holds.schema.ts';
import { table } from '../table.ts';
import { paragraphs } from './layout.ts';

export function holdText({ change, holds, warnings }: HoldsReport): string {
  if (change) {
    const { name, action, file } = change;
    const standing = holds
      .filter((each) => each.name === name)
      .map((each) => `${name} is ${describeHold(each)}${each.hasRunOut ? ', a day that has already passed' : ''}.`);
    const effects = warnings.flatMap(({ code, message }) =>
      ['hold-hides-cure', 'hold-passed'].includes(code) ? message : [],
    );
    return [...(action === 'released' ? [`Lifted the hold on ${name} in ${file}.`] : []), ...standing, ...effects]
      .map(plainLine)
      .join('\n');
  }
  const runOut = holds.filter(({ hasRunOut }) => hasRunOut);
  const rows = holds.map(({ name, range, until, hasRunOut, source, reason }) => [
    name,
    range ?? 'stays',
    hasRunOut ? `ran out ${until}` : (until ?? ''),
    source,
    reason ?? '',
  ]);
  const summary = `${counted(holds.length, 'hold')}${runOut.length > 0 ? `, of which ${runOut.length} ran out` : ''}.`;
  return paragraphs([
    [holds.length > 0 ? summary : 'No package is held. `apm hold NAME --reason TEXT` holds one.'],
    holds.length > 0 ? table([['package', 'within', 'until', 'source', 'reason'], ...rows]) : [],
    warnings.map(({ message }) => plainLine(message)),
    runOut.map(({ name }) => `Renew the hold on ${name}, or remove it: apm hold --release ${shellWord(name)}`),
  ]);
}
