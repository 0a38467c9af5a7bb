import { gzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { RecordCache } from '../host/cache.ts';
import { groupBy, remembered, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import { LIMITS } from '../host/limits.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import { labelOf } from '../managers/lock-graph.ts';
import { type Failure, type Lookup, failed, found } from '../registry/lookup.ts';
import { registryOf } from '../registry/npmrc.ts';
import { unzipped } from '../registry/packument-parser.ts';
import type { Registry } from '../registry/registry.ts';
import type { Vulnerability } from './advisories.schema.ts';
import { type Advisory, advisoriesInReply, affects } from './advisory.ts';

export interface PackageVersion {
  name: string;
  version: string;
}

/** By `name@version`. */
export type Answers = Map<string, Lookup<Vulnerability[]>>;

export interface AdvisoryOptions {
  /**
   * Set this where advisories are the purpose of the call. It then retries, and also asks a registry that recently had
   * no such service.
   */
  insists?: boolean;
}

/** A reply only covers the versions that were sent, so the record of a name lists when each version was asked about. */
interface Stored {
  askedAt: Record<string, number>;
  advisories: Advisory[];
}

const records = new RecordCache<Stored>('advisories-1');
const absences = new RecordCache<(Failure & { at: number }) | null>('advisory-services-1');

const services = new WeakMap<Registry, Map<string, Service>>();

/** The advisories on each version. A name goes only to the registry that the settings give for it. */
export async function askAdvisories(
  registry: Registry,
  versions: PackageVersion[],
  asking: AdvisoryOptions = {},
): Promise<Answers> {
  const known = remembered(services, registry, () => new Map<string, Service>());
  const parts = [...groupBy(versions, ({ name }) => registryOf(registry.config, name))].map(([url, served]) =>
    remembered(known, url, () => new Service(registry, url)).ask(served, asking),
  );
  return new Map((await Promise.all(parts)).flat());
}

/** One registry's advisories, for one run. What is asked while a request is under way goes out together in the next. */
class Service {
  readonly #registry: Registry;
  readonly #url: string;
  readonly #key: string;
  readonly #answers = new Map<string, Vulnerability[]>();
  readonly #inTurn = pLimit(1);
  #waiting: PackageVersion[] = [];
  /** The first failure is reused for the rest of the run, so that a dead service is only waited for once. */
  #failure: Lookup<never> | null = null;

  constructor(registry: Registry, url: string) {
    this.#registry = registry;
    this.#url = url;
    this.#key = withoutCredentials(url);
    if (registry.lookups.settings.source) this.#failure = failed('not-found', 'a registry source has no advisories');
  }

  async ask(versions: PackageVersion[], asking: AdvisoryOptions): Promise<[string, Lookup<Vulnerability[]>][]> {
    this.#waiting = this.#waiting.concat(versions);
    await this.#inTurn(() => this.#answerWaiting(asking));
    this.#registry.lookups.settings.signal?.throwIfAborted();
    return versions.map(labelOf).map((label) => {
      const answer = this.#answers.get(label);
      return [label, answer ? found(answer) : (this.#failure ?? failed('bad-response', 'no answer came'))];
    });
  }

  async #answerWaiting(asking: AdvisoryOptions): Promise<void> {
    const { lookups } = this.#registry;
    const open = (versions: PackageVersion[]): PackageVersion[] =>
      versions.filter((one) => !this.#answers.has(labelOf(one)));
    const wanted = open(uniqueBy(this.#waiting.splice(0), labelOf));
    if (lookups.settings.source) return;

    const stored = new Map<string, Promise<Stored | null>>();
    await forEachInSlices(wanted, lookups.settings, ({ name }) =>
      remembered(stored, name, () => records.get(this.#key + name)),
    );
    let oldest = Infinity;
    for (const one of wanted) {
      const record = await stored.get(one.name);
      const askedAt = record?.askedAt[one.version];
      if (!record || askedAt === undefined || !lookups.isFresh(askedAt)) continue;
      this.#settle(one, record.advisories);
      oldest = Math.min(oldest, askedAt);
    }
    if (oldest < Infinity) lookups.noteAnswer(oldest, true);

    const missing = groupBy(open(wanted), ({ name }) => name);
    if (missing.size === 0 || this.#failure) return;
    const reply = await this.#request(missing, asking);
    if (!reply.ok) return void (this.#failure = reply);

    const now = Date.now();
    const replied = groupBy(reply.value, ({ name }) => name);
    const earlier = new Map(await Promise.all([...stored].map(async ([name, one]) => [name, await one] as const)));
    lookups.noteAnswer(now, false);
    await forEachInSlices(missing, lookups.settings, ([name, sent]) => {
      const { askedAt = {}, advisories: old = [] } = earlier.get(name) ?? {};
      // A stored advisory on a version that was just sent has been withdrawn, unless the reply repeats it.
      const kept = old.filter((advisory) => !sent.some(({ version }) => affects(advisory, version)));
      const advisories = uniqueBy([...(replied.get(name) ?? []), ...kept], ({ id, range }) => `${id} ${range}`);
      for (const one of sent) {
        askedAt[one.version] = now;
        this.#settle(one, advisories);
      }
      void records.set(this.#key + name, { askedAt, advisories });
    });
  }

  #settle({ name, version }: PackageVersion, advisories: Advisory[]): void {
    const own = advisories.filter((advisory) => affects(advisory, version));
    this.#answers.set(
      labelOf({ name, version }),
      uniqueBy(own, ({ id }) => String(id)).map(({ id, ...advisory }) => ({ id, ...advisory, version })),
    );
  }

  async #request(byName: Map<string, PackageVersion[]>, { insists }: AdvisoryOptions): Promise<Lookup<Advisory[]>> {
    const { lookups } = this.#registry;
    const absence = await absences.get(this.#key);
    if (absence && lookups.isFresh(absence.at) && (!insists || lookups.settings.offline))
      return failed(absence.code, absence.message);

    const asked = sortedBy(byName, ([name]) => name).map(
      ([name, sent]) => [name, sortedUnique(sent.map(({ version }) => version))] as const,
    );
    const response = await this.#registry.fetch(asked[0]?.[0] ?? '', {
      url: `${this.#url}-/npm/v1/security/advisories/bulk`,
      headers: { accept: 'application/json', 'content-type': 'application/json', 'content-encoding': 'gzip' },
      body: gzipSync(JSON.stringify(Object.fromEntries(asked))),
      retries: insists ? undefined : 0,
      maxBytes: LIMITS.packumentBytes,
    });
    if (!response.ok && response.code === 'not-found') {
      const message = `${response.message}, so it has no advisory service`;
      await absences.set(this.#key, { code: response.code, message, at: Date.now() });
      return failed(response.code, message);
    }
    if (!response.ok) return response;
    if (absence) await absences.set(this.#key, null);
    const advisories = advisoriesInReply(String(await unzipped(response.value.body)));
    return advisories
      ? found(advisories)
      : failed('bad-response', `${new URL(this.#url).host} answered with something that is not a list of advisories`);
  }
}
