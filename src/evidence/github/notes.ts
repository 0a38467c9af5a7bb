import { posix } from 'node:path';
import { jsonOrNull, objectOf, stringOf } from '../../host/json.ts';
import type { Failure } from '../../registry/lookup.ts';
import { type Crossing, boundsOf, crosses, crossesMajor, firstOfMajor, releasesCrossed } from '../crossing.ts';
import type { EvidenceRecord } from '../evidence.schema.ts';
import type { SourceNotes } from '../package-notes.ts';
import { recordOf } from '../record.ts';
import { changelogIn } from './changelogs.ts';
import type { GitHub } from './client.ts';
import { RepositoryFiles } from './files.ts';
import { type Tagged, guidesOf } from './guides.ts';
import { type HostedPackage, ownReleases, tagOf } from './releases.ts';
import { repositoryOf } from './repository.ts';

interface Wanted {
  crossing: Crossing;
  published: string[];
  /** The text of the package's package.json. */
  manifest: string;
  readme: string;
  /** The notes that the package itself has. */
  shipped: EvidenceRecord[];
}

/** A known tag, from which the names of other tags are guessed. */
interface Model {
  tag: string;
  version: string;
}

const NO_RELEASES: Awaited<ReturnType<typeof ownReleases>> = { releases: [], failures: [] };
const UNLISTED: Failure = {
  code: 'over-budget',
  message: "GitHub's rate limit leaves no room for its older releases (GITHUB_TOKEN raises it)",
};

/**
 * The notes in the package's repository: its releases, its changelog and, for a major, its migration guide. Without a
 * token, a source that costs requests is skipped if another already covers every release.
 */
export async function repositoryNotes(
  github: GitHub,
  { crossing, published, manifest, readme, shipped }: Wanted,
): Promise<SourceNotes> {
  const [target, isMajor] = [boundsOf(crossing)[1], crossesMajor(crossing)];
  const crossed = releasesCrossed(crossing, published);
  // Fixes to older lines are made on branches, so a changelog may lack them. They hold nothing that the target lacks.
  const isBackport = (version: string): boolean =>
    version !== target && (firstOfMajor(version) === firstOfMajor(boundsOf(crossing)[0]) || !version.endsWith('.0'));
  const needed = crossed.filter((version) => !isMajor || !isBackport(version));
  const tellsAll = (records: EvidenceRecord[], versions: string[] = needed): boolean =>
    versions.every((version) => records.some((record) => record.version === version));
  const packed = shipped.filter(({ kind }) => kind === 'changelog');
  if (!isMajor && tellsAll(packed)) return notAsked('GitHub was not needed');
  if (isWithoutNotes(crossing)) return notAsked('packages in @types publish none');
  if (!github.enabled) return notAsked('GitHub was not asked (APM_REMOTE_NOTES=0)');
  const repository = repositoryOf(manifest, github.api);
  if (!repository.ok) return notAsked(repository.message);

  const files = new RepositoryFiles(github, crossing, repository.value.slug);
  const subject = { crossing, published, repository: repository.value, files };
  const untagged = { ...subject, tagOf: (version: string) => tagOf(version, [], subject) };
  let changelog = github.hasFreeFiles && !tellsAll(packed) ? await changelogIn(untagged, null, 'name') : [];
  const homepage = stringOf(objectOf(jsonOrNull(manifest)).homepage) ?? '';
  const taggedLike = async (releases: Model[]): Promise<Tagged> => {
    const models = releases.length === 0 && isMajor && github.hasFreeFiles ? await probedTag(subject, files) : releases;
    return { ...subject, tagOf: (version) => tagOf(version, models, subject) };
  };
  async function guidesBeside(notes: EvidenceRecord[], tagged: Tagged): Promise<EvidenceRecord[]> {
    const texts = [readme, ...[...shipped, ...notes].map(({ text }) => text)];
    const found = await guidesOf(tagged, { packageName: crossing.packageName, homepage, texts });
    github.allowance.release(crossing);
    return found;
  }
  // The other sources show how tags are named and where the site is, so they are read before the guide unless requests
  // are short.
  const early = isMajor && github.allowance.isShort ? await guidesBeside(changelog, await taggedLike([])) : null;
  const skipsReleases = github.hasFreeFiles && tellsAll([...packed, ...changelog]);
  const { releases, failures, isCutShort } = skipsReleases ? NO_RELEASES : await ownReleases(github, subject);
  const unknownRepository = releases.length === 0 && failures.find(({ code }) => code === 'not-found');
  const records = releases
    .filter(({ version, body }) => crosses(crossing, version) && body.trim() !== '')
    .map(({ version, tag, body }) =>
      recordOf({ version, text: body }, { package: crossing.name, kind: 'release', source: `GitHub release ${tag}` }),
    );

  const tagged = await taggedLike(releases);
  // A release may only point to the changelog.
  const releasesDo =
    !github.hasToken && !isMajor && tellsAll(records.filter(({ text }) => !/changelog\.md/i.test(text)));
  if (!skipsReleases && !releasesDo && !tellsAll(packed, crossed)) {
    const search = isMajor ? 'tree' : 'name-then-tree';
    changelog = [...(await changelogIn(tagged, tagged.tagOf(target), search)), ...changelog];
    // The tag may have another name, and some write the changelog after they tag.
    if (!changelog.some(({ version }) => version === target))
      changelog.push(...(await changelogIn(tagged, null, search)));
  }
  const notes = [...changelog.filter(({ version }) => !packed.some((each) => each.version === version)), ...records];
  const guides = early ?? (isMajor ? await guidesBeside(notes, tagged) : []);

  // The releases of the majors were asked for by their tags.
  const unlisted = isCutShort && !isMajor && !tellsAll([...packed, ...notes]) ? [UNLISTED] : [];
  return {
    records: [...notes, ...guides],
    absence: unknownRepository
      ? unknownRepository.message
      : `not in ${skipsReleases ? 'the changelog of ' : ''}${files.slug} on GitHub`,
    failures: [...(unknownRepository ? [] : failures), ...files.failures, ...unlisted],
  };
}

/** They share one huge repository, which has no releases, changelogs or guides. */
export function isWithoutNotes({ packageName }: Crossing): boolean {
  return packageName.startsWith('@types/');
}

function notAsked(absence: string): SourceNotes {
  return { records: [], absence, failures: [] };
}

/** Where no release shows how tags are named, the usual forms are tried on the package's manifest. */
async function probedTag({ crossing, repository }: HostedPackage, files: RepositoryFiles): Promise<Model[]> {
  const version = boundsOf(crossing)[1];
  for (const tag of [`v${version}`, `${crossing.packageName}@${version}`, version]) {
    const manifest = await files.read(posix.join(repository.directory, 'package.json'), tag);
    // In a monorepo, a plain tag may be another package's.
    const isOwn = !repository.directory || objectOf(jsonOrNull(manifest?.text ?? '')).version === version;
    if (manifest && isOwn) return [{ tag, version }];
  }
  return [];
}
