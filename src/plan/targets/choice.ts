import type { RegistryDeclaration } from '../../candidates/dependency-rows.ts';
import { majorsBehind } from '../../candidates/targets.ts';
import { groupBy, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { ApmError } from '../../host/errors.ts';
import { importerEdge, labelOf, targetOf } from '../../managers/lock-graph.ts';
import type { TransitiveMove } from '../../managers/resolver.ts';
import type { Baseline } from '../baseline.ts';
import type { Blocker, Target } from '../resolution.schema.ts';

export type Why = Pick<Target, 'origin' | 'requestedBy' | 'reason'>;

/** A decision to move one package from one version to another. */
export interface Choice extends Why, Pick<Target, 'name' | 'packageName' | 'from' | 'to'> {
  /** The range that the user wrote, which the manifest then gets. */
  range: string | null;
  /** Empty for a transitive package, which has `parents` instead. */
  declarations: RegistryDeclaration[];
  parents: TransitiveMove['parents'];
}

/** Some choices, and the reasons why others could not be made. */
export interface Choosing {
  choices: Choice[];
  blockers: Blocker[];
  warnings: Diagnostic[];
  unknown: (Diagnostic & { name: string })[];
}

export function choosing(...parts: Partial<Choosing>[]): Choosing {
  return {
    choices: parts.flatMap(({ choices = [] }) => choices),
    blockers: parts.flatMap(({ blockers = [] }) => blockers),
    warnings: parts.flatMap(({ warnings = [] }) => warnings),
    unknown: parts.flatMap(({ unknown = [] }) => unknown),
  };
}

export function labelOfChoice({ packageName, to }: Pick<Choice, 'packageName' | 'to'>): string {
  return labelOf({ name: packageName, version: to });
}

/** The original choice, by the user or the default plan, that led to this one. */
export function firstCause(choices: Choice[], choice: Choice): Choice {
  const line = new Set([choice]);
  for (const { requestedBy } of line) line.add(choices.find((each) => labelOfChoice(each) === requestedBy) ?? choice);
  return [...line].at(-1) ?? choice;
}

export function companionOf({ name, from, to }: Pick<Choice, 'name' | 'from' | 'to'>): Blocker['companions'][number] {
  return { name, from, to, crossesMajor: majorsBehind(from, to) + majorsBehind(to, from) > 0 };
}

/** The earlier choices, less the declarations that the later ones take over, and then the later ones. */
export function withChoices(earlier: Choice[], later: Choice[]): Choice[] {
  const taken = new Set(later.flatMap(({ declarations }) => declarations));
  const kept = earlier
    .map((choice) => ({
      ...choice,
      declarations: choice.declarations.filter((declaration) => !taken.has(declaration)),
    }))
    .filter(({ declarations, parents }) => declarations.length + parents.length > 0);
  return [...kept, ...later];
}

/** The version of `name` that a workspace declares, once the choices are made. */
export function plannedVersion(
  { root, graph }: Baseline,
  choices: Choice[],
  workspace: string,
  name: string,
): string | undefined {
  const chosen = choices.find(
    (choice) => choice.name === name && choice.declarations.some((each) => each.workspace === workspace),
  );
  if (chosen) return chosen.to;
  const pathInRoot = root.workspaces.find(({ path }) => path === workspace)?.pathInRoot ?? '';
  return targetOf(graph, importerEdge(graph, pathInRoot, name))?.version;
}

/** Two selections may name the same move, and not two different ones. */
export function withoutRepeats(choices: Choice[]): Choice[] {
  return [...groupBy(choices, ({ name, packageName, from }) => `${name} ${packageName} ${from}`).values()].flatMap(
    (sameStart) => {
      const merged = [...groupBy(sameStart, ({ to, range }) => `${to} ${range}`).values()].map((same) => ({
        ...same[0],
        declarations: [...new Set(same.flatMap(({ declarations }) => declarations))],
        parents: uniqueBy(
          same.flatMap(({ parents }) => parents),
          edgeKey,
        ),
      }));
      const places = merged.flatMap(({ declarations, parents }) => [...declarations, ...parents.map(edgeKey)]);
      if (merged.length === 1 || new Set(places).size === places.length) return merged;
      const versions = merged.map(({ to, range }) => range ?? to).join(' and ');
      throw new ApmError('ambiguous-selection', `${sameStart[0].name} is selected at both ${versions}.`, {
        hint: 'Keep one of them.',
      });
    },
  );
}

function edgeKey({ parent, name }: Choice['parents'][number]): string {
  return `${parent.id} ${name}`;
}
