import { expect, vi } from 'vitest';
import { status } from '../../../src/library/status.ts';
import { pathWith, runManager } from '../../support/managers.ts';
import { type Files, contentsOf, makeProject, read } from '../../support/project.ts';

const INSTALL = { yarn1: ['install', '--non-interactive', '--ignore-scripts'], yarn4: ['install'] };
const FROZEN = { yarn1: [...INSTALL.yarn1, '--force'], yarn4: ['install', '--immutable'] };

export const berryRc = ({ url }, more = '') =>
  `npmRegistryServer: "${url}"\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n${more}`;

/** A project that the real Yarn has installed, with a cache of its own. */
export async function installed(yarn: 'yarn1' | 'yarn4', files: Files) {
  const directory = makeProject(files);
  await runManager(yarn, directory, INSTALL[yarn], { HOME: makeProject() });
  return directory;
}

/** The files that such a project commits. */
export async function locked(yarn: 'yarn1' | 'yarn4', files: Files) {
  return { ...files, 'yarn.lock': read(await installed(yarn, files), 'yarn.lock') };
}

export async function rootOf(cwd: string) {
  const [root] = (await status({ cwd, offline: true })).roots;
  const versions = Object.fromEntries(
    root.direct.map(({ workspace, name, version }) => [`${workspace} ${name}`, version]),
  );
  return {
    ...root,
    versions,
    diagnostics: root.diagnostics.filter(({ code }) => code !== 'offline' && code !== 'not-locked'),
  };
}

/** Plans with this Yarn on PATH, and shows that the project was left alone. */
export async function planned(yarn: 'yarn1' | 'yarn4', files: Files, selections: string[], options = {}) {
  const cwd = makeProject(files);
  const before = contentsOf(cwd);
  vi.stubEnv('PATH', pathWith(yarn));
  const { plan } = await import('../../../src/library/plan.ts');
  const result = await plan({ cwd, selections, refresh: !('offline' in options), ...options });
  expect(contentsOf(cwd)).toEqual(before);
  return result;
}

export function withPlan(files: Files, result) {
  expect(result).toMatchObject({ status: 'ready', blockers: [] });
  return { ...files, ...Object.fromEntries(result.files.map(({ path, content }) => [path, content])) };
}

/** Yarn 1's frozen install lets much pass, so there the proof is that a full install writes the same lock. */
export async function expectAccepted(yarn: 'yarn1' | 'yarn4', files: Files) {
  const directory = makeProject(files);
  await runManager(yarn, directory, FROZEN[yarn], { HOME: makeProject() });
  expect(read(directory, 'yarn.lock')).toBe(files['yarn.lock']);
  return directory;
}

export function changesOf({ changes, blockers }) {
  expect(blockers).toEqual([]);
  return changes.map(({ name, from, to }) => `${name} ${from} > ${to}`);
}

/** A Berry lock with only a root workspace, which has no dependencies. */
export const emptyBerryLock = (version = 10) =>
  `__metadata:\n  version: ${version}\n  cacheKey: 10c0\n\n"shop@workspace:.":\n  version: 0.0.0-use.local\n  resolution: "shop@workspace:."\n`;
