import { transformSync } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { dryRunFix, planFix } from '../../src/library/fix.ts';
import { execute } from '../support/execute.ts';
import { makeProject, npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { PACKAGES, PROJECT, SCENES, named, pathOf } from './repair-scenes/project.ts';

const scenes = Object.entries(SCENES).map(([name, scene]) => ({ ...scene, name, path: pathOf(name, scene) }));

/** What each file prints, with one version of the packages. */
async function printed(files: Record<string, string>, version: string) {
  const installed = Object.entries(PACKAGES).flatMap(([name, releases]) => {
    const { files: own, ...manifest } = releases[version] ?? releases['1.0.0'];
    return Object.entries({ ...own, 'package.json': manifest }).map(([path, text]) => [
      `node_modules/${name}/${path}`,
      text,
    ]);
  });
  const runnable = Object.entries(files).map(([path, text]) =>
    path.endsWith('.ts') ? [`${path}.mjs`, transformSync(text, { loader: 'ts' }).code] : [path, text],
  );
  const main = runnable
    .map(([path]) => `console.log('${path}'); await (await import('./${path}')).default;`)
    .join('\n');
  const cwd = makeProject(Object.fromEntries([...installed, ...runnable, ['main.mjs', main]]));
  const { stdout, status } = await execute(process.execPath, ['main.mjs'], { cwd });
  return { stdout, status };
}

let summary;
const edited = () => Object.fromEntries(summary.files.map(({ path, content }) => [path, content]));

beforeAll(async () => {
  const cwd = await npmProject(await startRegistry(PACKAGES), PROJECT);
  ({ summary } = await dryRunFix(await planFix(Object.keys(SCENES), { cwd }), { cwd }));
}, 600_000);

test.each(scenes)('$name', ({ name, kind, path, becomes, offers }) => {
  const text = kind === 'script' ? JSON.parse(edited()[path]).scripts[`for-${name}`] : edited()[path];
  expect(text).toBe(becomes && named(becomes, name));
  const offered = summary.offers.flatMap(({ diffs }) => diffs.filter((one) => one.path === path));
  expect(offered.map(({ diff }) => diff).join()).toContain(offers ?? '');
  // What is left was seen, so the scene is no test of a check that missed it.
  const isSeen = offered.length > 0 || summary.remaining.some(({ file }) => file === path);
  expect(isSeen || becomes !== undefined).toBe(true);
});

test('the repaired files print with the new versions what the old files printed with the old ones', async () => {
  const files = Object.entries(edited()).filter(([path]) => /^src\/.*[jt]s$/.test(path));
  const before = await printed(Object.fromEntries(files.map(([path]) => [path, PROJECT[path]])), '1.0.0');
  expect(before.status).toBe(0);
  expect(await printed(Object.fromEntries(files), '2.0.0')).toEqual(before);
});

test('a package that was split off joins the plan', () => {
  expect(summary.added).toMatchObject([{ name: 'slug-part', range: '^1.0.0' }]);
});
