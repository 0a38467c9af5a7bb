import { groupBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { firstFew, workspaceInWords } from '../host/plain-text.ts';
import { didYouMean } from '../host/suggestion.ts';
import type { Planner } from '../plan/planners/planner.ts';
import { BUILT_IN_PLANNERS } from '../plan/planners/built-in.ts';
import type { FixedPointSettings } from '../plan/fixed-point.ts';
import { Staging } from '../plan/staging/staging.ts';
import { type Selection, parseSelection } from '../plan/targets/selection.ts';
import { readConfig } from '../project/holds/config.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { findWorkspace } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import { type Context, type ProjectOptions, mainRoot } from './context.ts';

const MOST_ROOTS = 4;

export interface SelectionOptions extends ProjectOptions {
  /** Such as `react`, `react@latest`, `react@^19` or `apps/web:react@19.1.0`. */
  selections?: string[];
  /** Keep the declared `^` or `~` on a version outside the declared range. By default, as apm.config.json says, or else the preference. */
  keepOperator?: boolean;
  /** Accept the further selections that a blocker offers as its remedy. */
  withCompanions?: boolean;
  /** Let the resolver run the project's own hooks and plugins. */
  trustProject?: boolean;
  /** Asked after apm's own planners. */
  planners?: Planner[];
  /** The most times to resolve and ask the planners. */
  rounds?: number;
}

/** Parses selections, and finds the one install root that they are about. */
export function placeSelections(
  context: Context,
  texts: string[],
): { root: InstallRoot; selections: Selection[]; warnings: Diagnostic[] } {
  const selections = texts.map(parseSelection).map((selection) => ({
    ...selection,
    workspace:
      selection.workspace === null ? context.workspace : findWorkspace(context.project, selection.workspace).path,
  }));
  const rootsOf = ({ name, parent, workspace }: Selection): InstallRoot[] =>
    context.project.roots.filter(({ workspaces }) =>
      workspaces.some(({ path, declarations }) =>
        workspace === null ? declarations.some((each) => parent === null && each.name === name) : path === workspace,
      ),
    );
  const homes = selections
    .map((selection) => rootsOf(selection).filter((root) => context.roots.includes(root)))
    .filter((roots) => roots.length > 0);
  const root =
    homes.length === 0
      ? mainRoot(context)
      : context.roots.find((candidate) => homes.every((roots) => roots.includes(candidate)));
  if (!root) {
    const places = groupBy(selections, (selection) => rootsOf(selection)[0]?.path);
    const told = [...places].flatMap(([path, same]) => {
      const names = same.map(({ name }) => name);
      return path === undefined ? [] : `${firstFew(names, 3)} in ${workspaceInWords(path)}`;
    });
    const more = told.length > MOST_ROOTS ? `; and ${told.length - MOST_ROOTS} more` : '';
    const message = `The selections are in different install roots: ${told.slice(0, MOST_ROOTS).join('; ')}${more}.`;
    throw new ApmError('several-roots', message, {
      hint: 'Each root has a lock of its own. Plan them one at a time.',
    });
  }
  const warnings = selections.flatMap((selection) =>
    rootsOf(selection)
      .filter((other) => other !== root)
      .map(({ path }) => ({
        code: 'other-root',
        message: `${path} has a lock of its own, so its ${selection.name} does not move. Plan it with --workspace ${path}.`,
      })),
  );
  return { root, selections, warnings };
}

export function refuseUndeclared({ roots, workspace }: Context, names: string[]): void {
  const declared = roots
    .flatMap(({ workspaces }) => workspaces.filter(({ path }) => (workspace ?? path) === path))
    .flatMap(({ declarations }) => declarations.map(({ name }) => name));
  const name = names.find((one) => !declared.includes(one));
  if (name === undefined) return;
  throw new ApmError('unknown-package', `This project declares no dependency named ${name}.`, {
    hint: didYouMean(name, declared) ?? 'Give names alone, and `--target` for how far they move.',
  });
}

/** Warns that a plan of every package covers only one install root. */
export function otherRootWarnings({ roots }: Context, root: InstallRoot): Diagnostic[] {
  const others = roots.filter((other) => other !== root && other.lockfile !== null).map(({ path }) => path);
  const message = `A plan is for one lock, so nothing moves in ${firstFew(others, 3)}. Plan each with --workspace PATH.`;
  return others.length > 0 ? [{ code: 'other-root', message }] : [];
}

export function openStaging({ project, task, options }: Context, registry: Registry, trustProject: boolean): Staging {
  return new Staging({
    ...task,
    projectDirectory: project.directory,
    registry,
    registryUrl: options.registry ?? null,
    trustProject,
  });
}

export function searchSettings(
  context: Context,
  options: SelectionOptions,
): Omit<FixedPointSettings, 'resolve' | 'despiteSettings'> {
  const { planners = [], withCompanions = false } = options;
  const { task, preferences } = context;
  const committed = readConfig(placeSelections(context, options.selections ?? []).root);
  const { keepOperator = committed.keepOperator ?? preferences.keepOperator, rounds = preferences.rounds } = options;
  if (!Number.isInteger(rounds) || rounds < 1)
    throw new ApmError('invalid-option', 'The rounds must be a whole number, 1 or more.');
  const foresees = planners.length === 0;
  return { ...task, planners: [...BUILT_IN_PLANNERS, ...planners], rounds, keepOperator, withCompanions, foresees };
}
