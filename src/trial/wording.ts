import { counted } from '../host/plain-text.ts';
import { INSTALL } from './runs.ts';
import type { ScriptFailure, TriedMove, TryReport, Unreliable } from './try.schema.ts';

const inWords = new Intl.ListFormat('en-GB');

const UNRELIABLE: Record<Unreliable['behaviour'], string> = {
  fails: 'without the plan',
  flakes: 'only now and then, without the plan too',
  'flakes-with-plan': 'only now and then. It passed each time without the plan',
};

export function tryHeadline({ status, scripts, culprits, kept, leftOut }: TryReport): string {
  const passes = `${inWords.format(scripts)} ${scripts.length === 1 ? 'passes' : 'pass'}`;
  if (status === 'passed') return `✓ ${passes} with the plan.`;
  if (status === 'baseline-failed') return '? The plan could not be judged, because the project fails without it too.';
  if (!kept) return '? The failure comes and goes, so no upgrade is blamed.';
  const blamed = culprits.flatMap(({ targets }) => targets).length;
  const rest = kept.length === 0 ? '' : ` ${kept.length === 1 ? 'One other passes' : `${kept.length} others pass`}.`;
  const total = counted(blamed + kept.length + leftOut.length, 'upgrade');
  return `✗ ${blamed} of ${total} ${blamed === 1 ? 'is' : 'are'} at fault.${rest}`;
}

export function describeMoves(moves: TriedMove[]): string {
  return inWords.format(moves.map(({ name, from, to }) => `${name} ${from} → ${to}`));
}

export function describeCulprit(culprit: TryReport['culprits'][number]): string {
  const together = culprit.groups.length > 1 ? ', but only together' : '';
  return `${describeFailure(culprit)} with ${describeMoves(culprit.targets)}${together}.`;
}

export function describeUnreliable(unreliable: Unreliable): string {
  return `${describeFailure(unreliable)} ${UNRELIABLE[unreliable.behaviour]}.`;
}

function describeFailure({ script, timedOut }: ScriptFailure): string {
  return `${script === INSTALL ? 'The install' : `The script ${script}`} ${timedOut ? 'runs out of time' : 'fails'}`;
}
