import { type Crossing, boundsOf, crosses, crossesMajor, releasesCrossed } from '../crossing.ts';
import type { EvidenceRecord } from '../evidence.schema.ts';
import { type NoteFile, recordsOfFile } from '../note-files.ts';
import type { Found } from '../package-notes.ts';
import { recordOf } from '../record.ts';
import { changelogSections } from '../text/changelog.ts';
import type { GitHub } from './client.ts';
import { RepositoryFiles } from './files.ts';
import { type Subject, ownReleases, sharesVersions, tagOf } from './releases.ts';
import { repositoryOf } from './repository.ts';

interface Wanted {
  crossing: Crossing;
  published: string[];
  /** The text of the package's package.json. */
  manifest: string;
  /** The notes that the package itself has. */
  shipped: EvidenceRecord[];
}

/** What the package's repository adds: its releases, its changelog and, for a major, its migration guide. */
export async function repositoryNotes(
  github: GitHub,
  { crossing, published, manifest, shipped }: Wanted,
): Promise<Found> {
  const isShipped = releasesCrossed(crossing, published).every((version) => hasChangelog(shipped, version));
  if (isShipped && !crossesMajor(crossing)) return notAsked('GitHub was not needed');
  if (!github.enabled) return notAsked('GitHub was not asked (APM_REMOTE_NOTES=0)');
  const repository = repositoryOf(manifest, github.api);
  if (!repository.ok) return notAsked(repository.message);

  const subject = { crossing, published, repository: repository.value };
  const { releases, failures } = await ownReleases(github, subject);
  const unknownRepository = releases.length === 0 && failures.find(({ code }) => code === 'not-found');
  const records = releases
    .filter(({ version, body }) => crosses(crossing, version) && body.trim() !== '')
    .map(({ version, tag, body }) =>
      recordOf({ version, text: body }, { package: crossing.name, kind: 'release', source: `GitHub release ${tag}` }),
    );

  const target = boundsOf(crossing)[1];
  const targetTag = tagOf(target, releases, subject);
  const atTag = new RepositoryFiles(github, subject, targetTag);
  const atHead = new RepositoryFiles(github, subject, null);
  let changelog = isShipped ? [] : await changelogIn(atTag, subject);
  const tagExists = changelog.length > 0 || releases.some(({ version }) => version === target);
  // The tag may have another name, and some write the changelog after they tag.
  if (!isShipped && !hasChangelog(changelog, target))
    changelog = [...changelog, ...(await changelogIn(atHead, subject))];
  const guides = crossesMajor(crossing) ? await guidesIn(tagExists ? atTag : atHead, subject, targetTag) : [];

  return {
    records: [...changelog.filter(({ version }) => !hasChangelog(shipped, version)), ...records, ...guides],
    absence: unknownRepository ? unknownRepository.message : `not in ${repository.value.slug} on GitHub`,
    failures: [...(unknownRepository ? [] : failures), ...atTag.failures, ...atHead.failures],
  };
}

function notAsked(absence: string): Found {
  return { records: [], absence, failures: [] };
}

/** The package's own changelog, or else the monorepo's, where that counts in the package's versions. */
async function changelogIn(files: RepositoryFiles, subject: Subject): Promise<EvidenceRecord[]> {
  const { crossing, repository } = subject;
  const versionsIn = ({ text }: NoteFile): string[] =>
    changelogSections(text, crossing.packageName).flatMap(({ version }) => version ?? []);
  const own = await files.changelogs(repository.directory);
  const shared = own.length === 0 && repository.directory ? await files.changelogs('') : [];
  return [...own, ...shared.filter((file) => sharesVersions(versionsIn(file), subject))].flatMap((file) =>
    recordsOfFile(file, crossing),
  );
}

/** A monorepo's own guides are the package's too where its releases are: where their tags have no name. */
async function guidesIn(
  files: RepositoryFiles,
  { crossing, repository }: Subject,
  tag: string,
): Promise<EvidenceRecord[]> {
  const own = await files.guides(repository.directory);
  const isShared = own.length === 0 && repository.directory !== '' && /^v?\d/.test(tag);
  return (isShared ? await files.guides('') : own).flatMap((file) => recordsOfFile(file, crossing));
}

function hasChangelog(records: EvidenceRecord[], version: string | null): boolean {
  return records.some((record) => record.kind === 'changelog' && record.version === version);
}
