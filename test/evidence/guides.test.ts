import { beforeEach, expect, test } from 'vitest';
import { gatherEvidence } from '../../src/evidence/evidence.ts';
import { mainRoot, openContext } from '../../src/library/context.ts';
import { makeProject } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const MANY = Array.from({ length: 40 }, (_, index) => `kit-${index}`);
const versions = (name) =>
  Object.fromEntries(
    ['4.0.0', '5.0.0'].map((version) => [version, { repository: `acme/${name}`, homepage: `https://${name}.example` }]),
  );
const registry = await startRegistry(Object.fromEntries(['route-kit', ...MANY].map((name) => [name, versions(name)])));
const cwd = makeProject({ '.npmrc': `registry=${registry.url}\n`, 'package.json': {} });

/** Each of the owner's repositories has the same files at every ref. */
const github = { repositories: {}, asked: 0 };
const { url } = await serve((request, response) => {
  const [, host, name, rest] = /^\/(raw|repos|users)\/acme\/([^/?]+)\/?([^?]*)/.exec(request.url);
  if (host !== 'raw' && ++github.asked > 60) return response.writeHead(403, { 'x-ratelimit-remaining': '0' }).end();
  const files = github.repositories[name];
  const json = (value) => response.end(JSON.stringify(value));
  if (host === 'users') return json(Object.keys(github.repositories).map((each) => ({ name: each })));
  if (files && rest === 'releases') return json([]);
  if (files && rest.startsWith('git/'))
    return json({ tree: Object.keys(files).map((path) => ({ type: 'blob', path })) });
  const text = files?.[rest.replace(/^[^/]+\//, '')];
  return response.writeHead(text ? 200 : 404).end(text);
});

beforeEach(() => {
  github.asked = 0;
  Object.assign(process.env, {
    APM_REMOTE_NOTES: '1',
    APM_CACHE_DIR: makeProject(),
    APM_GITHUB_RAW_URL: `${url}raw`,
    GITHUB_API_URL: url,
    GITHUB_TOKEN: '',
  });
});

async function guidesOf(names) {
  const context = await openContext({ cwd });
  const source = await context.registryOf(mainRoot(context));
  const targets = names.map((name) => ({ name, packageName: name, from: '4.0.0', to: '5.0.0' }));
  const { records } = await gatherEvidence(source, targets, {});
  return records.map(({ version, source: file }) => `${version} ${file.split(' ')[0]}`);
}

const STEP = '\n\nReplace `open` with `connect` in Route Kit.';
const DECOYS = {
  'docs/database/migrations.md': `# Migrations${STEP}`,
  'docs/migrate-to-4.md': `# Migrate to 4${STEP}`,
  'docs/migrating-from-otherlib.md': `# Migrating from otherlib 4${STEP}`,
  'docs/zh/migrate-to-5.md': STEP,
  'examples/shop/MIGRATION.md': STEP,
  'packages/plugin/docs/migrate-to-5.md': STEP,
};

test.each([
  ['route-kit', 'docs/src/use/migrate-to-5.0.0.md', ''],
  ['route-kit', 'docs/UpgradingToRouteKit5.md', ''],
  ['route-kit', 'docs/guide/migration/breaking5.md', ''],
  ['route-kit', 'docs/migrating-from-3-or-4.md', ''],
  ['route-kit', 'docs/upgrading/v4.md', '# Upgrading from v4'],
  ['route-kit', 'docs/usage/migrating-rk-5.md', '# Migrating to RK 5.0 and Route 9.0'],
  ['route-kit', 'packages/docs/content/v5/changelog.mdx', '---\ntitle: Migration guide\n---'],
  ['route-kit', 'site/migration/index.md', '# Migrating from Route 2\n\nMuch changed from v4 (for Route 2) to v5.'],
  ['route-kit.example', 'src/docs/upgrade-guide.mdx', 'export const description = "Upgrading from v4 to v5.";'],
  ['route-kit-gitbook', 'misc/migration-guide.md', '# Migration guide\n\n## v4.x.x to v5.0.0'],
])('the guide is found in %s at %s, and no other page', async (repository, path, start) => {
  github.repositories = { 'route-kit': DECOYS, [repository]: { ...DECOYS, [path]: start + STEP } };
  expect(await guidesOf(['route-kit'])).toEqual([`5.0.0 ${path}`]);
});

test("a guide on the owner's site counts only where it names the package", async () => {
  registry.publish({
    lamp: { ...versions('lamp'), '5.0.0': { repository: 'acme/lamp', homepage: 'https://acme.example' } },
  });
  github.repositories = {
    lamp: {},
    docs: { 'migrate-to-5.md': STEP, 'upgrade-to-5.md': 'Replace the wick of `lamp`.' },
  };
  expect(await guidesOf(['lamp'])).toEqual(['5.0.0 upgrade-to-5.md']);
});

test("forty majors all get their guides from one hour's requests", async () => {
  github.repositories = Object.fromEntries(MANY.map((name) => [name, { 'docs/deep/migrate-to-5.md': STEP }]));
  expect(await guidesOf(MANY)).toHaveLength(40);
  expect(github.asked).toBeLessThanOrEqual(60);
});

test("a page on one feature of a release does not stand for that release's guide, and neither does a codemod's README", async () => {
  github.repositories = {
    'route-kit': {
      'docs/upgrading/v4.md': `# Upgrading from v4${STEP}`,
      'docs/upgrading/v5-data.md': `# Migrating to loaders${STEP}`,
      'codemod/migrate-to-5/README.md': `# Migrate to 5${STEP}`,
    },
  };
  expect(await guidesOf(['route-kit'])).toEqual(['5.0.0 docs/upgrading/v4.md']);
});
