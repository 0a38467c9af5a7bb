import { posix } from 'node:path';
import type { EvidenceRecord } from '../evidence.schema.ts';
import { NOTE_FOLDER, type NoteFile, noteFileKind, recordsOfFile } from '../note-files.ts';
import { changelogSections } from '../text/changelog.ts';
import type { Ref } from './files.ts';
import { type Tagged, likeliestFirst } from './guides.ts';
import { sharesVersions } from './releases.ts';

/** How a changelog is found: by its usual name alone, by that and then by the tree, or by the tree at once. */
export type ChangelogSearch = 'name' | 'name-then-tree' | 'tree';

const MOST_FILES = 4;

/** The package's own changelog, or else the monorepo's, where that counts in the package's versions. */
export async function changelogIn(subject: Tagged, ref: Ref, search: ChangelogSearch): Promise<EvidenceRecord[]> {
  const { crossing, repository } = subject;
  const versionsIn = ({ text }: NoteFile): string[] =>
    changelogSections(text, crossing.packageName).flatMap(({ version }) => version ?? []);
  const own = await changelogsAt(subject, repository.directory, ref, search);
  const shared = own.length === 0 && repository.directory ? await changelogsAt(subject, '', ref, search) : [];
  return [...own, ...shared.filter((file) => sharesVersions(versionsIn(file), subject))].flatMap((file) =>
    recordsOfFile(file, crossing),
  );
}

async function changelogsAt(
  subject: Tagged,
  directory: string,
  ref: Ref,
  search: ChangelogSearch,
): Promise<NoteFile[]> {
  const { files } = subject;
  const usual = posix.join(directory, 'CHANGELOG.md');
  const tree = (): Promise<string[] | null> => files.tree(likeliestFirst(subject)[0]);
  const mayBeUsual = search !== 'tree' || ((await tree())?.includes(usual) ?? true);
  const file = mayBeUsual ? await files.read(usual, ref) : null;
  if (file || search === 'name') return file ? [file] : [];

  const paths = ((await tree()) ?? (await files.walk(directory, ref))).filter((path) => {
    const folder = posix.relative(`/${directory}`, posix.dirname(`/${path}`));
    return path !== usual && noteFileKind(path) === 'changelog' && (folder === '' || NOTE_FOLDER.test(folder));
  });
  const read = await Promise.all(files.atMost(MOST_FILES, paths, 'changelogs').map((path) => files.read(path, ref)));
  return read.filter((each) => each !== null);
}
