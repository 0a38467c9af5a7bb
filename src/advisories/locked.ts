import valid from 'semver/functions/valid.js';
import { groupBy, oncePer, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { firstFew } from '../host/plain-text.ts';
import { type Instance, type LockGraph, labelOf } from '../managers/lock-graph.ts';
import { PUBLIC_REGISTRY, canonicalAddress } from '../managers/public-registry.ts';
import { isPackageName, scopeOf } from '../managers/specifier.ts';
import type { Failure } from '../registry/lookup.ts';
import { registryOf } from '../registry/npmrc.ts';
import type { Registry } from '../registry/registry.ts';
import type { Vulnerability } from './advisories.schema.ts';
import { gravestFirst } from './advisory.ts';
import { type AdvisoryOptions, askAdvisories } from './service.ts';

/** What is known of some copies in a lock. */
export interface Exposure {
  vulnerabilities: Vulnerability[];
  /** Those that got an answer, as `name@version`. */
  answered: Set<string>;
  /** One for each cause. */
  unknown: Diagnostic[];
}

/** Advisories are about published versions. A git, file or workspace package only shares their name. */
export function isPublished({ source, name, version }: Instance): boolean {
  return source === 'registry' && isPackageName(name) && valid(version, { loose: true }) !== null;
}

/** The advisories on `instances`, which are in the project's `lock` or would join it. */
export async function exposureOf(
  registry: Registry,
  lock: LockGraph,
  instances: Iterable<Instance>,
  asking?: AdvisoryOptions,
): Promise<Exposure> {
  const published = [...instances].filter(isPublished);
  const strayHosts = straysIn(registry, lock);
  const answers = await askAdvisories(
    registry,
    published.filter(({ name }) => !strayHosts.has(name)),
    asking,
  );
  const vulnerabilities: Vulnerability[] = [];
  const answered = new Set<string>();
  const failures: (Failure & { name: string })[] = [];
  for (const instance of uniqueBy(published, labelOf)) {
    const { name } = instance;
    const answer = answers.get(labelOf(instance));
    if (answer?.ok) {
      vulnerabilities.push(...answer.value);
      answered.add(labelOf(instance));
    } else failures.push({ name, ...(answer ?? strayFailure(strayHosts.get(name))) });
  }
  const unknown = [...groupBy(failures, ({ message }) => message)].map(([cause, same]) => ({
    code: same[0].code,
    message:
      same.length === failures.length && answered.size === 0
        ? `Advisories are unknown: ${cause}.`
        : `The advisories on ${firstFew(sortedUnique(same.map(({ name }) => name)), 3)} are unknown: ${cause}.`,
  }));
  return {
    vulnerabilities: gravestFirst(vulnerabilities),
    answered,
    unknown: sortedBy(unknown, ({ message }) => message),
  };
}

function strayFailure(host: string | undefined): Failure {
  return {
    code: 'not-found',
    message: `the lock has them from ${host}, which the settings do not give as their registry`,
  };
}

/**
 * The packages that the lock took from another host than their configured registry, each with that host. They may be
 * private, so their names are sent nowhere. A configured mirror counts as the public registry, and as the host of a
 * lock whose unscoped packages all come from one.
 */
function straysIn({ config }: Registry, lock: LockGraph): Map<string, string> {
  const placed = placedIn(lock);
  const [publicHost, defaultHost] = [hostOf(PUBLIC_REGISTRY), hostOf(registryOf(config, ''))];
  const unscopedHosts = sortedUnique(placed.flatMap(({ name, host }) => (scopeOf(name) ? [] : host)));
  const replaced = defaultHost !== publicHost && unscopedHosts.length === 1 ? unscopedHosts : [];
  const usual = new Set([publicHost, defaultHost, ...replaced]);
  const strays = placed.filter(({ name, host }) => !usual.has(host) && !config[`${scopeOf(name)}:registry`]);
  return new Map(strays.map(({ name, host }) => [name, host]));
}

const placedIn = oncePer(({ instances }: LockGraph) =>
  [...instances.values()]
    .filter(isPublished)
    .map(({ name, resolved }) => ({ name, host: hostOf(resolved) }))
    .filter(({ host }) => host !== ''),
);

function hostOf(url: string | null): string {
  return URL.parse(canonicalAddress(url ?? ''))?.host ?? '';
}
