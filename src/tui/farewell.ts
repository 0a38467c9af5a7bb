import { plainLine } from '../host/plain-text.ts';
import { lastApplyText } from './screens/apply.ts';
import { branchCommands, nextCommands, outcomeOf } from './screens/outcome.ts';
import { isApplied } from './state/applying.ts';
import { picksOf } from './state/rows.ts';
import type { State } from './state/state.ts';
import type { Line } from './text/line.ts';

const NAMED_PICKS = 6;

/** How a session ends. */
export interface Farewell {
  /** What stays in the terminal. */
  text: string;
  /** 1 where the last apply did not go through. */
  exitStatus: 0 | 1;
}

export function farewell(state: State): Farewell {
  // The terminal wraps long lines itself, and then a command can be copied whole.
  const applied = lastApplyText(state, Infinity).map(textOf);
  if (applied.length === 0) return { text: unappliedText(state), exitStatus: 0 };
  const { saved } = state.review;
  const file = saved ? ['', `The plan is in ${saved.name}.${unsavedRemark(state)}`] : [];
  const isStale = isApplied(state) && (state.jobs.verify !== undefined || state.review.isOutOfDate);
  const stale = isStale ? ['Files have changed since this was verified.', ''] : [];
  return { text: [...stale, ...applied, ...file].join('\n'), exitStatus: isApplied(state) ? 0 : 1 };
}

function unappliedText(state: State): string {
  const { saved, plan, base } = state.review;
  if (base !== null && plan && plan.targets.length > 0) {
    const rows = [...outcomeOf(plan), ...branchCommands(plan, base)].map((each) => `  ${textOf(each)}`);
    return [`Since ${plainLine(base)}. Nothing was written.`, ...rows].join('\n');
  }
  if (saved) {
    const rows = [...outcomeOf(saved.plan), ...nextCommands(saved.plan, saved.path)].map((each) => `  ${textOf(each)}`);
    return [`The plan is in ${saved.name}. apm wrote nothing else.${unsavedRemark(state)}`, ...rows].join('\n');
  }
  const picks = picksOf(state.list).map(({ row, version }) => `${row.name}@${version}`);
  const more = picks.length > NAMED_PICKS ? ` and ${picks.length - NAMED_PICKS} more` : '';
  return picks.length > 0
    ? `Nothing was written. You had selected ${picks.slice(0, NAMED_PICKS).join(', ')}${more}.`
    : 'Nothing was written.';
}

function unsavedRemark({ review }: State): string {
  return review.plan === review.saved?.plan ? '' : ' Later changes were not saved.';
}

function textOf(spans: Line): string {
  return spans.map(({ text }) => text).join('');
}
