import { posix } from 'node:path';
import { sortedUnique } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import type { Failure } from '../../registry/lookup.ts';
import type { Crossing } from '../crossing.ts';
import { NOTE_FOLDER, type NoteFile, noteFileKind } from '../note-files.ts';
import type { GitHub } from './client.ts';

/** A tag, or null for the default branch. */
export type Ref = string | null;

const PAGE = /\.(?:md|mdx|mdoc|markdown)$/i;

/** A repository's files, for one upgrade. */
export class RepositoryFiles {
  readonly slug: string;
  /** What went wrong, other than that something isn't there. */
  readonly failures: Failure[];
  readonly #github: GitHub;
  readonly #crossing: Crossing;

  constructor(github: GitHub, crossing: Crossing, slug: string, failures: Failure[] = []) {
    this.#github = github;
    this.#crossing = crossing;
    this.slug = slug;
    this.failures = failures;
  }

  /** Another repository, whose failures count as this one's. */
  at(slug: string): RepositoryFiles {
    return new RepositoryFiles(this.#github, this.#crossing, slug, this.failures);
  }

  /** All its pages and notes, by one request. Null where there is no such ref, or GitHub cuts the list short. */
  tree(ref: Ref): Promise<string[] | null> {
    return this.get(`repos/${this.slug}/git/trees/${encodeURIComponent(ref ?? 'HEAD')}?recursive=1`, (body) => {
      const { tree, truncated } = objectOf(JSON.parse(body));
      const paths = (tree as unknown[])
        .map(objectOf)
        .flatMap(({ type, path }) => (type === 'blob' ? String(path) : []));
      return truncated
        ? null
        : paths.filter((path) => PAGE.test(path) || (noteFileKind(path) ?? 'readme') !== 'readme');
    });
  }

  /** Without a tree: the files in a folder, and in the usual folders for notes below it. Each costs a request. */
  async walk(directory: string, ref: Ref, folder: string = ''): Promise<string[]> {
    const names = await this.get(this.#contents(posix.join(directory, folder), ref), (body) =>
      (JSON.parse(body) as unknown[]).map((entry) => String(objectOf(entry).name)),
    );
    const paths = sortedUnique(names ?? []).map((name) => posix.join(folder, name));
    const inner = paths.filter((path) => NOTE_FOLDER.test(path)).map((path) => this.walk(directory, ref, path));
    return [paths.map((path) => posix.join(directory, path)), ...(await Promise.all(inner))].flat();
  }

  async read(path: string, ref: Ref): Promise<NoteFile | null> {
    const file = `${this.slug}/${encoded(ref ?? 'HEAD')}/${encoded(path)}`;
    const text = await this.get(this.#contents(path, ref), (body) => body, file);
    return text === null ? null : { path, source: `${path} in ${this.slug} on GitHub`, text };
  }

  async get<T>(path: string, slim: (body: string) => T, file?: string): Promise<T | null> {
    const page = await this.#github.get({ path, crossing: this.#crossing, file, slim });
    if (!page.ok && page.code !== 'not-found') this.failures.push(page);
    return page.ok ? page.value.value : null;
  }

  /** The first few, and a failure where there are more. */
  atMost<T>(most: number, items: T[], what: string): T[] {
    const message = `only ${most} of the ${items.length} ${what} in ${this.slug} were read`;
    if (items.length > most) this.failures.push({ code: 'over-budget', message });
    return items.slice(0, most);
  }

  #contents(path: string, ref: Ref): string {
    const query = ref === null ? '' : `?ref=${encodeURIComponent(ref)}`;
    return posix.join('repos', this.slug, 'contents', encoded(path)) + query;
  }
}

function encoded(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
