import { flawOf, gravestFirst } from '../advisories/advisory.ts';
import { Successors } from '../advisories/cure/successors.ts';
import { exposureOf } from '../advisories/locked.ts';
import { countedAdvisories } from '../advisories/wording.ts';
import { groupBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { labelOf } from '../managers/lock-graph.ts';
import { holdForbidding } from '../project/holds/holds.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Context } from './context.ts';

/**
 * A warning for each held package with an advisory that only versions beyond its hold clear. It asks about those
 * packages alone and resolves nothing, so a hold that blocks the cure of another package shows only in `audit`.
 */
export async function hiddenCures(context: Context, isHeld: (name: string) => boolean): Promise<Diagnostic[]> {
  return (await Promise.all(context.roots.map((root) => hiddenIn(context, root, isHeld)))).flat();
}

async function hiddenIn(context: Context, root: InstallRoot, isHeld: (name: string) => boolean): Promise<Diagnostic[]> {
  const graph = (await context.inventoryOf(root)).lock?.graph;
  const held = [...(graph?.instances.values() ?? [])].filter(({ name }) => isHeld(name));
  if (!graph || held.length === 0) return [];
  const registry = await context.registryOf(root);
  const { vulnerabilities } = await exposureOf(registry, graph, held);
  const warnings: Diagnostic[] = [];
  for (const [label, same] of groupBy(vulnerabilities, labelOf)) {
    const { name, version: from } = same[0];
    const later = await new Successors(registry).of(same[0]).catch((error: unknown) => {
      // `audit` reports a look-up that fails. Here it only means that no cure is known.
      if (error instanceof ApmError) return [];
      throw error;
    });
    const holds = await Promise.all(later.map(({ version: to }) => holdForbidding(root, { name, from, to })));
    const hidden = same.filter((one) => {
      const onCures = holds.filter((_, index) => !later[index]?.flaws.has(flawOf(one)));
      return onCures.length > 0 && onCures.every(Boolean);
    });
    const [gravest] = gravestFirst(hidden);
    if (!gravest) continue;
    const which = `${countedAdvisories(hidden.length)} (${hidden.length > 1 ? 'up to ' : ''}${gravest.severity})`;
    warnings.push({
      code: 'hold-hides-cure',
      message: `The hold on ${name} hides the cure of ${which} on ${label}. \`apm audit\` shows it.`,
    });
  }
  return warnings;
}
