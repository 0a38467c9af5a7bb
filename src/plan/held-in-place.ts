import { sortedUnique } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { type LockGraph, importerEdge, targetOf } from '../managers/lock-graph.ts';
import { describeHold, holdsOf } from '../project/holds/holds.ts';
import { wildcard } from '../project/holds/patterns.ts';
import type { Baseline } from './baseline.ts';
import { packageChanges } from './lock-audit.ts';
import type { Choice } from './targets/choice.ts';
import { declaredWhere, directChoice } from './targets/direct.ts';

// A manager knows nothing of holds. To avoid a second copy it may move a held dependency within its range.

/** For each held direct dependency that the manager has moved past its hold, the choice to stay where it was. */
export async function keepingHeld(baseline: Baseline, choices: Choice[], after: LockGraph): Promise<Choice[]> {
  const { on } = await holdsOf(baseline.root);
  const chosen = new Set(choices.flatMap(({ declarations }) => declarations));
  const folders = new Map(baseline.root.workspaces.map(({ path, pathInRoot }) => [path, pathInRoot]));
  return declaredWhere(baseline, (declaration) => !chosen.has(declaration))
    .filter((declared) =>
      declared.declarations.some(({ workspace, name }) => {
        const now = targetOf(after, importerEdge(after, folders.get(workspace) ?? workspace, name))?.version;
        return now !== undefined && now !== declared.from && on(declared).some(({ allows }) => !allows(now));
      }),
    )
    .map((declared) =>
      directChoice(declared, declared.from, { origin: 'required', requestedBy: null, reason: 'held' }),
    );
}

/**
 * Warnings for the holds that the new lock breaks anyway. That happens for a transitive package, or for one that the
 * manager will not leave in place.
 */
export async function passedHolds(baseline: Baseline, choices: Choice[], after: LockGraph): Promise<Diagnostic[]> {
  const { own, on } = await holdsOf(baseline.root);
  const direct = (await keepingHeld(baseline, choices, after)).flatMap((choice) =>
    on(choice).map((hold) => `${choice.name} is ${describeHold(hold)}, and the manager does not leave it there.`),
  );
  const isNamed = (name: string): boolean => [...baseline.rows, ...choices].some((each) => each.name === name);
  const transitive = own
    .filter(({ hasRunOut }) => !hasRunOut)
    .flatMap((hold) =>
      packageChanges(baseline.graph, after)
        .filter(({ name, from }) => from.length > 0 && wildcard(hold.name)(name) && !isNamed(name))
        .flatMap(({ name, from, to }) =>
          to
            .filter((version) => !from.includes(version) && !hold.allows(version))
            .map((version) => `${name} is ${describeHold(hold)}, but a package that moves brings ${version}.`),
        ),
    );
  return sortedUnique([...direct, ...transitive]).map((message) => ({ code: 'hold-passed', message }));
}
