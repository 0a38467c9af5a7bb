import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../../host/files.ts';
import { jsonOrNull } from '../../host/json.ts';
import type { Task } from '../../host/task.ts';
import { keptInstallPath } from '../journal/location.ts';
import { makePrivateFolder } from '../journal/store.ts';
import { replaceFiles } from '../replace-files.ts';
import { mirror } from './mirror.ts';
import type { BuildState } from './survey.ts';

/**
 * It lies in the root because hard links can't cross disks, and outside node_modules because a manager may empty that.
 */
const FOLDER = '.apm-kept';

/**
 * A backup of everything installed, made of hard links, for the time in which a manager replaces it. It is kept as long
 * as the journal is unfinished.
 */
export class KeptInstall {
  readonly survey: BuildState;
  readonly #directory: string;

  /** `directory` is the install root's. Null where nothing is installed. */
  static async take(directory: string, survey: BuildState, task: Task): Promise<KeptInstall | null> {
    KeptInstall.drop(directory);
    if (survey.copies.length === 0) return null;
    const kept = new KeptInstall(directory, survey);
    task.onProgress?.({ stage: 'keep', message: 'Keeping what is built' });
    mkdirSync(join(directory, FOLDER));
    writeFileSync(join(directory, FOLDER, '.gitignore'), '*\n');
    for (const place of survey.places) await mirror(resolve(directory, place), kept.pathOf(place), task);
    // The record is written last, so that a half-made backup is never used. It lies beside the journal, so a checkout
    // can't supply a forged one.
    makePrivateFolder(dirname(keptInstallPath(directory)));
    replaceFiles([{ path: keptInstallPath(directory), text: JSON.stringify(survey) }]);
    return kept;
  }

  /** The backup that a killed apply or undo left behind, if any. */
  static left(directory: string): KeptInstall | null {
    if (!existsSync(keptInstallPath(directory)) || !existsSync(join(directory, FOLDER))) return null;
    const survey = jsonOrNull(readFileSync(keptInstallPath(directory), 'utf8')) as BuildState | null;
    return survey && new KeptInstall(directory, survey);
  }

  static drop(directory: string): void {
    for (const path of [keptInstallPath(directory), join(directory, FOLDER)])
      if (existsSync(path)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }

  private constructor(directory: string, survey: BuildState) {
    this.#directory = directory;
    this.survey = survey;
  }

  /**
   * Where the backup has a path of the root. A store that projects share is not backed up, so its paths stay as they
   * are.
   */
  pathOf(path: string): string {
    const absolute = resolve(this.#directory, path);
    const places = this.survey.places.map((place) => resolve(this.#directory, place));
    const place = places.find((each) => isInside(each, absolute));
    if (place === undefined) return absolute;
    // The backup lies below a node_modules folder, so that the project's tools ignore it.
    return join(this.#directory, FOLDER, 'node_modules', String(places.indexOf(place)), relative(place, absolute));
  }

  /** Restores the whole install from the backup. */
  async putBack(): Promise<void> {
    for (const place of this.survey.places) await mirror(this.pathOf(place), resolve(this.#directory, place));
  }
}
