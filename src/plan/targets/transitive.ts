import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import { groupBy } from '../../host/collections.ts';
import { type Instance, isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { TransitiveMove } from '../../managers/resolver.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import { lookupError } from '../../registry/lookup.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import { type Choosing, type Why, choosing } from './choice.ts';
import type { Wish } from './selection.ts';
import { type BareName, versionFor } from './versions.ts';

type ParentEdge = TransitiveMove['parents'][number];

/** Every package that depends on a registry copy of the name, with the range that it asks for. */
export async function parentsOf(baseline: Baseline, packageName: string, among?: Set<Instance>): Promise<ParentEdge[]> {
  const { graph } = baseline;
  const edges = [...(among ?? graph.instances.values())].flatMap((parent) =>
    parent.edges.flatMap((edge) => {
      const child = targetOf(graph, edge);
      return child?.name === packageName && child.source === 'registry' && !child.bundled
        ? [{ parent, edge, child }]
        : [];
    }),
  );
  // A peer that the manager installed by itself has no other parents.
  const owning = edges.some(({ edge }) => !isPeer(edge)) ? edges.filter(({ edge }) => !isPeer(edge)) : edges;
  return Promise.all(
    owning.map(async ({ parent, edge, child }) => ({
      parent,
      name: edge.name,
      range: edge.range ?? (await publishedRange(baseline, parent, edge.name)) ?? child.version,
      from: child.version,
    })),
  );
}

async function publishedRange({ registry }: Baseline, parent: Instance, name: string): Promise<string | undefined> {
  if (parent.source !== 'registry') return undefined;
  const manifest = await registry.manifest(parent.name, parent.version);
  if (!manifest.ok) throw lookupError(parent.name, manifest);
  return requirementsOf(manifest.value).find((requirement) => requirement.name === name)?.range;
}

/** The semver range in an edge's specifier. */
export function rangeOf({ name, range }: { name: string; range: string }): string {
  const specifier = parseSpecifier(name, range);
  if (specifier.kind !== 'registry') return range;
  return specifier.isTag ? '*' : specifier.range;
}

/** Moves the copies whose parents allow the version. Copies that another range holds stay, with a warning. */
export async function chooseTransitive(
  baseline: Baseline,
  name: string,
  parents: ParentEdge[],
  wish: Wish,
  bareName: BareName,
  why: Why,
): Promise<Choosing> {
  const wished: (ParentEdge & { to: string })[] = [];
  for (const [from, edges] of groupBy(parents, (edge) => edge.from)) {
    const specifiers = edges.map((edge) => ({ range: rangeOf(edge), isTag: false }));
    const result = await versionFor(baseline.registry, { packageName: name, from, specifiers }, wish, bareName);
    if ('refusal' in result)
      return choosing({ blockers: [blocker('unresolved-target', result.refusal, { package: name })] });
    if (result.version !== from) wished.push(...edges.map((edge) => ({ ...edge, to: result.version })));
  }

  const allowed = wished.filter((edge) => satisfies(edge.to, rangeOf(edge), { loose: true }));
  const rising = allowed.filter(({ from, to }) => gt(to, from));
  const moving = rising.length > 0 ? rising : allowed;
  const held = wished.filter((edge) => !allowed.includes(edge));
  const holders = [...new Set(held.map(({ parent, range }) => `${labelOf(parent)} asks for ${range}`))]
    .sort()
    .join(', ');
  if (moving.length === 0 && held[0]) {
    const message = `${name}@${held[0].to} is outside its parents' ranges: ${holders}. Upgrade the parent instead.`;
    return choosing({ blockers: [blocker('unresolved-target', message, { package: name })] });
  }
  const choices = [...groupBy(moving, ({ from }) => from).values()].map((edges) => {
    const { from, to } = edges[0];
    return { ...why, name, packageName: name, from, to, range: null, declarations: [], parents: edges };
  });
  const warnings =
    held.length > 0
      ? [{ code: 'held-by-parent', message: `Some copies of ${name} stay where they are: ${holders}.` }]
      : [];
  return choosing({ choices, warnings });
}
