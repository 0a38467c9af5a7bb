import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type TestManager, pathWith, runManager } from './managers.ts';
import { type Files, contentsOf, makeProject, writeFiles } from './project.ts';
import type { TestRegistry } from './registry.ts';

const LOCK = {
  npm11: ['install', '--package-lock-only', '--no-audit'],
  pnpm10: ['install', '--lockfile-only'],
  pnpm12: ['install', '--lockfile-only'],
  yarn1: ['install', '--non-interactive', '--modules-folder', '../unused-modules'],
  yarn4: ['install', '--mode=update-lockfile'],
  bun: ['install', '--lockfile-only'],
};

const FROZEN = {
  npm11: ['ci', '--no-audit'],
  pnpm10: ['install', '--frozen-lockfile'],
  pnpm12: ['install', '--frozen-lockfile'],
  yarn1: ['install', '--frozen-lockfile', '--non-interactive'],
  yarn4: ['install', '--immutable'],
  bun: ['install', '--frozen-lockfile'],
};

/** The files that point a manager at the registry. */
export function registryFiles(manager: TestManager, { url }: TestRegistry): Files {
  if (manager !== 'yarn4')
    return { '.npmrc': `registry=${url}\n`, ...(manager === 'yarn1' && { '.yarnrc': `registry "${url}"\n` }) };
  return {
    '.yarnrc.yml': `npmRegistryServer: "${url}"\nunsafeHttpWhitelist: ["127.0.0.1"]\nnodeLinker: node-modules\nenableTelemetry: false\n`,
  };
}

/** Locks the files with the real manager, at what the registry has now. Its cache is thrown away, so publish more afterwards. */
export async function lockedFiles(manager: TestManager, files: Files) {
  const directory = writeFiles(join(makeProject(), 'project'), files);
  await runManager(manager, directory, LOCK[manager], { HOME: makeProject() });
  return Object.fromEntries(
    Object.entries(contentsOf(directory)).filter(([path]) => !/node_modules|^\.yarn\//.test(path)),
  );
}

/** The environment in which apm finds this manager on PATH. */
export function using(manager: TestManager) {
  return { PATH: pathWith(manager) };
}

/** Writes a plan's files over a copy of the project, and runs the manager's frozen install there. */
export async function installPlan(manager: TestManager, files: Files, plan) {
  const directory = makeProject({
    ...files,
    ...Object.fromEntries(plan.files.map(({ path, content }) => [path, content])),
  });
  await runManager(manager, directory, FROZEN[manager]);
  return directory;
}

/** The version that Node loads for the last name, when each name is required by the one before it. */
export function loadedVersion(directory: string, workspace: string, ...names: string[]) {
  const manifest = names.reduce(
    (from, name) => createRequire(from).resolve(`${name}/package.json`),
    join(directory, workspace, 'package.json'),
  );
  return createRequire(manifest)(manifest).version;
}
