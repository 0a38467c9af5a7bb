import { objectOf, stringOf } from '../../host/json.ts';
import { lettersOf } from '../text/changelog.ts';
import type { RepositoryFiles } from './files.ts';

/** What the package itself says of where its documentation is. */
export interface SiteHints {
  packageName: string;
  homepage: string;
  /** Its README and its notes. */
  texts: string[];
}

const SITE_NAME = String.raw`(?:docs?|documentation|(?:web)?site|www|homepage|(?:git|hand)?book|guides?|manual)`;
const CODE_HOST = /(?:^|\.)(?:github\.com|githubusercontent\.com|npmjs\.(?:com|org))$/;

/**
 * The repository of a package's site. Anyone can name a repository after a site, so it counts only where it has the
 * package's owner, or where the maintainers link to it.
 */
export async function siteRepository(files: RepositoryFiles, hints: SiteHints): Promise<string | null> {
  const [owner = '', name = ''] = files.slug.toLowerCase().split('/');
  const hosts = hostsOf(hints, owner, name);
  if (hosts.length === 0) return null;
  const isNamedForHost = (other: string): boolean => hosts.includes(other.replace(/^(?:docs|www)\./, ''));
  const linkedIn = (text: string): string | undefined =>
    [...text.matchAll(/github\.com\/([\w-]+\/([\w.-]*\w))/g)].find(
      ([, slug = '', other = '']) => isNamedForHost(other.toLowerCase()) && slug.toLowerCase() !== `${owner}/${name}`,
    )?.[1];
  const linked = linkedIn(hints.texts.join('\n'));
  if (linked) return linked;

  const listed = await files.get(`users/${owner}/repos?per_page=100&sort=pushed`, (body) =>
    (JSON.parse(body) as unknown[])
      .map(objectOf)
      .flatMap((each) =>
        each.fork ? [] : { name: String(each.name).toLowerCase(), host: hostOf(stringOf(each.homepage)) },
      ),
  );
  const others = (listed ?? []).filter((other) => other.name !== name);
  // A repository that is just called `docs` is about the owner's main project. That is the one that the owner is named
  // after, or whose site has the owner's name.
  const isFlagship = lettersOf(owner).includes(lettersOf(name)) || hosts.some((host) => bearsName(host, owner));
  const prefix = `(?:${name.replaceAll('.', '\\.')}[-.])${isFlagship ? '?' : ''}`;
  const site =
    others.find((other) => isNamedForHost(other.name)) ??
    others.find(({ name: other, host }) => hosts.includes(host ?? '') && new RegExp(`${SITE_NAME}|\\.`).test(other)) ??
    others.find((other) => new RegExp(`^${prefix}(?:${SITE_NAME}|github\\.io)$`).test(other.name));
  if (site) return `${owner}/${site.name}`;
  // A package in a monorepo has a README of its own, which says less.
  const readme = await files.read('README.md', null);
  return linkedIn(readme?.text ?? '') ?? (listed ? null : `${owner}/${hosts[0]}`);
}

/** The home page's host, and those that the package links to and that bear its name or its owner's. */
function hostsOf({ packageName, homepage, texts }: SiteHints, owner: string, repository: string): string[] {
  const names = [repository, packageName.replace(/^@.*\//, ''), owner];
  const linked = texts
    .flatMap((text) => text.match(/https?:\/\/[\w.-]+\w/g) ?? [])
    .flatMap((link) => hostOf(link) ?? [])
    .filter((host) => names.some((name) => bearsName(host, name)));
  return [...new Set([hostOf(homepage) ?? [], linked].flat())].filter((host) => !CODE_HOST.test(host));
}

function bearsName(host: string, name: string): boolean {
  return [host, host.replace(/\..*/, '')].some((part) => lettersOf(part) === lettersOf(name));
}

function hostOf(address: string | null): string | null {
  return URL.parse(address ?? '')?.hostname.replace(/^(?:docs|www)\./, '') || null;
}
