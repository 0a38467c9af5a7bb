import { RecordCache } from '../host/cache.ts';
import { remembered } from '../host/collections.ts';
import { messageOf } from '../host/errors.ts';
import { LIMITS } from '../host/limits.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import type { NpmConfig, ReleaseAgeLimit } from '../managers/manager.ts';
import { isPackageName } from '../managers/specifier.ts';
import type { HttpRequest, HttpResponse, RegistryClient } from './http.ts';
import { type Lookup, failed, found } from './lookup.ts';
import type { Lookups, RegistrySource } from './lookups.ts';
import { registryOf } from './npmrc.ts';
import {
  type Publication,
  type PublishedManifest,
  type ReleaseIndex,
  type ViewName,
  type Views,
  isDated,
  isPrerelease,
  viewOf,
} from './packument.ts';

interface Stored<V extends ViewName> {
  fetchedAt: number;
  etag: string | null;
  view: Views[V];
}

const cache = new RecordCache<Stored<ViewName>>('metadata-3');

// A published version never changes, so its record never expires.
const versionCaches = {
  manifests: new RecordCache('versions-1'),
  'dated-publications': new RecordCache('publications-2'),
};

const ABBREVIATED = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*';

/** The registries of one install root. Failures are values; only an abort rejects. */
export class Registry {
  readonly config: NpmConfig;
  readonly releaseAge: ReleaseAgeLimit | null;
  readonly lookups: Lookups;
  #client: Promise<RegistryClient> | undefined;

  constructor(config: NpmConfig, releaseAge: ReleaseAgeLimit | null, lookups: Lookups) {
    this.config = config;
    this.releaseAge = releaseAge;
    this.lookups = lookups;
  }

  /** Publish times need the full packument, which is far larger, so by default only an age limit fetches them. */
  async releases(
    name: string,
    { times = this.releaseAge !== null, prereleases = true, fresh = false } = {},
  ): Promise<Lookup<ReleaseIndex>> {
    const index = await this.#lookUp(name, `${times ? 'dated-' : ''}${prereleases ? '' : 'stable-'}releases`, fresh);
    const lacksLatest = index.ok && !prereleases && isPrerelease(index.value.tags.latest ?? '');
    return lacksLatest ? this.releases(name, { times, fresh }) : index;
  }

  /** Every version's dependencies, peers and tarball. */
  manifests(name: string): Promise<Lookup<Record<string, PublishedManifest>>> {
    return this.#lookUp(name, 'manifests', false);
  }

  manifest(name: string, version: string): Promise<Lookup<PublishedManifest>> {
    return this.#ofVersion('manifests', name, version);
  }

  publication(name: string, version: string): Promise<Lookup<Publication>> {
    return this.#ofVersion('dated-publications', name, version);
  }

  /** Fetches any URL with this root's credentials, proxy and retries, in its turn. */
  async fetch(name: string, request: Omit<HttpRequest, 'registry' | 'signal'>): Promise<Lookup<HttpResponse>> {
    const { offline, signal } = this.lookups.settings;
    if (offline) return failed('offline', "offline, and not in apm's cache");
    const client = await (this.#client ??= import('./http.ts').then((http) => new http.RegistryClient(this.config)));
    return this.lookups.inTurn(() => {
      signal?.throwIfAborted();
      return client.send({ ...request, registry: registryOf(this.config, name), signal });
    });
  }

  /** A survey asks about the same versions for many groups. */
  #ofVersion<V extends keyof typeof versionCaches>(
    view: V,
    name: string,
    version: string,
  ): Promise<Lookup<Views[V][string]>> {
    const key = `${view} ${registryOf(this.config, name)}${name} ${version}`;
    return remembered(this.lookups.answers, key, () => this.#readVersion(view, name, version)) as Promise<
      Lookup<Views[V][string]>
    >;
  }

  async #readVersion<V extends keyof typeof versionCaches>(
    view: V,
    name: string,
    version: string,
  ): Promise<Lookup<Views[V][string]>> {
    const { source, maxAgeMs, offline } = this.lookups.settings;
    const key = withoutCredentials(`${registryOf(this.config, name)}${name}/${version}`);
    const stored = !source && (offline || maxAgeMs > 0) ? await versionCaches[view].get(key) : null;
    if (stored) return found(stored as Views[V][string]);
    // The version may be younger than the cached answer.
    for (const fresh of [false, true]) {
      const all = await this.#lookUp(name, view, fresh);
      if (!all.ok) return all;
      if (!Object.hasOwn(all.value, version)) continue;
      if (!source) await versionCaches[view].set(key, all.value[version]);
      return found(all.value[version] as Views[V][string]);
    }
    return failed('not-found', `the registry has no ${name}@${version}`);
  }

  #lookUp<V extends ViewName>(name: string, view: V, fresh: boolean): Promise<Lookup<Views[V]>> {
    const { answers, settings } = this.lookups;
    const url = registryOf(this.config, name) + name.replace('/', '%2f');
    const answer = remembered(answers, `${view} ${fresh} ${url}`, async () => {
      if (!isPackageName(name)) return failed('not-found', 'that is not a valid package name');
      if (!this.lookups.admit(name)) return failed('over-budget', `past the budget of ${settings.budget} look-ups`);
      return settings.source
        ? this.#fromSource(settings.source, name, view)
        : this.#fromRegistry(name, url, view, fresh);
    });
    return answer as Promise<Lookup<Views[V]>>;
  }

  async #fromSource<V extends ViewName>(source: RegistrySource, name: string, view: V): Promise<Lookup<Views[V]>> {
    const { signal } = this.lookups.settings;
    try {
      const slim = viewOf(view, await this.lookups.inTurn(() => source.packument(name, signal)));
      return slim ? found(slim) : failed('not-found', 'the registry source has no such package');
    } catch (error) {
      signal?.throwIfAborted();
      return failed('registry-error', withoutCredentials(messageOf(error)));
    }
  }

  async #fromRegistry<V extends ViewName>(
    name: string,
    url: string,
    view: V,
    fresh: boolean,
  ): Promise<Lookup<Views[V]>> {
    const key = `${view} ${withoutCredentials(url)}`;
    const stored = (await cache.get(key)) as Stored<V> | null;
    if (stored && (fresh ? this.lookups.settings.offline : this.lookups.isFresh(stored.fetchedAt))) {
      this.lookups.noteAnswer(stored.fetchedAt, true);
      return found(stored.view);
    }

    const accept = isDated(view) ? 'application/json' : ABBREVIATED;
    const headers = { accept, 'accept-encoding': 'gzip', ...(stored?.etag ? { 'if-none-match': stored.etag } : {}) };
    const response = await this.fetch(name, { url, headers, maxBytes: LIMITS.packumentBytes });
    if (!response.ok) return response;
    const { parsePackument } = await import('./packument-parser.ts');
    const slim = response.value.notModified ? stored?.view : await parsePackument(view, response.value);
    if (!slim)
      return failed('bad-response', `${new URL(url).host} answered with something that is not package metadata`);

    const fetchedAt = Date.now();
    const etag = response.value.notModified ? (stored?.etag ?? null) : response.value.header('etag');
    await cache.set(key, { fetchedAt, etag, view: slim });
    this.lookups.noteAnswer(fetchedAt, false);
    return found(slim);
  }
}
