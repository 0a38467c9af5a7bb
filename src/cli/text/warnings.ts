import { groupBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { plainLine } from '../../host/plain-text.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';

const MOST_ALIKE = 3;
/** These warnings repeat for each package, so one example is enough. */
const REPEATING = [
  'already-there',
  'existing-peer-conflict',
  'missing-peer',
  'needs-newer-node',
  'optional-peer-mismatch',
  'overridden-peer',
  'platform-bound',
  'shared-catalog',
  'too-young',
];

/** The warnings that the verdicts have not told already. Many of one kind are folded, unless `isVerbose`. `source` shows them all. */
export function warningMessages(
  warnings: Diagnostic[],
  verdicts: Verdict[],
  isVerbose: boolean,
  source: string = '--verbose',
): string[] {
  const isNodeTold = verdicts.some(({ reasons }) => reasons.some(({ code }) => code === 'node-floor-raised'));
  const untold = warnings.filter(({ code }) => isVerbose || !(isNodeTold && code === 'needs-newer-node'));
  return [...groupBy(untold, ({ code }) => code)].flatMap(([code, same]) =>
    isVerbose || same.length <= MOST_ALIKE || !REPEATING.includes(code)
      ? same.map(({ message }) => plainLine(message))
      : plainLine(`${same[0].message} ${source} has ${same.length - 1} more like that.`),
  );
}
