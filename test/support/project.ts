import { mkdirSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { runManager } from './managers.ts';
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

/** A project that the real npm has locked at the lowest version that each `^` or `~` range names. Nothing is installed. */
export async function npmProject(registry: TestRegistry, files: Files, flags: string[] = []) {
  const isManifest = (path) => path.endsWith('package.json') && typeof files[path] === 'object';
  const pinned = Object.entries(files).map(([path, content]) => [
    path,
    isManifest(path) ? JSON.stringify(content).replace(/(:"|@)[\^~](?=\d[\w.-]*")/g, '$1') : content,
  ]);
  const directory = makeProject({ '.npmrc': `registry=${registry.url}\n`, ...Object.fromEntries(pinned) });
  const lock = ['install', '--package-lock-only', '--ignore-scripts', '--no-audit', '--no-fund', ...flags];
  await runManager('npm11', directory, lock);
  writeFiles(directory, files);
  // The lock's copies of the manifests follow, which spares a second run of npm.
  const locked = JSON.parse(read(directory, 'package-lock.json'));
  for (const path of Object.keys(files).filter(isManifest)) {
    const entry = locked.packages[dirname(path).replace(/^\.$/, '')] ?? {};
    for (const field of Object.keys(entry).filter((key) => key.toLowerCase().endsWith('dependencies')))
      entry[field] = files[path][field];
  }
  return writeFiles(directory, { 'package-lock.json': locked });
}
