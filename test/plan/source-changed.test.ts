import { beforeAll, describe, expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { edited } from '../support/managed-project.ts';
import { MANAGERS } from '../support/managers.ts';
import { contentsOf, makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const files = { 'index.js': 'exports.open = () => 1;\n', 'bin/tools/run.js': '// run\n'.repeat(40) };
const OURS = {
  '@corp/secret': { '1.0.0': { files } },
  '@corp/inner': { '1.0.0': { files } },
};
const OURS_LATER = {
  '@corp/secret': { '1.1.0': { files } },
  '@corp/inner': { '1.1.0': { files } },
  '@corp/extra': { '1.0.0': { files } },
};
const PUBLIC = { lamp: { '1.0.0': {} }, crate: { '1.0.0': { dependencies: { '@corp/inner': '^1.0.0' } } } };
const PUBLIC_LATER = {
  lamp: { '1.1.0': {} },
  crate: {
    '2.0.0': { dependencies: { '@corp/inner': '^1.1.0' } },
    '3.0.0': { dependencies: { '@corp/inner': '^1.0.0', '@corp/extra': '^1.0.0' } },
  },
};
const strangers = (versions) =>
  Object.fromEntries(
    Object.keys(OURS_LATER).map((name) => [name, Object.fromEntries(versions.map((version) => [version, {}]))]),
  );

/** A clone without the scope's setting, of a project that was locked with it. `serving` is what its registry has in the scope. */
async function clones(manager, extraConfig = {}) {
  const [home, main] = [await startRegistry(OURS), await startRegistry(PUBLIC)];
  const config = registryFiles(manager, main);
  const [rc, scope] =
    manager === 'yarn4'
      ? ['.yarnrc.yml', `npmScopes:\n  corp:\n    npmRegistryServer: "${home.url}"\n`]
      : ['.npmrc', `@corp:registry=${home.url}\n`];
  config[rc] += extraConfig[rc] ?? '';
  const dependencies = { '@corp/secret': '^1.0.0', crate: '^1.0.0', lamp: '^1.0.0' };
  const locked = await lockedFiles(manager, {
    ...config,
    [rc]: config[rc] + scope,
    'package.json': { name: 'shop', dependencies },
  });
  main.publish(PUBLIC_LATER);
  home.publish(OURS_LATER);

  async function clone(...serving) {
    const registry = await startRegistry(PUBLIC);
    for (const packages of [PUBLIC_LATER, ...serving]) registry.publish(packages);
    const own = registryFiles(manager, registry);
    own[rc] += extraConfig[rc] ?? '';
    return { registry, files: { ...locked, ...own } };
  }
  return { home, locked, clone };
}

const run = (manager, project, ...args) => apm(makeProject(project), [...args, '--json'], using(manager));
const outcome = ({ status, json }) => [status, [...new Set(json.blockers.map(({ code }) => code))], json.files];
const BLOCKED = [1, ['source-changed'], []];

describe.each(Object.keys(MANAGERS))('%s', (manager) => {
  let home, locked, copied, lacking, mirror;
  beforeAll(async () => {
    const made = await clones(manager);
    ({ home, locked } = made);
    copied = (await made.clone(strangers(['1.0.0', '1.1.0']))).files;
    lacking = (await made.clone(strangers(['1.1.0']))).files;
    mirror = (await made.clone(OURS, OURS_LATER)).files;
  });

  test("a name that is a stranger's at this registry blocks, with the setting that is missing", async () => {
    for (const project of [copied, lacking]) {
      const result = await run(manager, project, 'plan');
      expect(outcome(result)).toEqual(BLOCKED);
      const [{ package: name, message }] = result.json.blockers;
      expect(name).toBe('@corp/secret');
      expect(message).toContain(manager === 'yarn4' ? 'npmScopes.corp.npmRegistryServer' : '@corp:registry=');
      expect(message.includes(home.url)).toBe(['npm11', 'yarn1', 'bun'].includes(manager));
    }
  });

  test('list offers no version of it, and check stops', async () => {
    for (const project of [copied, lacking]) {
      const { candidates, complete } = (await run(manager, project, 'list')).json;
      expect([complete, candidates.filter(({ availability }) => availability === 'unknown')]).toMatchObject([
        false,
        [{ name: '@corp/secret', wanted: null, latest: null, cause: { code: 'source-changed' } }],
      ]);
      const { status, json } = await run(manager, project, 'check', '@corp/secret');
      expect([status, json.error.code]).toEqual([1, 'source-changed']);
    }
  });

  test.each([
    ['selected', '@corp/inner@1.1.0'],
    ['moved by its parent', 'crate@2.0.0'],
  ])('a transitive package that is %s blocks too', async (_how, selection) => {
    expect(outcome(await run(manager, copied, 'plan', selection))).toEqual(BLOCKED);
  });

  test('a new name in the same scope blocks', async () => {
    expect(outcome(await run(manager, copied, 'plan', 'crate@3.0.0'))).toEqual(BLOCKED);
  });

  test('another package moves only where the private ones stay as they are locked', async () => {
    const { json } = await run(manager, copied, 'plan', 'lamp');
    const before = (await run(manager, locked, 'plan', 'lamp')).json;
    const inScope = ({ graph }) => graph.filter(({ name }) => name.startsWith('@corp/'));
    expect(inScope(before)).toHaveLength(2);
    // pnpm 10 writes the stranger's integrity under each locked version, and says nothing.
    expect([json.blockers.map(({ code }) => code), inScope(json)]).toEqual(
      manager === 'pnpm10' ? [['source-changed', 'source-changed'], []] : [[], inScope(before)],
    );
  });

  test('a mirror of the same packages works', async () => {
    const { json } = await run(manager, mirror, 'plan', '@corp/secret', 'crate@2.0.0');
    expect(json).toMatchObject({ status: 'ready', blockers: [], unknown: [] });
    expect(json.changes.map(({ name }) => name)).toEqual(['@corp/inner', '@corp/secret', 'crate']);
    expect((await run(manager, mirror, 'list')).json.complete).toBe(true);
  });
});

describe('locks with less to go on', () => {
  const withoutIn = (project, path, pattern) => edited(project, path, pattern, '');
  const verdicts = async (manager, { clone }, change) => {
    const projects = [await clone(strangers(['1.0.0', '1.1.0'])), await clone(OURS, OURS_LATER)];
    const plans = [];
    for (const project of projects) plans.push((await run(manager, change(project), 'plan', '@corp/secret')).json);
    return plans.map(({ status, blockers }) => blockers[0]?.code ?? status);
  };

  test('no addresses', async () => {
    const change = (project) => withoutIn(project.files, 'package-lock.json', /^ +"resolved".*\n/gm);
    expect(await verdicts('npm11', await clones('npm11'), change)).toEqual(['source-changed', 'ready']);
  });

  test('an address elsewhere and no integrity proves nothing', async () => {
    const change = (project) => withoutIn(project.files, 'package-lock.json', /,\n +"integrity": "[^"]*"/g);
    expect(await verdicts('npm11', await clones('npm11'), change)).toEqual(['source-changed', 'source-changed']);
  });

  test('only the SHA-1 in an address', async () => {
    const change = (project) => withoutIn(project.files, 'yarn.lock', /^ +integrity .*\n/gm);
    expect(await verdicts('yarn1', await clones('yarn1'), change)).toEqual(['source-changed', 'ready']);
  });

  test('a registry that gives another kind of hash', async () => {
    function change({ registry, files: project }) {
      registry.intercept = async ({ method, url, headers }, response) => {
        if (method !== 'GET' || url.endsWith('.tgz') || headers.plain) return false;
        const whole = await (await fetch(new URL(url, registry.url), { headers: { plain: '1' } })).text();
        return response.writeHead(200).end(whole.replace(/"integrity":"[^"]*",/g, ''));
      };
      return project;
    }
    expect(await verdicts('npm11', await clones('npm11'), change)).toEqual(['source-changed', 'ready']);
  });

  test("Yarn's compressed zips", async () => {
    const made = await clones('yarn4', { '.yarnrc.yml': 'compressionLevel: mixed\n' });
    expect(made.locked['yarn.lock']).toContain('checksum: 10/');
    expect(await verdicts('yarn4', made, (project) => project.files)).toEqual(['source-changed', 'ready']);
  });
});

test('a mirror that lacks one old version is known by the rest of the scope', async () => {
  const { files: project } = await (await clones('pnpm12')).clone({ '@corp/inner': OURS['@corp/inner'] }, OURS_LATER);
  expect((await run('pnpm12', project, 'plan', '@corp/secret')).json.status).toBe('ready');
});

test('a version that its own registry has withdrawn can be upgraded from', async () => {
  const registry = await startRegistry({ lamp: { '1.0.0': {}, '1.1.0': {} } });
  const locked = await lockedFiles('npm11', {
    ...registryFiles('npm11', registry),
    'package.json': { dependencies: { lamp: '1.0.0' } },
  });
  const withdrawn = Object.entries(locked).map(([path, text]) => [path, text.replaceAll('1.0.0', '1.0.1')]);
  expect((await run('npm11', Object.fromEntries(withdrawn), 'plan', 'lamp@latest')).json.status).toBe('ready');
});

test("where the stranger's versions are no use, the cause is still named, and none is downloaded", async () => {
  const { registry, files: project } = await (await clones('npm11')).clone(strangers(['0.0.1']));
  const cwd = makeProject(project);
  expect(outcome(await apm(cwd, ['plan', '@corp/secret@1.1.0', '--json']))).toEqual(BLOCKED);
  expect((await apm(cwd, ['plan', '--json'])).json).toMatchObject({
    targets: [{ name: 'lamp' }],
    unknown: [{ name: '@corp/secret', code: 'source-changed' }],
  });
  expect(registry.requests.filter(({ path }) => /corp.*\.tgz$/.test(path))).toEqual([]);
  expect(contentsOf(cwd)).toEqual(project);
});
