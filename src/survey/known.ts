import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { RecordCache } from '../host/cache.ts';
import { sha256Hex, stableId } from '../host/digest.ts';
import { LIMITS, MEBIBYTE } from '../host/limits.ts';
import { buildIdentity } from '../host/own-version.ts';
import { stampOf } from '../host/stamps.ts';
import { type Sighting, sightingsCheck } from '../impact/mount/watched-disk.ts';
import { Disk, withSlashes } from '../modules/file-tree.ts';
import { watchedFiles, whyLeftOut } from '../project/project-files.ts';
import type { Project } from '../project/project.ts';
import type { SurveyGroup } from './survey.schema.ts';

/** One install root's survey, as far as it came. */
export interface KnownSurvey {
  /** When the oldest of the registry's answers behind it was fetched. */
  fetchedAt: number;
  /** What `groundsOf` gave. */
  grounds: string;
  groups: SurveyGroup[];
  searching: string[];
  /** It has ended, and another try would find no more. */
  isWhole: boolean;
}

const records = new RecordCache<KnownSurvey & { files: string; sightings: Sighting[] }>('surveys-2');

/** Above this a file counts as changed when it was written, and is not read. */
const LARGEST_READ = MEBIBYTE;

/** How apm's plans and reports look. */
const OWN_DOCUMENT = /^\{\s*"schemaVersion": 1,[^]*"freshness": \{\s*"/;

/** Keeps surveys for as long as every file of the project stays the same. */
export class KnownSurveys {
  readonly #project: Project;
  readonly #files: string;
  readonly #sightings = new Map<string, Sighting>();

  constructor(project: Project) {
    const { directory, leftOut } = project;
    this.#project = project;
    this.#files = stableId(
      ...Object.keys(leftOut),
      ...watchedFiles(project).flatMap((path) => stateOf(directory, path)),
    );
  }

  /** `question` holds all else that the verdicts depend on. */
  async get(question: unknown[]): Promise<KnownSurvey | null> {
    const known = await records.get(this.#keyOf(question));
    return known?.files === this.#files && sightingsCheck(new Disk())(known.sightings) ? known : null;
  }

  /** Workers also read what git ignores, such as a generated tsconfig. */
  note(sightings: Sighting[]): void {
    const inside = `${withSlashes(this.#project.directory)}/`;
    for (const sighting of sightings) {
      const [, path] = sighting;
      if (!path.startsWith(inside) || whyLeftOut(this.#project.leftOut, path.slice(inside.length)))
        this.#sightings.set(String(sighting), sighting);
    }
  }

  set(question: unknown[], survey: KnownSurvey): Promise<void> {
    const sightings = [...this.#sightings.values()];
    return records.set(this.#keyOf(question), { ...survey, files: this.#files, sightings });
  }

  #keyOf(question: unknown[]): string {
    return JSON.stringify([buildIdentity(), this.#project.directory, ...question]);
  }
}

/** Empty for prose, and for a plan or a report that was saved in the project, since they change no verdict. */
function stateOf(directory: string, path: string): string[] {
  if (/\.(?:sarif|log)$/.test(path)) return [];
  try {
    const { size } = statSync(join(directory, path));
    if (size > (path.endsWith('.json') ? LIMITS.lockBytes : LARGEST_READ))
      return [path, stampOf(join(directory, path))];
    const bytes = readFileSync(join(directory, path));
    const isDocument = path.endsWith('.json') && (size === 0 || OWN_DOCUMENT.test(bytes.toString('latin1')));
    const isProse = path.endsWith('.md') && !/^(?:import|export|<script)\b/m.test(bytes.toString());
    return isDocument || isProse ? [] : [path, sha256Hex(bytes)];
  } catch {
    return [path];
  }
}
