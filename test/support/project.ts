import { mkdirSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { lockWithNpm, pathWith, runManager } from './managers.ts';
import type { TestRegistry } from './registry.ts';

/** Text is written as it is, and anything else as JSON. */
export type Files = Record<string, string | object>;

export function writeFiles(directory: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(directory, path), isText ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return directory;
}

/** A new folder with these files. It goes when the test file ends. */
export function makeProject(files: Files = {}) {
  return writeFiles(mkdtempSync(join(tmpdir(), 'project-')), files);
}

export function read(directory: string, path: string) {
  return readFileSync(join(directory, path), 'utf8');
}

/** Every file's text by its path, to show that nothing was written, or to copy a project. */
export function contentsOf(directory: string) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => relative(directory, join(entry.parentPath, entry.name))).sort();
  return Object.fromEntries(paths.map((path) => [path, read(directory, path)]));
}

const manifestsIn = (files: Files) =>
  Object.keys(files).filter((path) => path.endsWith('package.json') && typeof files[path] === 'object');

/** A project in which each `^` or `~` range is replaced by the lowest version that it names. */
function pinnedProject(registry: TestRegistry, files: Files) {
  const pinned = manifestsIn(files).map((path) => [
    path,
    JSON.stringify(files[path]).replace(/(:"|@)[\^~](?=\d[\w.-]*")/g, '$1'),
  ]);
  return makeProject({ '.npmrc': `registry=${registry.url}\n`, ...files, ...Object.fromEntries(pinned) });
}

/** For what is the same under every manager: pnpm 12 runs ten times faster than npm. It stays on PATH for the file. */
export async function pnpmProject(registry: TestRegistry, files: Files) {
  process.env.PATH = pathWith('pnpm12');
  const directory = pinnedProject(registry, files);
  const lock = () => runManager('pnpm12', directory, ['install', '--lockfile-only'], { HOME: makeProject() });
  await lock();
  writeFiles(directory, files);
  await lock();
  return directory;
}

/** A project that npm's own resolver has locked at the lowest version of each `^` or `~` range. Nothing is installed. */
export async function npmProject(registry: TestRegistry, files: Files, options = {}) {
  const directory = pinnedProject(registry, files);
  await lockWithNpm(directory, { registry: registry.url, ...options });
  writeFiles(directory, files);
  // The lock's copies of the manifests follow, which spares a second run of npm.
  const locked = JSON.parse(read(directory, 'package-lock.json'));
  for (const path of manifestsIn(files)) {
    const entry = locked.packages[dirname(path).replace(/^\.$/, '')] ?? {};
    for (const field of Object.keys(entry).filter((key) => key.toLowerCase().endsWith('dependencies')))
      entry[field] = files[path][field];
  }
  return writeFiles(directory, { 'package-lock.json': locked });
}
