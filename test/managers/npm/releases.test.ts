import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { apm } from '../../support/apm-in-process.ts';
import { loadedVersion, using } from '../../support/locked-project.ts';
import { changesIn, lockIn } from '../../support/managed-project.ts';
import { runManager } from '../../support/managers.ts';
import { contentsOf, makeProject, npmProject, read, writeFiles } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const registry = await startRegistry({
  lamp: { '1.0.0': {}, '1.1.0': { dependencies: { wick: '^1.0.0' } }, '1.2.0': { ageDays: 1 } },
  wick: { '1.0.0': {}, '1.1.0': { ageDays: 10 }, '1.2.0': { ageDays: 1 } },
  rope: { '1.0.0': {}, '1.1.0': { ageDays: 1 } },
  nail: { '1.0.0': {} },
});
const manifest = { name: 'shop', dependencies: { lamp: '^1.0.0', rope: '^1.0.0' } };
const files = contentsOf(await npmProject(registry, { 'package.json': manifest }));
const planned = async (npm, cwd, args = [], env = {}) =>
  (await apm(cwd, ['plan', ...args, '--json'], { ...using(npm), ...env })).json;

describe.each(['npm11.13', 'npm11', 'npm12'])('the age limit under %s', (npm) => {
  const withSettings = (settings) => makeProject({ ...files, '.npmrc': files['.npmrc'] + settings });
  const aWeekOld = ['lamp 1.0.0 > 1.1.0', 'wick  > 1.1.0'];

  test("holds from the project's npmrc, from the user's, and as a date", async () => {
    expect(changesIn(await planned(npm, withSettings('min-release-age=7\n')))).toEqual(aWeekOld);
    const HOME = makeProject({ '.npmrc': 'min-release-age=7\n' });
    expect(changesIn(await planned(npm, withSettings(''), [], { HOME }))).toEqual(aWeekOld);
    const before = new Date(Date.now() - 7 * 86_400_000).toISOString();
    expect(changesIn(await planned(npm, withSettings(`before=${before}\n`)))).toEqual(aWeekOld);
  });

  test('gives way to a stricter --min-age', async () => {
    const result = await planned(npm, withSettings('min-release-age=7\n'), ['--min-age', '30']);
    expect(changesIn(result)).toEqual(['lamp 1.0.0 > 1.1.0', 'wick  > 1.0.0']);
  });

  test('spares the names of a comma list', async () => {
    const result = await planned(npm, withSettings('min-release-age=7\nmin-release-age-exclude=nail, ro*,!wick\n'));
    // npm 11.13 knows no exemptions, so it runs without the limit, and the plan names what that let in.
    const [wick, warnings] = npm === 'npm11.13' ? ['1.2.0', ['too-young']] : ['1.1.0', []];
    expect(changesIn(result)).toEqual(['lamp 1.0.0 > 1.1.0', 'rope 1.0.0 > 1.1.0', `wick  > ${wick}`]);
    expect(result.warnings.map(({ code }) => code)).toEqual(warnings);
  });
});

describe('npm 12', () => {
  // npm resolves anew whatever a new extension touches.
  const pinned = { name: 'shop', dependencies: { lamp: '1.0.0', rope: '^1.0.0' } };

  async function lockedWith(more) {
    const cwd = makeProject({ ...files, ...more });
    await runManager('npm12', cwd, ['install', '--package-lock-only', '--no-audit']);
    expect(JSON.parse(read(cwd, 'package-lock.json')).lockfileVersion).toBe(4);
    return cwd;
  }
  async function installed(cwd, result) {
    expect(JSON.parse(lockIn(result)).lockfileVersion).toBe(4);
    writeFiles(cwd, Object.fromEntries(result.files.map(({ path, content }) => [path, content])));
    await runManager('npm12', cwd, ['ci', '--no-audit', '--ignore-scripts']);
    return cwd;
  }

  test('format 4 keeps its patches and extensions, and a patched version stays', async () => {
    const cwd = await lockedWith({
      'package.json': {
        ...pinned,
        patchedDependencies: { 'rope@1.0.0': 'patches/rope.patch' },
        packageExtensions: { lamp: { dependencies: { nail: '^1.0.0' } } },
      },
      'patches/rope.patch':
        "--- a/index.js\n+++ b/index.js\n@@ -1 +1 @@\n-exports.version = '1.0.0';\n+exports.version = 'patched';\n",
    });
    expect((await planned('npm12', cwd, ['rope@1.1.0'])).blockers).toMatchObject([
      { code: 'unresolved-target', message: expect.stringContaining('patches/rope.patch') },
    ]);
    expect((await planned('npm11', cwd, ['lamp@1.2.0', '--registry', registry.url])).blockers).toMatchObject([
      { code: 'manager-missing', message: expect.stringContaining('Install npm 12') },
    ]);
    await installed(cwd, await planned('npm12', cwd, ['lamp@1.2.0']));
    expect([loadedVersion(cwd, '.', 'lamp'), loadedVersion(cwd, '.', 'lamp', 'nail')]).toEqual(['1.2.0', '1.0.0']);
    expect(read(cwd, 'node_modules/rope/index.js')).toContain('patched');
  });

  test("an extension file runs only when trusted, and the project's scripts never", async () => {
    const marks = makeProject();
    const cwd = await lockedWith({
      'package.json': { ...pinned, scripts: { prepare: '[ -z "$MARKS" ] || touch "$MARKS/script"' } },
      '.npm-extension.cjs': `if (process.env.MARKS) require('node:fs').writeFileSync(process.env.MARKS + '/extension', '');
exports.transformManifest = (pkg) => (pkg.name === 'lamp' ? { ...pkg, dependencies: { nail: '^1.0.0' } } : pkg);\n`,
    });
    const ran = () => ['extension', 'script'].filter((mark) => existsSync(join(marks, mark)));
    const refused = await planned('npm12', cwd, ['lamp@1.2.0'], { MARKS: marks });
    expect([refused.blockers.map(({ code }) => code), ran()]).toEqual([['untrusted-code'], []]);
    const trusted = await planned('npm12', cwd, ['lamp@1.2.0', '--trust-project'], { MARKS: marks });
    expect(ran()).toEqual(['extension']);
    expect(loadedVersion(await installed(cwd, trusted), '.', 'lamp', 'nail')).toBe('1.0.0');
  });

  test('a shrinkwrap blocks because npm no longer reads it', async () => {
    const { 'package-lock.json': lock, ...rest } = files;
    const shrinkwrapped = { ...rest, 'npm-shrinkwrap.json': lock };
    const blockers = [{ code: 'unsupported-lock', message: expect.stringContaining('Rename it to package-lock.json') }];
    expect(await planned('npm12', makeProject(shrinkwrapped))).toMatchObject({ blockers });
    const named = { ...shrinkwrapped, 'package.json': { ...manifest, packageManager: 'npm@12.0.0' } };
    expect(await planned('npm11', makeProject(named))).toMatchObject({ blockers });
    expect(await planned('npm11', makeProject(shrinkwrapped))).toMatchObject({ status: 'ready' });
  });
});
