import compare from 'semver/functions/compare.js';
import { skippedIn } from '../../candidates/dependency-rows.ts';
import { suited } from '../../candidates/limits.ts';
import type { Offer } from '../../candidates/targets.ts';
import { sortedUnique } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { reachableFrom } from '../../inventory/chains.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import { changedSources } from '../changed-sources.ts';
import { type Choice, type Choosing, type Why, choosing, withoutRepeats } from './choice.ts';
import { byRange, declaredWhere, directChoice } from './direct.ts';
import type { Selection } from './selection.ts';
import { chooseTransitive, parentsOf } from './transitive.ts';
import { type BareName, offerOf, versionFor } from './versions.ts';

const SELECTED: Why = { origin: 'selected', requestedBy: null, reason: 'selected' };

/** Each selection's `workspace` must already be a path. */
export async function chooseSelected(
  baseline: Baseline,
  selections: Selection[],
  bareName: BareName,
  why: Why = SELECTED,
): Promise<Choosing> {
  const chosen = choosing(
    ...(await Promise.all(selections.map((selection) => choose(baseline, selection, bareName, why)))),
  );
  return { ...chosen, choices: withoutRepeats(chosen.choices) };
}

async function choose(baseline: Baseline, selection: Selection, bareName: BareName, why: Why): Promise<Choosing> {
  const { name, workspace, wish } = selection;
  const declared = declaredWhere(
    baseline,
    (each) => each.name === name && (workspace === null || each.workspace === workspace),
  );
  if (declared.length === 0 || selection.parent !== null) return chooseUndeclared(baseline, selection, bareName, why);

  // A name that the registry lacks altogether is a failed look-up.
  await Promise.all(declared.map((each) => offerOf(baseline.registry, each)));
  const { blockers } = await changedSources(baseline, declared);
  if (blockers.length > 0) return choosing({ blockers });

  const choices: Choice[] = [];
  for (const each of wish.kind === 'bare' ? declared.flatMap(byRange) : declared) {
    const specifiers = each.declarations.map(({ specifier }) => specifier);
    const suit = (offer: Offer): Offer => suited(baseline.root, each, offer);
    const result = await versionFor(baseline.registry, { ...each, specifiers, suit }, wish, bareName);
    if ('refusal' in result)
      return choosing({ blockers: [blocker('unresolved-target', result.refusal, { package: name })] });
    const range = wish.kind === 'range' ? wish.range : null;
    const rewritesRange = range !== null && specifiers.some((specifier) => specifier.range !== range);
    if (result.version !== each.from || rewritesRange) choices.push(directChoice(each, result.version, why, range));
  }
  refuseBothDirections(selection, choices);

  const others = sortedUnique(choices.flatMap(({ declarations }) => declarations.map((each) => each.workspace))).filter(
    (path) => path !== workspace,
  );
  const shared = {
    code: 'shared-catalog',
    message: `${name} comes from a catalog, so it also moves in ${others.join(', ')}.`,
  };
  const staysPut = {
    code: 'already-there',
    message: `${name} stays at ${declared[0]?.from}: ${stayReason(selection, bareName)}.`,
  };
  return choosing({
    choices,
    warnings: choices.length === 0 ? [staysPut] : workspace !== null && others.length > 0 ? [shared] : [],
  });
}

function stayReason({ name, wish }: Selection, bareName: BareName): string {
  if (wish.kind !== 'bare' || bareName === 'latest') return 'that is the selected version';
  const reach = { wanted: 'its declared range', patch: 'its minor', minor: 'its major' }[bareName];
  return `nothing newer is inside ${reach}. Select ${name}@latest to go beyond it`;
}

async function chooseUndeclared(
  baseline: Baseline,
  selection: Selection,
  bareName: BareName,
  why: Why,
): Promise<Choosing> {
  const { name, parent, workspace, wish } = selection;
  const { root, graph, rows, inventory } = baseline;
  const skipped = skippedIn([inventory], workspace).find((entry) => entry.name === name);
  if (skipped && parent === null)
    throw new ApmError('not-from-registry', `${name} has no versions to choose from: ${skipped.reason}.`);

  const pathInRoot = root.workspaces.find(({ path }) => path === workspace)?.pathInRoot;
  const edges = await parentsOf(
    baseline,
    name,
    pathInRoot === undefined ? undefined : reachableFrom(graph, pathInRoot),
  );
  const parents = edges.filter((edge) => parent === null || edge.parent.name === parent);
  if (parents.length === 0 && parent !== null)
    throw new ApmError('unknown-package', `No locked copy of ${parent} depends on ${name}.`, {
      hint: 'Check both names.',
    });
  if (parents.length > 0) {
    const chosen = await chooseTransitive(baseline, name, parents, wish, bareName, why);
    const staysPut = {
      code: 'already-there',
      message: `${name} stays where it is: its parents' ranges allow no other choice.`,
    };
    return chosen.choices.length + chosen.blockers.length > 0 ? chosen : choosing({ warnings: [staysPut] });
  }
  const declaredIn = sortedUnique(
    rows.filter((row) => row.name === name).flatMap((row) => row.declarations.map((each) => each.workspace)),
  );
  const known = [
    ...rows.map((row) => row.name),
    ...[...graph.instances.values()].map((instance) => instance.name),
  ].filter((other) => other !== name);
  throw new ApmError(
    'unknown-package',
    `${workspace === null ? 'This project' : `The workspace ${workspace}`} has no dependency named ${name}.`,
    {
      hint:
        declaredIn.length > 0
          ? `It is declared in ${declaredIn.join(', ')}.`
          : (didYouMean(name, known) ?? '`apm list` shows what can move.'),
    },
  );
}

function refuseBothDirections({ text, name }: Selection, choices: Choice[]): void {
  const [up, down] = [1, -1].map((direction) => choices.find(({ from, to }) => compare(to, from) === direction));
  if (!up || !down) return;
  const [rising, falling] = [up, down].map(({ declarations }) => declarations[0]?.workspace);
  throw new ApmError(
    'ambiguous-selection',
    `${text} would move ${rising} up from ${up.from}, and ${falling} down from ${down.from}.`,
    {
      hint: `Name the workspace, as in ${rising}:${name}@${up.to}.`,
    },
  );
}
