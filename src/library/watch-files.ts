import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Stamps, changedBetween, stampsOf } from '../host/stamps.ts';
import { listProjectFiles, watchedFiles } from '../project/project-files.ts';
import { allWorkspaces, openProject } from '../project/project.ts';
import type { ProjectOptions } from './context.ts';

const SHORTEST_WAIT_MS = 300;
/** A large project is looked at less often. */
const IDLE_PER_LOOK = 15;
/** Temporary files that editors and running programs leave beside the source. */
const DROPPINGS = /(?:~|#|\.(?:sw[a-p]|tmp|bak|log|tsbuildinfo))$/;

/**
 * Yields the absolute paths of the project's files that were written, added or removed, until the signal stops it. It
 * polls, because the system limits the number of watchers and gives no events for containers or network disks.
 */
export async function* changedFiles({ cwd = process.cwd(), signal }: ProjectOptions = {}): AsyncGenerator<string[]> {
  const project = await openProject(cwd);
  const members = allWorkspaces(project).map(({ path }) => path);
  const { directory } = project;
  let before: Stamps | undefined;
  for (;;) {
    const started = performance.now();
    const files = watchedFiles({ directory, ...listProjectFiles(directory, members) });
    const now = stampsOf(
      directory,
      files.filter((file) => !DROPPINGS.test(file)),
    );
    const wait = Math.max(SHORTEST_WAIT_MS, (performance.now() - started) * IDLE_PER_LOOK);
    const changed = changedBetween(before ?? now, now).map((file) => join(directory, file));
    before = now;
    if (changed.length > 0) yield changed;
    await setTimeout(wait, undefined, { signal });
  }
}
