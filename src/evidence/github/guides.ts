import { sortedUnique } from '../../host/collections.ts';
import { boundsOf, firstOfMajor, releasesCrossed } from '../crossing.ts';
import type { EvidenceRecord } from '../evidence.schema.ts';
import { type GuidePath, guidePaths, hasGuides } from '../guide-paths.ts';
import { recordsOfFile } from '../note-files.ts';
import { lettersOf } from '../text/changelog.ts';
import { guidePageOf, isUpgradeTitle } from '../text/guide.ts';
import type { Ref, RepositoryFiles } from './files.ts';
import type { HostedPackage } from './releases.ts';
import { type SiteHints, siteRepository } from './site.ts';

/** A package's repository, with the way in which it names its tags. */
export interface Tagged extends HostedPackage {
  files: RepositoryFiles;
  tagOf(version: string): string;
}

/** Besides one for each major that is crossed. */
const SPARE_FILES = 3;
const MOST_GUESSES = 3;

/** The guides to the majors that are crossed: from anywhere in the package's repository, or else from its site's. */
export async function guidesOf(subject: Tagged, hints: SiteHints): Promise<EvidenceRecord[]> {
  const { crossing, repository, files } = subject;
  const tag = subject.tagOf(boundsOf(crossing)[1]);
  const isShared = repository.directory === '' || speaksForRepository(subject, tag);
  const readAmong = (paths: string[], ref: Ref): Promise<EvidenceRecord[]> =>
    readGuides(guidePaths(paths, crossing, repository.directory, isShared), subject, ref);

  const refs = likeliestFirst(subject);
  let [records, isListed]: [EvidenceRecord[], boolean] = [[], false];
  for (const ref of refs) {
    const paths = await files.tree(ref);
    if (!paths) continue;
    isListed = true;
    const found = await readAmong(paths, ref);
    records = [...records.filter(({ version }) => !found.some((record) => record.version === version)), ...found];
    // Both refs may be needed. Some projects delete an old major's guide, and some write the guide after they tag.
    if (leadsToTarget(records, subject) || !hasGuides(paths)) break;
  }
  for (const ref of isListed ? [] : [tag, null]) {
    const folders = new Set([repository.directory, ...(isShared ? [''] : [])]);
    const paths = (await Promise.all([...folders].map((folder) => files.walk(folder, ref)))).flat();
    records = await readAmong(paths, ref);
    if (paths.length > 0) break;
  }
  if (leadsToTarget(records, subject) || !isShared) return records;

  const slug = await siteRepository(files, hints);
  const site = slug === null ? null : files.at(slug);
  const pages = guidePaths((await site?.tree(null)) ?? [], crossing, '', true);
  const onSite = site ? await readGuides(pages, { ...subject, files: site }, null, false) : [];
  // An owner's site may be about its other projects too.
  const names = [crossing.packageName, repository.slug].map((name) => lettersOf(name.replace(/.*\//, '')));
  const ours = onSite.filter(({ source, text }) => names.some((name) => lettersOf(source + text).includes(name)));
  return [...records, ...onSite.filter(({ source }) => ours.some((record) => record.source === source))];
}

/**
 * The refs to look in, the likelier first. One listing of the default branch serves a whole monorepo, but it may no
 * longer have the guide of an older major.
 */
export function likeliestFirst({ crossing, published, tagOf }: Tagged): [Ref, Ref] {
  const target = boundsOf(crossing)[1];
  const newest = published.findLast((version) => !version.includes('-')) ?? target;
  return firstOfMajor(newest) === firstOfMajor(target) ? [null, tagOf(target)] : [tagOf(target), null];
}

/**
 * A monorepo's own guides apply to a package if its tags name no package, or if the package is named after the
 * repository.
 */
function speaksForRepository({ crossing, repository }: HostedPackage, tag: string): boolean {
  const name = lettersOf(repository.slug.replace(/.*\//, ''));
  const { packageName } = crossing;
  return (
    /^v?\d/.test(tag) || lettersOf(packageName.replace(/^@.*\//, '')).includes(name) || lettersOf(packageName) === name
  );
}

function leadsToTarget(records: EvidenceRecord[], { crossing }: HostedPackage): boolean {
  return records.some(
    ({ version }) => version === null || firstOfMajor(version) === firstOfMajor(boundsOf(crossing)[1]),
  );
}

async function readGuides(
  guides: GuidePath[],
  subject: Tagged,
  ref: Ref,
  hasTags: boolean = true,
): Promise<EvidenceRecord[]> {
  const { crossing, published, files } = subject;
  const crossed = releasesCrossed(crossing, published);
  const majors = sortedUnique(crossed.map(firstOfMajor)).filter(
    (major) => major !== firstOfMajor(boundsOf(crossing)[0]),
  );
  const records: EvidenceRecord[] = [];
  const lacks = (major: string): boolean => !records.some(({ version }) => version && firstOfMajor(version) === major);

  async function read({ path, version, standing }: GuidePath, at: Ref): Promise<EvidenceRecord[] | null> {
    const file = await files.read(path, at);
    if (!file) return null;
    if (standing !== 'guess') return recordsOfFile({ ...file, guideTo: version }, crossing);
    const isGuide = [path, ...guidePageOf(file.text).titles].some((title) =>
      isUpgradeTitle(title.replaceAll('_', ' ')),
    );
    return isGuide
      ? recordsOfFile({ ...file, guideTo: version }, crossing).filter((each) => each.version !== null)
      : [];
  }

  /** A guide with no version in its name is rewritten for each major, so it is read as it was then. */
  async function readRewritten(guide: GuidePath): Promise<void> {
    const tagIn = (major: string): string =>
      subject.tagOf(crossed.findLast((each) => firstOfMajor(each) === major) ?? major);
    const atTag = hasTags ? await read(guide, subject.tagOf(boundsOf(crossing)[1])) : null;
    const found = atTag?.length || ref !== null ? (atTag ?? []) : ((await read(guide, null)) ?? []);
    records.push(...found);
    if (!hasTags || !found.some(({ version }) => version !== null)) return;
    for (const major of majors.filter((each) => lacks(each) && each !== firstOfMajor(boundsOf(crossing)[1])))
      records.push(
        ...((await read(guide, tagIn(major))) ?? []).filter(
          ({ version }) => version && firstOfMajor(version) === major,
        ),
      );
  }

  const most = SPARE_FILES + majors.length;
  const standing = (wanted: GuidePath['standing']): GuidePath[] => guides.filter((guide) => guide.standing === wanted);
  const named = await Promise.all(files.atMost(most, standing('named'), 'guides').map((guide) => read(guide, ref)));
  records.push(...named.flatMap((found) => found ?? []));
  if (records.length > 0 && !majors.some(lacks)) return records;
  for (const guide of files.atMost(most, standing('usual'), 'guides')) await readRewritten(guide);
  for (const guide of standing('guess').slice(0, MOST_GUESSES)) {
    if (records.length > 0 && !majors.some(lacks)) break;
    if (guide.version === null) await readRewritten(guide);
    else records.push(...((await read(guide, ref)) ?? []));
  }
  return records;
}
