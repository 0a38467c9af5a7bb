import type { NoCure } from '../advisories/advisories.schema.ts';
import { gravestFirst } from '../advisories/advisory.ts';
import { type DependencyRoute, developmentOnly, routeFinder } from '../advisories/chains.ts';
import { type Cure, blockersOf, isRoutine } from '../advisories/cure/cures.ts';
import { isPublished } from '../advisories/locked.ts';
import { sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { worstOf } from '../impact/verdict-wording.ts';
import type { Verdict } from '../impact/verdict.schema.ts';
import { type ResourceOptions, validateResources } from '../impact/workers/memory.ts';
import { labelOf } from '../managers/lock-graph.ts';
import { PUBLIC_REGISTRY, canonicalAddress } from '../managers/public-registry.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { registryOf } from '../registry/npmrc.ts';
import { type ExposedRoot, exposedRoots } from './advisories.ts';
import { askWithNotes, withAnalysis } from './analysis.ts';
import type { AuditReport, AuditedAdvisory } from './audit.schema.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';
import { openCures } from './cures.ts';

export interface AuditOptions extends ProjectOptions, ResourceOptions {
  /** False leaves out each cure's verdict, which is most of the work. */
  check?: boolean;
}

/** The known vulnerabilities in every locked version, each with the smallest upgrade that clears it. */
export async function audit(options: AuditOptions = {}): Promise<AuditReport> {
  validateResources(options);
  const context = await openContext(options);
  const { exposed, unknown, unlocked } = await exposedRoots(context, { insists: true });
  const advisories: AuditedAdvisory[] = [];
  for (const one of exposed.filter(({ vulnerabilities }) => vulnerabilities.length > 0))
    advisories.push(...(await withCures(context, one, options)));

  const skipped = exposed.flatMap(({ root, graph }) =>
    uniqueBy(graph.instances.values(), labelOf)
      .filter((one) => !isPublished(one) && one.source !== 'workspace')
      .map(({ name, version, source }) => ({ root: root.path, name, version, source })),
  );
  const doubts = await Promise.all(exposed.map((one) => doubtsAbout(context, one)));
  return {
    schemaVersion: 1,
    availability: unknown.length === 0 ? 'known' : 'unknown',
    audited: new Set(exposed.flatMap(({ answered }) => [...answered])).size,
    advisories: gravestFirst(advisories),
    unknown,
    skipped: sortedBy(skipped, ({ root }) => root, labelOf),
    warnings: uniqueBy([...unlocked, ...doubts.flat()], ({ message }) => message),
    freshness: context.lookups.freshness(),
  };
}

async function withCures(context: Context, exposed: ExposedRoot, options: AuditOptions): Promise<AuditedAdvisory[]> {
  const { root, graph, vulnerabilities } = exposed;
  const cures = await openCures(context, root, options);
  let done = 0;
  const found = await Promise.all(
    vulnerabilities.map(async (one) => {
      const cure = await cures.find([one]);
      context.task.onProgress?.({
        stage: 'cure',
        message: 'Finding cures',
        done: ++done,
        total: vulnerabilities.length,
      });
      return { one, cure };
    }),
  );
  const upgrades = new Set(found.flatMap(({ cure }) => ('kind' in cure ? cure.upgrade : [])));
  const verdicts = new Map<Upgrade, Verdict[]>();
  if (options.check !== false && upgrades.size > 0) {
    await withAnalysis(context, root, options, async (analysis) => {
      for (const upgrade of upgrades) {
        context.task.onProgress?.({
          stage: 'verdict',
          message: 'Checking cures',
          done: verdicts.size,
          total: upgrades.size,
        });
        verdicts.set(upgrade, (await askWithNotes(context, upgrade, analysis, {})).answer.verdicts);
      }
    });
  }

  const routesTo = routeFinder(root, graph);
  const forDevelopment = developmentOnly(graph);
  return found.map(({ one, cure }) => ({
    ...one,
    root: root.path,
    production: !forDevelopment.has(labelOf(one)),
    ...chainFields(routesTo(one)),
    ...cureFields(cure, verdicts),
  }));
}

function chainFields(routes: DependencyRoute[]): Pick<AuditedAdvisory, 'chains' | 'productionChain'> {
  const chainOf = ({ workspace, path }: DependencyRoute): string[] => [workspace, ...path.map(labelOf)];
  const shipped = routes.find(({ isShipped }) => isShipped);
  return {
    chains: sortedBy(uniqueBy(routes.map(chainOf), String), (chain) => chain.join('\0')),
    productionChain: shipped ? chainOf(shipped) : null,
  };
}

function cureFields(
  cure: Cure | NoCure,
  known: Map<Upgrade, Verdict[]>,
): Pick<AuditedAdvisory, 'fix' | 'cure' | 'noCure'> {
  if (!('kind' in cure)) return { fix: [], cure: null, noCure: cure };
  const { kind, selections, afterwards, held, upgrade } = cure;
  const verdicts = known.get(upgrade) ?? [];
  return {
    fix: selections,
    cure: {
      kind,
      isRoutine: isRoutine(cure),
      afterwards,
      held: held && { name: held.name, range: held.range, reason: held.reason, source: held.source, until: held.until },
      blockers: blockersOf(cure).map(({ code, message }) => ({ code, message })),
      verdict: worstOf(verdicts) ?? null,
      verdicts,
    },
    noCure: null,
  };
}

/**
 * Warnings about how far the answer can be trusted. A mirror that never lists any advisory looks just like a clean
 * result.
 */
async function doubtsAbout(
  context: Context,
  { root, graph, answered, vulnerabilities }: ExposedRoot,
): Promise<Diagnostic[]> {
  const { config } = await context.registryOf(root);
  const registriesOf = (some: { name: string }[]): string[] =>
    sortedUnique(some.map(({ name }) => canonicalAddress(registryOf(config, name))));
  const proven = [PUBLIC_REGISTRY, ...registriesOf(vulnerabilities)];
  const silent = registriesOf([...graph.instances.values()].filter((one) => answered.has(labelOf(one))))
    .filter((url) => !proven.includes(url))
    .map((url) => ({
      code: 'empty-answer',
      message: `${new URL(url).host} listed no advisory at all. Some mirrors never do, and apm can't tell them apart.`,
    }));
  const { diagnostics } = await context.inventoryOf(root);
  return [...diagnostics.filter(({ code }) => code === 'lock-out-of-step'), ...silent];
}
