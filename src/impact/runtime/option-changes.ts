import type { Symptom } from '../detection.ts';
import type { OptionObservation } from '../symbolic/observe/observations.ts';
import { isReadOnly } from '../symbolic/observe/options.ts';
import { findCell } from '../symbolic/properties.ts';
import { type Executions, hasVanished, shortName, siteOf } from './executions.ts';
import { SHORTEST_KEY, isBuiltInName } from './untraced-members.ts';

type Sign = Pick<Symptom, 'level' | 'change' | 'proof' | 'basis'>;

/** Options that the project passes or assigns, and that the target no longer takes. */
export function optionChanges(runs: Executions): Symptom[] {
  return [...runs.machines.after.observer.options.values()].flatMap((now) => {
    const sign = assignment(runs, now) ?? vanished(runs, now);
    return sign ? { ...sign, target: now.target, sites: [siteOf(runs, now)] } : [];
  });
}

/** Assignments to a callback's parameter, which is recognised by its name among the package's prototypes. */
export function refusedAssignments(runs: Executions): Symptom[] {
  const { machines, kinds } = runs;
  return [...machines.after.observer.assigned.values()].flatMap((now): Symptom | [] => {
    const { target, name, origin } = now;
    const [was, is] = (['before', 'after'] as const).map((side) =>
      kinds[side].namesakesOf(now).map((kind) => isReadOnly(findCell(machines[side], kind, name))),
    );
    if (!was?.length || was.includes(true) || !is?.length || is.includes(false)) return [];
    return {
      target,
      level: 'breaking',
      basis: 'code',
      change: { kind: 'assignment-refused', name },
      proof: `Today's code lets ${name} be set. On the new version's ${origin.label} object, it is read-only.`,
      sites: [siteOf(runs, now)],
    };
  });
}

/**
 * Keys at any depth that today's code mentions and the new code never does. They may just be the project's own data.
 */
export function unreadOptions(runs: Executions): Symptom[] {
  return [...runs.machines.after.observer.options.values()]
    .filter(({ target, name, replaces }) => !replaces && !isBuiltInName(name) && hasVanished(runs, target, name))
    .map((now) => ({ ...ignored(now), target: now.target, sites: [siteOf(runs, now)] }));
}

function assignment({ machines }: Executions, { node, name, replaces }: OptionObservation): Sign | undefined {
  const was = machines.before.observer.options.get(node)?.replaces;
  if (was === undefined || was === 'read-only' || was === replaces || replaces === 'data') return undefined;
  const nature = replaces === 'read-only' ? 'read-only' : 'a method, which this overwrites';
  return {
    level: replaces === 'read-only' ? 'breaking' : 'possible',
    basis: 'code',
    change: { kind: 'assignment-refused', name },
    proof: `Today's code lets ${name} be set. In the new version's code, it is ${nature}.`,
  };
}

function vanished(runs: Executions, option: OptionObservation): Sign | undefined {
  const { target, name, call, isNested, replaces } = option;
  const fails = call && runs.machines.after.observer.calls.get(call)?.thrown;
  // The project can add a member of its own through a call, as with a mixin.
  const isAdded = (): boolean =>
    [...runs.machines.after.observer.members.values()].some((one) => one.worked && one.name === name);
  if (fails || isNested || name.length < SHORTEST_KEY || isBuiltInName(name) || !hasVanished(runs, target, name))
    return undefined;
  if (isAdded() || !(replaces || runs.vocabularies.before(target).readsOption(name))) return undefined;
  return ignored(option);
}

function ignored({ name, callee, replaces }: OptionObservation): Sign {
  const path = replaces ? undefined : shortName(callee);
  return {
    level: 'possible',
    basis: 'names',
    change: { kind: 'option-removed', name, owner: path?.split('.').at(-1) ?? null, path, now: 'ignored' },
    proof: `Today's code reads a property named ${name}, and the new version's code never mentions it.`,
  };
}
