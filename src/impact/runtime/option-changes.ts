import type { OptionObservation } from '../symbolic/observe/observations.ts';
import { type Comparison, type RuntimeSymptom, hasVanished, shortName, siteOf } from './comparison.ts';
import { isBuiltInName } from './untraced-members.ts';

type Change = Pick<RuntimeSymptom, 'level' | 'summary' | 'proof' | 'isByName'>;

/** A shorter key is as likely the project's own data. */
const SHORTEST_OPTION = 4;

/** Options that the project passes or assigns, and that the target no longer takes. */
export function optionChanges(comparison: Comparison): RuntimeSymptom[] {
  return [...comparison.machines.after.observer.options.values()].flatMap((now) => {
    const change = assignment(comparison, now) ?? vanished(comparison, now);
    const { target, name } = now;
    return change
      ? {
          ...change,
          target,
          cause: `option ${name}`,
          symbol: name,
          declaration: null,
          sites: [siteOf(comparison, now)],
        }
      : [];
  });
}

function assignment(
  { machines, workspace }: Comparison,
  { node, target, name, replaces }: OptionObservation,
): Change | undefined {
  const was = machines.before.observer.options.get(node)?.replaces;
  if (was === undefined || was === 'read-only' || was === replaces || replaces === 'data') return undefined;
  const nature = replaces === 'read-only' ? 'read-only' : 'a method, which this overwrites';
  return {
    level: replaces === 'read-only' ? 'breaking' : 'possible',
    summary: `With ${workspace.labelOf(target)}, \`${name}\` can't be assigned`,
    proof: `Today's code lets ${name} be set. In the new version's code, it is ${nature}.`,
  };
}

function vanished(
  comparison: Comparison,
  { target, name, callee, call, isNested, replaces }: OptionObservation,
): Change | undefined {
  const fails = call && comparison.machines.after.observer.calls.get(call)?.thrown;
  // The project can add a member of its own through a call, as with a mixin.
  const isAdded = (): boolean =>
    [...comparison.machines.after.observer.members.values()].some((one) => one.worked && one.name === name);
  if (
    fails ||
    isNested ||
    name.length < SHORTEST_OPTION ||
    isBuiltInName(name) ||
    !hasVanished(comparison, target, name)
  )
    return undefined;
  if (isAdded() || !(replaces || comparison.vocabularies.before(target).readsOption(name))) return undefined;
  return {
    level: 'possible',
    isByName: true,
    summary: `${comparison.workspace.labelOf(target)} no longer reads ${replaces ? `\`${name}\`` : `the option \`${name}\` of \`${shortName(callee)}\``}`,
    proof: `Today's code reads a property named ${name}, and the new version's code never mentions it.`,
  };
}
