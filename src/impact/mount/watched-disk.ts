import { remembered } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { Disk, type Entries, type EntryKind } from '../../modules/file-tree.ts';
import { isSourceFile } from '../../usage/analyzers.ts';

type Look = 'kindOf' | 'read' | 'list' | 'realpath';

/** One question to the disk, and a digest of its answer. */
export type Sighting = [look: Look, path: string, answer: string];

/** A report or a plan that is saved beside the source changes no result. */
const DOCUMENT = /^(?!\.|.*(?:config|package)).*\.(?:json|md|sarif|log|txt)$/;

/**
 * A disk that records every question and its answer. A stored result is valid for as long as the disk gives the same
 * answers.
 */
export class WatchedDisk extends Disk {
  readonly #seen = new Map<string, Sighting>();
  /**
   * The reads of source files, which are recorded for each job. Other reads stay recorded, because a later job may
   * reuse what was made from them.
   */
  #source = new Map<string, Sighting>();
  #isWatching = true;

  override kindOf(path: string): EntryKind {
    return this.#noted('kindOf', path, super.kindOf(path));
  }

  override read(path: string): string | undefined {
    return this.#noted('read', path, super.read(path));
  }

  override list(path: string): Entries {
    return this.#noted('list', path, super.list(path));
  }

  override realpath(path: string): string {
    return this.#noted('realpath', path, super.realpath(path));
  }

  /** Runs `look` without recording it. The caller must then tie its result to the files that the search found. */
  unwatched<T>(look: () => T): T {
    this.#isWatching = false;
    try {
      return look();
    } finally {
      this.#isWatching = true;
    }
  }

  /** Everything that the result of the job that has just ended may depend on. */
  endJob(): Sighting[] {
    const sightings = [...this.#seen.values(), ...this.#source.values()];
    this.#source = new Map();
    return sightings;
  }

  #noted<T extends Answer>(look: Look, path: string, answer: T): T {
    const notes = look === 'read' && isSourceFile(path) ? this.#source : this.#seen;
    if (this.#isWatching) remembered(notes, `${look} ${path}`, (): Sighting => [look, path, digestOfAnswer(answer)]);
    return answer;
  }
}

type Answer = ReturnType<Disk[Look]>;

/** Tells whether a disk still gives the same answers. It asks each question once. */
export function sightingsCheck(disk: Disk): (sightings: Sighting[]) => boolean {
  const answers = new Map<string, string>();
  return (sightings) =>
    sightings.every(
      ([look, path, answer]) =>
        remembered(answers, `${look} ${path}`, () => digestOfAnswer(disk[look](path))) === answer,
    );
}

function digestOfAnswer(answer: Answer): string {
  if (answer === null || answer === undefined) return '';
  if (typeof answer === 'string') return stableId(answer);
  // node_modules is left out, because a mount replaces it with its own links, so an install changes no result.
  const directories = answer.directories.filter((name) => name !== 'node_modules');
  return stableId(...answer.files.filter((name) => !DOCUMENT.test(name)), null, ...directories);
}
