import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { listProjectFiles, unlistedFiles } from '../project/project-files.ts';
import { allWorkspaces, openProject } from '../project/project.ts';
import type { ProjectOptions } from './context.ts';

const SHORTEST_WAIT_MS = 300;
/** A large project is looked at less often. */
const IDLE_PER_LOOK = 15;
/** What editors and running programs leave beside the source. */
const DROPPINGS = /(?:~|#|\.(?:sw[a-p]|tmp|bak|log|tsbuildinfo))$/;

/**
 * Gives the absolute paths of the project's files that were written, added or removed, until the signal stops it. It
 * looks for itself, because the system's events are limited in number and don't cross into containers or network disks.
 */
export async function* changedFiles({ cwd = process.cwd(), signal }: ProjectOptions = {}): AsyncGenerator<string[]> {
  const project = await openProject(cwd);
  const members = allWorkspaces(project).map(({ path }) => path);
  let before: Map<string, string> | undefined;
  for (;;) {
    const started = performance.now();
    const now = stampsOf(project.directory, members);
    const wait = Math.max(SHORTEST_WAIT_MS, (performance.now() - started) * IDLE_PER_LOOK);
    const changed = differences(before ?? now, now);
    before = now;
    if (changed.length > 0) yield changed;
    await setTimeout(wait, undefined, { signal });
  }
}

function stampsOf(directory: string, members: string[]): Map<string, string> {
  const { files, leftOut } = listProjectFiles(directory, members);
  const paths = [...files, ...unlistedFiles(directory, leftOut).tracked].filter((file) => !DROPPINGS.test(file));
  return new Map(paths.map((file) => join(directory, file)).map((path) => [path, stampOf(path)]));
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}

function differences(before: Map<string, string>, now: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...now.keys()])].filter((path) => before.get(path) !== now.get(path));
}
