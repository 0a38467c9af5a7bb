import { posix } from 'node:path';
import hostedGitInfo from 'hosted-git-info';
import { jsonOrNull, objectOf, stringOf } from '../../host/json.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';

export interface Repository {
  /** `owner/name`. */
  slug: string;
  /** The package's folder in a monorepo, else the empty string. */
  directory: string;
}

const SLUG = /^[\w-]+\/(?!\.\.?$)[\w.-]+$/;

/** The repository that a package's manifest names, where it is on github.com or on the host of this API. */
export function repositoryOf(manifest: string, api: URL | null): Lookup<Repository> {
  const field = objectOf(jsonOrNull(manifest)).repository;
  const address = stringOf(field) ?? stringOf(objectOf(field).url);
  if (!address) return failed('not-found', 'it names no repository');

  // An Enterprise server's addresses have the forms of github.com's.
  const ownHost = api?.hostname.replace(/^api\./, '') ?? '';
  const hosted = hostedGitInfo.fromUrl(
    address.replace(/(?<=\/\/|@)[\w.-]+(?::\d+(?=\/))?(?=[:/])/, (host) =>
      host.split(':')[0] === ownHost ? 'github.com' : host,
    ),
  );
  const slug = `${hosted?.user}/${hosted?.project}`;
  if (hosted?.type !== 'github' || !SLUG.test(slug)) return failed('not-found', 'its repository is not on GitHub');
  const written = stringOf(objectOf(field).directory) ?? /\/tree\/[^/]+\/([^#?]+)/.exec(address)?.[1] ?? '';
  return found({ slug, directory: posix.join('/', written.replaceAll('\\', '/')).replace(/^\/|\/$/g, '') });
}
