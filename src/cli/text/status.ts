import type { RootStatus, StatusReport } from '../../candidates/status.schema.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import { table } from '../table.ts';
import { freshnessLines } from './freshness.ts';
import { indented, workspaceTitle } from './layout.ts';

const VERDICTS = {
  current: 'Current: no dependency has a newer version.',
  outdated: 'Outdated. `apm list` ranks the upgrades.',
  unknown: 'Unknown: nothing newer was found, but not everything could be checked.',
};

const INSTALLED = {
  matches: 'matches the lock',
  differs: 'differs from the lock',
  absent: 'nothing',
  unknown: 'unknown',
};

export function statusText({ roots, currency, freshness }: StatusReport): string {
  return [VERDICTS[currency], ...roots.map(rootText), ...freshnessLines(freshness)].join('\n\n');
}

function rootText(root: RootStatus): string {
  const tally = (['current', 'outdated', 'unknown'] as const)
    .map((currency) => [root.direct.filter((entry) => entry.currency === currency).length, currency] as const)
    .filter(([count]) => count > 0)
    .map((entry) => entry.join(' '));
  const packages = root.instances === null ? '' : `, ${counted(root.instances, 'package')}`;
  const facts = [
    ['manager', root.manager ?? (root.support === 'full' ? 'none named, so npm' : 'unknown')],
    ['lock', root.lockfile ? `${root.lockfile} (format ${root.lockVersion ?? 'unknown'}${packages})` : 'none'],
    ['installed', INSTALLED[root.installed]],
    ['workspaces', root.workspaces.join(', ')],
    ['declared', tally.join(', ') || 'nothing from a registry'],
  ];
  const lines = [
    ...(root.ecosystem === 'JavaScript' ? table(facts) : []),
    ...root.diagnostics.map(({ message }) => `! ${plainLine(message)}`),
  ];
  const title = `${workspaceTitle(root.path)} (${root.ecosystem}${root.support === 'full' ? '' : `, ${root.support}`})`;
  return [title, ...indented(lines)].join('\n');
}
