import { posix } from 'node:path';
import { sortedUnique } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import type { Failure, Lookup } from '../../registry/lookup.ts';
import { boundsOf } from '../crossing.ts';
import { NOTE_FOLDER, type NoteFile, type NoteFileKind, mayConcern, noteFileKind } from '../note-files.ts';
import type { GitHub, Page } from './client.ts';
import type { Subject } from './releases.ts';

const MAX_FILES = 4;

/** The notes among a repository's files, at one tag or on the default branch. */
export class RepositoryFiles {
  /** What went wrong, other than that a file isn't there. */
  readonly failures: Failure[] = [];
  readonly #github: GitHub;
  readonly #subject: Subject;
  readonly #tag: string | null;

  constructor(github: GitHub, subject: Subject, tag: string | null) {
    this.#github = github;
    this.#subject = subject;
    this.#tag = tag;
  }

  async changelogs(directory: string): Promise<NoteFile[]> {
    // The usual name saves the request for a listing.
    const usual = await this.#read(posix.join(directory, 'CHANGELOG.md'));
    return usual.length > 0 ? usual : this.#readAll(directory, 'changelog');
  }

  guides(directory: string): Promise<NoteFile[]> {
    return this.#readAll(directory, 'guide');
  }

  async #readAll(directory: string, kind: NoteFileKind): Promise<NoteFile[]> {
    const paths = (await this.#pathsBelow(directory, '')).filter(
      (path) => noteFileKind(path) === kind && mayConcern(path, this.#subject.crossing),
    );
    if (paths.length > MAX_FILES) {
      const message = `only ${MAX_FILES} of the ${paths.length} ${kind}s in ${this.#subject.repository.slug} were read`;
      this.failures.push({ code: 'over-budget', message });
    }
    return (await Promise.all(paths.slice(0, MAX_FILES).map((path) => this.#read(path)))).flat();
  }

  async #pathsBelow(directory: string, folder: string): Promise<string[]> {
    const paths = await this.#list(posix.join(directory, folder));
    const folders = paths
      .map((path) => posix.relative(`/${directory}`, `/${path}`))
      .filter((path) => NOTE_FOLDER.test(path));
    return [paths, ...(await Promise.all(folders.map((inner) => this.#pathsBelow(directory, inner))))].flat();
  }

  async #list(directory: string): Promise<string[]> {
    const names = await this.#get(directory, false, (body) =>
      (JSON.parse(body) as unknown[]).map((entry) => String(objectOf(entry).name)),
    );
    return sortedUnique(names ?? []).map((name) => posix.join(directory, name));
  }

  async #read(path: string): Promise<NoteFile[]> {
    const text = await this.#get(path, true, (body) => body);
    return text === null ? [] : [{ path, source: `${path} in ${this.#subject.repository.slug} on GitHub`, text }];
  }

  async #get<T>(path: string, raw: boolean, slim: (body: string) => T): Promise<T | null> {
    const { repository, crossing } = this.#subject;
    const encoded = path.split('/').map(encodeURIComponent).join('/');
    const query = this.#tag === null ? '' : `?ref=${encodeURIComponent(this.#tag)}`;
    const page: Lookup<Page<T>> = await this.#github.get({
      path: `${posix.join('repos', repository.slug, 'contents', encoded)}${query}`,
      version: boundsOf(crossing)[1],
      raw,
      slim,
    });
    if (!page.ok && page.code !== 'not-found') this.failures.push(page);
    return page.ok ? page.value.value : null;
  }
}
