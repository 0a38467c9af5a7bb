import { sortedUnique } from '../../host/collections.ts';
import { counted, listed, plainLine, shellWord } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { byRemedy } from '../../plan/blockers.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import { parseSelection } from '../../plan/targets/selection.ts';
import { table } from '../table.ts';
import { titled } from './layout.ts';
import { type RepeatedFlags, repeatedFlags } from './repeated-flags.ts';

/** How a plan was asked for. */
export interface PlanCall extends RepeatedFlags {
  /** The command and its own flags, where that is not `plan`. */
  command?: string;
  /** It takes every package up to `target`, but for `without`. */
  isSweep?: boolean;
  target?: string;
  without?: string[];
  withCompanions?: boolean;
  out?: string;
}

const MOST_TOLD_IN_FULL = 3;

/** What has no remedy comes first, then each remedy, then the command that goes on. */
export function blockerParagraphs(plan: Plan, call: PlanCall): string[][] {
  return [...byRemedy(plan.blockers).map(blockerLines), wayOnLines(plan, call)];
}

function blockerLines(blockers: [Blocker, ...Blocker[]]): string[] {
  const { code, remedy, companions } = blockers[0];
  const blocked = sortedUnique(blockers.flatMap((blocker) => blocker.package ?? []));
  const isMany = remedy.length > 0 && blockers.length > MOST_TOLD_IN_FULL;
  const moves = remedy.map((selection) => {
    const { from, crossesMajor } = companions.find(({ name }) => name === parseSelection(selection).name) ?? {};
    return [shellWord(selection), from ? `from ${from}` : '', crossesMajor ? 'a major' : ''];
  });
  return [
    ...(isMany
      ? [plainLine(`${code}: ${counted(blockers.length, 'package')} hold ${listed(blocked)} back.`)]
      : blockers.map((blocker) => `${blocker.code}: ${blocker.message.replaceAll('\n', '\n  ')}`)),
    ...titled('Remedy: pass --with-companions, or also select these:', table(moves)),
    ...sortedUnique(blockers.flatMap(({ fallback }) => fallback ?? [])).map(
      (fallback) => `Fallback: select ${shellWord(fallback)}, the highest version that fits`,
    ),
  ];
}

/** A command for the same request, without the packages that stay blocked. Companions are worked out again. */
function wayOnLines({ blockers, request, targets }: Plan, call: PlanCall): string[] {
  const stuck = blockers.filter(({ remedy }) => remedy.length === 0);
  const without = sortedUnique(stuck.flatMap((blocker) => blocker.without));
  const companions = targets.filter(({ origin }) => origin === 'companion').map(({ name }) => name);
  const rest = request.selections.filter((text) => ![...without, ...companions].includes(parseSelection(text).name));
  if (without.length === 0 || rest.length === 0) return [];
  const isRemedied = blockers.some((each) => each.remedy.length > 0 && !without.includes(each.package ?? ''));
  const flags = [
    ...(companions.length > 0 || isRemedied || call.withCompanions ? ['--with-companions'] : []),
    ...(request.keepOperator ? ['--keep-operator'] : []),
    ...repeatedFlags({ ...call, trustProject: request.trustProject }),
    ...(call.out ? [`--out ${shellWord(call.out)}`] : []),
  ];
  const sweep = [
    ...(call.target ? ['--target', call.target] : []),
    '--without',
    sortedUnique([...(call.without ?? []), ...without]).join(','),
  ];
  return [
    plainLine(`To go on without ${listed(without)}:`),
    plainLine(
      `  apm ${call.command ?? 'plan'} ${[...(call.isSweep ? sweep : rest).map(shellWord), ...flags].join(' ')}`,
    ),
  ];
}
