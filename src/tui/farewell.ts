import { picksOf } from './state/rows.ts';
import type { State } from './state/state.ts';
import { nextCommands, outcomeOf } from './screens/outcome.ts';

/** The few lines that stay in the terminal when the session ends. */
export function farewell({ list, review: { plan, saved } }: State): string {
  if (saved) {
    const lines = [...outcomeOf(saved.plan), ...nextCommands(saved.plan, saved.path)];
    const rows = lines.map((spans) => `  ${spans.map(({ text }) => text).join('')}`);
    const later = plan === saved.plan ? '' : ' Later changes were not saved.';
    return [`The plan is in ${saved.name}. apm wrote nothing else.${later}`, ...rows].join('\n');
  }
  const picks = picksOf(list).map(({ row, version }) => `${row.name}@${version}`);
  const more = picks.length > 6 ? ` and ${picks.length - 6} more` : '';
  return picks.length > 0
    ? `Nothing was written. You had selected ${picks.slice(0, 6).join(', ')}${more}.`
    : 'Nothing was written.';
}
