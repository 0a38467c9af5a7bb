import compare from 'semver/functions/compare.js';
import { evidentSourceChange, offerFor } from '../../candidates/assessment.ts';
import { skippedIn } from '../../candidates/dependency-rows.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { reachableFrom } from '../../inventory/chains.ts';
import { isPrerelease } from '../../registry/packument.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import { changedSources } from '../changed-sources.ts';
import { type Choice, type Choosing, type Why, choosing } from './choice.ts';
import { type Declared, declaredWhere, directChoice } from './direct.ts';
import type { Selection } from './selection.ts';
import { heldBySetting } from './settings.ts';
import { chooseTransitive, parentsOf } from './transitive.ts';
import { type BareName, offerOf, versionFor } from './versions.ts';

const SELECTED: Why = { origin: 'selected', requestedBy: null, reason: 'selected' };
const DEFAULT: Why = { origin: 'default', requestedBy: null, reason: 'the newest version inside its declared range' };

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

/** The conservative plan: each direct registry package's newest stable version inside its range and its major. */
export async function chooseDefault(baseline: Baseline, workspace: string | null): Promise<Choosing> {
  const inScope = declaredWhere(baseline, (declaration) => workspace === null || declaration.workspace === workspace);
  const parts = inScope.flatMap(byRange).map(async (declared): Promise<Partial<Choosing>> => {
    const row = baseline.rows.find(({ declarations }) =>
      declarations.some((each) => declared.declarations.includes(each)),
    );
    if (!row) return {};
    const result = await offerFor(row, baseline.registry);
    if ('code' in result) return { unknown: [{ name: declared.name, ...result }] };
    const { offer } = result;
    const specifiers = declared.declarations.map(({ specifier }) => specifier);
    const to =
      offer.wanted([...specifiers, { range: `^${declared.from.replace(/-.*/, '')}`, isTag: false }]) ?? declared.from;
    // A tag can hold no version but its own, and a range none above what an install would take.
    const order = compare(to, offer.wanted(specifiers) ?? declared.from);
    const isAllowed = specifiers.some(({ isTag }) => isTag) ? order === 0 : order <= 0;
    if (to === declared.from || isPrerelease(to) || !isAllowed) {
      // That nothing is newer means little where the versions are another package's.
      const foreign = await evidentSourceChange(row, baseline.registry, { download: false });
      return { unknown: foreign ? [{ name: declared.name, ...foreign }] : [] };
    }
    const choice = directChoice(declared, to, DEFAULT);
    const held = heldBySetting(baseline, choice);
    return held ? { warnings: [{ code: 'left-out', message: `${held}, so it is left out.` }] } : { choices: [choice] };
  });
  const chosen = choosing(...(await Promise.all(parts)));
  return { ...chosen, choices: withoutRepeats(chosen.choices) };
}

/** One workspace's narrow range must not hold the others back. */
function byRange(declared: Declared): Declared[] {
  return [...groupBy(declared.declarations, ({ range }) => range).values()].map((declarations) => ({
    ...declared,
    declarations,
  }));
}

async function choose(baseline: Baseline, selection: Selection, bareName: BareName, why: Why): Promise<Choosing> {
  const { name, workspace, wish } = selection;
  const declared = declaredWhere(
    baseline,
    (each) => each.name === name && (workspace === null || each.workspace === workspace),
  );
  if (declared.length === 0) return chooseUndeclared(baseline, selection, bareName, why);

  // A name that the registry lacks altogether is a failed look-up.
  await Promise.all(declared.map((each) => offerOf(baseline.registry, each)));
  const { blockers } = await changedSources(baseline, declared);
  if (blockers.length > 0) return choosing({ blockers });

  const choices: Choice[] = [];
  for (const each of wish.kind === 'bare' ? declared.flatMap(byRange) : declared) {
    const specifiers = each.declarations.map(({ specifier }) => specifier);
    const result = await versionFor(baseline.registry, { ...each, specifiers }, wish, bareName);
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
  return `nothing newer is inside its declared range. Select ${name}@latest to go beyond it`;
}

async function chooseUndeclared(
  baseline: Baseline,
  selection: Selection,
  bareName: BareName,
  why: Why,
): Promise<Choosing> {
  const { name, workspace, wish } = selection;
  const { root, graph, rows, inventory } = baseline;
  const skipped = skippedIn([inventory], workspace).find((entry) => entry.name === name);
  if (skipped) throw new ApmError('not-from-registry', `${name} has no versions to choose from: ${skipped.reason}.`);

  const pathInRoot = root.workspaces.find(({ path }) => path === workspace)?.pathInRoot;
  const parents = await parentsOf(
    baseline,
    name,
    pathInRoot === undefined ? undefined : reachableFrom(graph, pathInRoot),
  );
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

/** Two selections may name the same move, and not two different ones. */
function withoutRepeats(choices: Choice[]): Choice[] {
  return [...groupBy(choices, ({ name, packageName, from }) => `${name} ${packageName} ${from}`).values()].flatMap(
    (sameStart) => {
      const merged = [...groupBy(sameStart, ({ to, range }) => `${to} ${range}`).values()].map((same) => ({
        ...same[0],
        declarations: [...new Set(same.flatMap(({ declarations }) => declarations))],
      }));
      const places = merged.flatMap(({ declarations, parents }) => [
        ...declarations,
        ...parents.map(({ parent }) => parent),
      ]);
      if (merged.length === 1 || new Set(places).size === places.length) return merged;
      const versions = merged.map(({ to, range }) => range ?? to).join(' and ');
      throw new ApmError('ambiguous-selection', `${sameStart[0].name} is selected at both ${versions}.`, {
        hint: 'Keep one of them.',
      });
    },
  );
}
