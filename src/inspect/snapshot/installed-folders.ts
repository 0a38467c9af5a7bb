import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { isInside, portablePath, readTextFile } from '../../host/files.ts';
import { type JsonObject, parseJsonObject } from '../../host/json.ts';
import { lookupFolders } from '../../managers/installed.ts';

export interface InstalledFolder {
  /** Relative to the base, with no symbolic link in it. */
  path: string;
  manifest: JsonObject;
}

/** Finds packages as Node does, which suits the node_modules of every manager. A link out of the base is not followed. */
export class InstalledFolders {
  /** Whether some package was passed over because it lies outside the base. */
  leadsOutside = false;
  readonly #base: string;
  readonly #known = new Map<string, InstalledFolder | null>();

  constructor(base: string) {
    this.#base = base;
  }

  /** What `name` means to the code in the folder `from`. */
  find(from: string, name: string): InstalledFolder | null {
    for (const candidate of lookupFolders(from, name)) {
      const folder = remembered(this.#known, candidate, () => this.#open(candidate));
      if (folder) return folder;
    }
    return null;
  }

  #open(candidate: string): InstalledFolder | null {
    const real = realPathOf(join(this.#base, candidate));
    if (real === null) return null;
    if (!isInside(this.#base, real)) {
      this.leadsOutside = true;
      return null;
    }
    const path = portablePath(this.#base, real);
    const manifest = manifestIn(this.#base, path);
    return manifest && { path, manifest };
  }
}

/** Null where nothing is there. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** Null where the folder has no manifest of its own that can be read. */
export function manifestIn(base: string, folder: string): JsonObject | null {
  const real = realPathOf(join(base, posix.join(folder, 'package.json')));
  try {
    const file = real !== null && isInside(base, real) ? readTextFile(base, real) : null;
    return file && parseJsonObject(file);
  } catch (error) {
    if (error instanceof ApmError) return null;
    throw error;
  }
}
