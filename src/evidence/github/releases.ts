import { posix } from 'node:path';
import lte from 'semver/functions/lte.js';
import valid from 'semver/functions/valid.js';
import { uniqueBy } from '../../host/collections.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { type Failure, type Lookup, found } from '../../registry/lookup.ts';
import { type Crossing, boundsOf, crossesMajor, isMajor, releasesCrossed } from '../crossing.ts';
import { isNameOf } from '../text/changelog.ts';
import type { ApiPage, GitHub } from './client.ts';
import type { Repository } from './repository.ts';

/** A package, in its repository. */
export interface HostedPackage {
  crossing: Crossing;
  repository: Repository;
  /** Every version that the registry has. */
  published: string[];
}

interface Release {
  tag: string;
  body: string;
}

interface OwnRelease extends Release {
  version: string;
}

/** The API lists no more than the newest thousand. */
const MAX_PAGES = 10;
const TAG = /^(?:(?<name>.+?)[@/_-])??v?(?<version>\d+\.\d+\.\d+(?:-[\w.-]+)?)$/;

/** The package's own releases, newest first, read until those crossed are behind. */
export async function ownReleases(
  github: GitHub,
  subject: HostedPackage,
): Promise<{ releases: OwnRelease[]; failures: Failure[]; isCutShort?: boolean }> {
  const { crossing, repository, published } = subject;
  const wanted = releasesCrossed(crossing, published);
  const listed: Release[] = [];
  let path: string | null = `repos/${repository.slug}/releases?per_page=100`;
  const unlistedMajors = (): string[] => {
    const own = ownAmong(listed, subject);
    return wanted.filter((each) => isMajor(each) && !own.some(({ version }) => version === each));
  };
  // Another page costs less than asking for several tags.
  const isWorthPaging = (): boolean => github.allowance.isPlenty || unlistedMajors().length > 1;
  let pages = 0;
  for (; path !== null && pages < MAX_PAGES && (pages === 0 || isWorthPaging()); pages++) {
    const page: Lookup<ApiPage<Release[]>> = await github.get({ path, crossing, slim: slimList });
    if (!page.ok) return { releases: ownAmong(listed, subject), failures: [page] };
    listed.push(...page.value.value);
    path = isPast(ownAmong(listed, subject), page.value.value, subject) ? null : page.value.next;
  }
  const releases = ownAmong(listed, subject);
  const tagged =
    path === null ? [] : await Promise.all(unlistedMajors().map((each) => byTag(github, subject, each, releases)));
  return {
    isCutShort: path !== null && pages < MAX_PAGES,
    releases: [...releases, ...tagged.flatMap((answer) => (answer.ok ? answer.value : []))],
    failures: tagged.flatMap((answer) => (answer.ok || answer.code === 'not-found' ? [] : [answer])),
  };
}

/**
 * Whether the list has been read far enough. It is sorted by date, so a fix to an old major can come before crossed
 * releases, and one old release proves nothing.
 */
function isPast(releases: OwnRelease[], page: Release[], { crossing, published }: HostedPackage): boolean {
  const onPage = releases.filter(({ tag }) => page.some((release) => release.tag === tag));
  const behind = onPage.filter(({ version }) => lte(version, boundsOf(crossing)[0]));
  const seen = new Set(releases.map(({ version }) => version));
  const hasAll = releasesCrossed(crossing, published).every((version) => seen.has(version));
  return hasAll ? behind.length > 0 || !crossesMajor(crossing) : behind.length > 1 && behind.length === onPage.length;
}

/** The tag of a version: the real one where a release has it, else one in the style of the others. */
export function tagOf(
  version: string,
  releases: Omit<OwnRelease, 'body'>[],
  { crossing, repository }: HostedPackage,
): string {
  const model = releases.find((release) => release.version === version) ?? releases.at(-1);
  if (model) return model.tag.slice(0, -model.version.length) + version;
  return repository.directory ? `${crossing.packageName}@${version}` : `v${version}`;
}

/** Whether a monorepo's own version numbers are this package's too. Else they are some other package's. */
export function sharesVersions(versions: string[], { repository, published }: HostedPackage): boolean {
  const first = published[0];
  if (!repository.directory || first === undefined) return !repository.directory;
  const since = versions.filter((version) => !version.includes('-') && lte(first, version));
  const known = new Set(published);
  return since.filter((version) => known.has(version)).length >= since.length * 0.75;
}

function ownAmong(releases: Release[], subject: HostedPackage): OwnRelease[] {
  const tagged = releases.flatMap((release) => {
    const { name, version = '' } = TAG.exec(release.tag)?.groups ?? {};
    return valid(version)
      ? [{ ...release, version, name: /^(?:release|version)s?$/i.test(name ?? '') ? undefined : name }]
      : [];
  });
  const names = [subject.crossing.packageName, posix.basename(subject.repository.directory)];
  const named = tagged.filter(({ name }) => name !== undefined && names.some((own) => isNameOf(own, name)));
  const bare = tagged.filter(({ name }) => name === undefined);
  const isShared = sharesVersions(
    bare.map(({ version }) => version),
    subject,
  );
  return uniqueBy([...named, ...(isShared ? bare : [])], ({ version }) => version);
}

async function byTag(
  github: GitHub,
  subject: HostedPackage,
  version: string,
  known: OwnRelease[],
): Promise<Lookup<OwnRelease[]>> {
  const path = `repos/${subject.repository.slug}/releases/tags/${encodeURIComponent(tagOf(version, known, subject))}`;
  const page = await github.get({ path, crossing: subject.crossing, slim: (body) => slim(JSON.parse(body)) });
  return page.ok ? found(page.value.value.map((release) => ({ ...release, version }))) : page;
}

function slimList(body: string): Release[] {
  return (JSON.parse(body) as unknown[]).flatMap(slim);
}

/** A token with push access also sees drafts. */
function slim(release: unknown): Release[] {
  const { tag_name: tag, body, draft } = objectOf(release);
  return typeof tag === 'string' && !draft ? [{ tag, body: stringOf(body) ?? '' }] : [];
}
