import { describe, expect, test } from 'vitest';
import { list } from '../../dist/index.js';
import { openContext } from '../../src/library/context.ts';
import { searchSettings } from '../../src/library/selections.ts';
import { baselineOf } from '../../src/plan/baseline.ts';
import { estimate } from '../../src/plan/estimate.ts';
import { settle } from '../../src/plan/fixed-point.ts';
import { chooseUpTo } from '../../src/plan/targets/levels.ts';
import { chooseSelected } from '../../src/plan/targets/selected.ts';
import { selectionsOf } from '../../src/plan/targets/selection-text.ts';
import { parseSelection } from '../../src/plan/targets/selection.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';

const versions = (list) => Object.fromEntries(list.split(' ').map((version) => [version, {}]));
const on = (node) => ({ engines: { node } });
const needs = (peerDependencies, rest = {}) => ({ peerDependencies, ...rest });
const PACKAGES = {
  lamp: versions('1.0.0 1.0.1 1.1.0 1.1.1 2.0.0 2.0.1 3.0.0-rc.1'),
  '@types/lamp': versions('1.0.0 1.2.0 2.0.0'),
  zero: versions('0.3.0 0.3.1 0.4.0'),
  beta: versions('1.0.0 2.0.0-beta.1 2.0.0-beta.2'),
  '@types/node': versions('18.0.0 18.19.0 20.0.0 20.1.0 26.0.0'),
  hooks: { '8.0.0': on('>=14'), '8.0.3': on('>=14'), '9.1.4': on('>=18'), '9.1.5': {}, '9.1.7': on('>=18') },
  gappy: { '1.0.0': {}, '1.1.0': on('^18.18 || >=20'), '1.2.0': on('^20.19 || >=22.12') },
  view: versions('17.0.0 18.0.0 19.0.0'),
  'view-dom': { '17.0.0': needs({ view: '^17' }), '19.0.0': needs({ view: '^19' }) },
  picker: { '1.0.0': needs({ view: '^17' }), '1.5.0': needs({ view: '>=17' }) },
  menu: {
    '1.0.0': needs({ view: '^17', 'view-dom': '^17' }, { dependencies: { arrow: '1.0.0', portal: '1.0.0' } }),
    '1.1.0': needs({ view: '^17' }),
    '2.0.0': needs({ view: '^19', 'view-dom': '^19' }),
  },
  arrow: { '1.0.0': needs({ view: '^17' }) },
  portal: { '1.0.0': needs({ 'view-dom': '^17' }) },
  shelf: { '1.0.0': { dependencies: { arrow: '1.0.0' } } },
  desk: { '1.0.0': { dependencies: { lamp: '~1.0.0' } } },
};
const registrySource = {
  packument: async (name) => ({
    versions: PACKAGES[name],
    'dist-tags': { latest: Object.keys(PACKAGES[name]).findLast((version) => !version.includes('-')) },
  }),
  tarball: async () => null,
};

/** Each dependency is locked at the version in its specifier. */
function project(dependencies, files = {}, manifest = {}) {
  const locked = {};
  const lock = (name, specifier) => {
    const [, alias = name, version] = /^(?:npm:(.+)@)?\D*(.*)$/.exec(specifier);
    locked[`node_modules/${name}`] = { name: alias, version, ...PACKAGES[alias][version] };
    for (const entry of Object.entries(PACKAGES[alias][version].dependencies ?? {})) lock(...entry);
  };
  for (const entry of Object.entries(dependencies)) lock(...entry);
  const { folders, ...rest } = files;
  return makeProject({
    'package.json': { dependencies, ...manifest },
    'package-lock.json': lockOf({ ...locked, ...folders }),
    ...rest,
  });
}

async function open(cwd) {
  const context = await openContext({ cwd, registrySource });
  const inventory = await context.inventoryOf(context.roots[0]);
  const registry = await context.registryOf(context.roots[0]);
  const baseline = baselineOf(inventory, inventory.lock.graph, registry);
  const upTo = async (level, workspace = null) => {
    const chosen = await chooseUpTo(baseline, level, workspace);
    return { ...chosen, text: selectionsOf(baseline, chosen.choices).join(' ') };
  };
  const chosen = async (texts, bare = 'wanted') =>
    (await chooseSelected(baseline, texts.map(parseSelection), bare)).choices;
  const runs = [];
  const planned = async (texts, options = {}) =>
    settle(baseline, await chosen(texts), {
      ...searchSettings(context, options),
      despiteSettings: false,
      resolve: (moves) => {
        runs.push(moves.direct.map(({ name }) => name).join(' '));
        return estimate(inventory, moves, registry);
      },
    });
  return { baseline, upTo, chosen, planned, runs };
}
const rowIn = async (cwd, name) => (await list({ cwd, registrySource })).candidates.find((row) => row.name === name);
const holding = (holds) => ({ 'apm.config.json': { holds } });

describe('levels', () => {
  const dependencies = { beta: '2.0.0-beta.1', lamp: '1.0.0', light: 'npm:lamp@^1.0.0', zero: '0.3.0' };

  test.each([
    ['range', 'light@1.1.1'],
    ['patch', 'lamp@1.0.1 light@1.0.1 zero@0.3.1'],
    ['minor', 'lamp@1.1.1 light@1.1.1 zero@0.3.1'],
    ['latest', 'lamp@2.0.1 light@2.0.1 zero@0.4.0'],
  ])('%s takes %s, as the list says', async (level, expected) => {
    const cwd = project(dependencies);
    expect((await (await open(cwd)).upTo(level)).text).toBe(expected);
    const { candidates } = await list({ cwd, registrySource });
    const listed = candidates.filter(({ upTo }) => upTo[level]).map(({ name, upTo }) => `${name}@${upTo[level]}`);
    expect(listed.sort().join(' ')).toBe(expected);
  });

  test('a name alone goes up to the level', async () => {
    const { chosen } = await open(project({ lamp: '1.0.0' }));
    const reached = async (level) => (await chosen(['lamp'], level))[0]?.to;
    expect(await Promise.all(['wanted', 'patch', 'minor', 'latest'].map(reached))).toEqual([
      undefined,
      '1.0.1',
      '1.1.1',
      '2.0.1',
    ]);
  });

  test('each workspace counts from its own version', async () => {
    const files = {
      'app/package.json': { name: 'app', dependencies: { lamp: '2.0.0' } },
      folders: {
        app: { name: 'app' },
        'node_modules/app': { link: true, resolved: 'app' },
        'app/node_modules/lamp': '2.0.0',
      },
    };
    const { upTo } = await open(project({ lamp: '1.0.0' }, files, { workspaces: ['app'] }));
    expect((await upTo('minor')).text).toBe('.:lamp@1.1.1 app:lamp@2.0.1');
    expect((await upTo('latest', 'app')).text).toBe('app:lamp@2.0.1');
  });

  test('a tag is never turned into an older pin', async () => {
    const { upTo } = await open(project({ lamp: '1.0.0' }, {}, { dependencies: { lamp: 'latest' } }));
    expect([(await upTo('minor')).text, (await upTo('latest')).text]).toEqual(['', 'lamp@2.0.1']);
  });

  test("a parent's copy can be named beside a declared one", async () => {
    const folders = { 'node_modules/desk/node_modules/lamp': '1.0.0' };
    const { baseline, chosen } = await open(project({ desk: '1.0.0', lamp: '2.0.0' }, { folders }));
    const choices = await chosen(['desk>lamp@1.0.1']);
    expect(choices).toMatchObject([{ from: '1.0.0', to: '1.0.1', declarations: [] }]);
    expect(selectionsOf(baseline, choices)).toEqual(['desk>lamp@1.0.1']);
  });
});

describe("the project's Node", () => {
  const job = (version, more = '', run = 'npm test') =>
    `\n    ${more}\n    steps:\n      - uses: actions/setup-node@v4\n        with:\n          node-version: ${version}\n      - run: ${run}\n`;
  const workflow = (...jobs) => ({
    '.github/workflows/ci.yml': `env: { NODE: 20.10 }\njobs:\n${jobs.map((text, index) => `  j${index}:${text}`).join('')}`,
    '.github/workflows/broken.yml': '[ actions/setup-node',
  });
  test.each([
    [{}, { engines: { node: '>=18' } }, '18.0.0', '18.19.0'],
    [{ '.nvmrc': '# as in CI\r\nlts/iron\r\n' }, {}, '18.0.0', '20.1.0'],
    [{ '.tool-versions': 'ruby 3.3.0\nnodejs 20.5.0\n' }, { engines: { node: '*' } }, '18.0.0', '20.1.0'],
    [{}, { volta: { node: '18.20.0' } }, '20.0.0', '20.1.0'],
    [{ '.nvmrc': 'lts/*' }, {}, '18.0.0', '26.0.0'],
    [workflow(job('lts/*'), job('20.x'), job(18, '', 'node release.js')), {}, '18.0.0', '20.1.0'],
    [
      workflow(job('${{ matrix.v }}', 'strategy: { matrix: { v: [22], include: [{ v: 18 }] } }')),
      {},
      '18.0.0',
      '18.19.0',
    ],
    [workflow(job('${{ env.NODE }}')), {}, '18.0.0', '20.1.0'],
    [{ ...workflow(job(18)), '.nvmrc': '20' }, {}, '18.0.0', '20.1.0'],
  ])('with %j %j, its types go from %s to %s', async (files, manifest, from, to) => {
    const cwd = project({ '@types/node': from }, files, manifest);
    const { upTo, chosen } = await open(cwd);
    expect(await rowIn(cwd, '@types/node')).toMatchObject({ latest: to, majorsBehind: parseInt(to) - parseInt(from) });
    expect(await upTo('latest')).toMatchObject({ text: `@types/node@${to}`, keptBack: [] });
    expect(await chosen(['@types/node'], 'latest')).toMatchObject([{ to }]);
    expect(await chosen(['@types/node@latest'])).toMatchObject([{ to: '26.0.0' }]);
  });

  test("a project inside a repository runs on the repository's Node", async () => {
    const top = makeProject({ '.git/HEAD': '', '.nvmrc': '20' });
    const cwd = writeFiles(`${top}/web`, contentsOf(project({ '@types/node': '18.0.0' })));
    expect(await rowIn(cwd, '@types/node')).toMatchObject({ latest: '20.1.0' });
  });

  test.each([
    ['hooks', '8.0.0', '>=16', '8.0.3', 'hooks@8.0.3'],
    ['hooks', '8.0.3', '>=16', '8.0.3', ''],
    ['hooks', '9.1.4', '>=16', null, 'hooks@9.1.7'],
    ['gappy', '1.0.0', '22.5.0', '1.1.0', 'gappy@1.1.0'],
    ['gappy', '1.0.0', '19', '1.0.0', ''],
  ])('%s@%s on Node %s fits up to %s', async (name, from, node, highestForNode, taken) => {
    const cwd = project({ [name]: `>=${from}` }, {}, on(node));
    expect(await rowIn(cwd, name)).toMatchObject({ highestForNode, flags: [{ code: 'needs-newer-node' }] });
    expect((await (await open(cwd)).upTo('latest')).text).toBe(taken);
  });
});

describe('holds', () => {
  test('bind every level, with the types of what is held, and say what they kept back', async () => {
    const holds = holding({ lamp: { range: '<1.1', reason: 'flickers' }, zero: { reason: 'forked' } });
    const { upTo } = await open(project({ '@types/lamp': '1.0.0', lamp: '^1.0.0', zero: '^0.3.0' }, holds));
    expect((await upTo('range')).text).toBe('lamp@1.0.1');
    const latest = await upTo('latest');
    expect(latest.text).toBe('@types/lamp@1.2.0 lamp@1.0.1');
    expect(latest.keptBack.map(({ choice, taken, by }) => `${choice.name} ${choice.to} ${taken} ${by}`)).toEqual([
      '@types/lamp 2.0.0 1.2.0 hold',
      'lamp 2.0.1 1.0.1 hold',
      'zero 0.4.0 null hold',
    ]);
    expect(latest.warnings).toContainEqual({
      code: 'kept-by-hold',
      message: 'zero stays at 0.3.0: it is held by apm.config.json (forked).',
    });
  });

  test('give way to a selection by name, which moves no other held package', async () => {
    const { planned } = await open(
      project({ '@types/lamp': '1.0.0', lamp: '1.0.0' }, holding({ '*': { reason: 'frozen' } })),
    );
    const { targets, warnings } = await planned(['lamp@2.0.0']);
    expect(targets.map(({ name }) => name)).toEqual(['lamp']);
    expect(warnings.map(({ code }) => code)).toEqual(expect.arrayContaining(['hold-overridden', 'request-not-met']));
  });

  test.each([
    ['picker', { picker: '1.0.0', view: '17.0.0' }, 'view@19.0.0', 'picker@1.5.0'],
    ['view', { view: '17.0.0', 'view-dom': '17.0.0' }, 'view-dom@19.0.0', 'view@19.0.0'],
  ])(
    'keep %s from being taken along, and the blocker says how to override that',
    async (name, dependencies, selection, override) => {
      const { planned } = await open(project(dependencies, holding({ [name]: { reason: 'forked' } })));
      const { targets, blockers } = await planned([selection], { withCompanions: true });
      expect(targets).toHaveLength(1);
      expect(blockers).toMatchObject([
        { remedy: [], heldBackBy: [], message: expect.stringContaining(`(forked). Select ${override} to override`) },
      ]);
      expect((await planned([selection, override])).blockers).toEqual([]);
    },
  );

  test('keepOperator in the file beats the preference, and a flag beats the file', async () => {
    const { planned } = await open(project({ lamp: '^1.0.0' }, { 'apm.config.json': { keepOperator: true } }));
    const written = async (options) => (await planned(['lamp@2.0.0'], options)).targets[0].edits[0].after;
    expect([await written({}), await written({ keepOperator: false })]).toEqual(['^2.0.0', '2.0.0']);
  });
});

describe('a blocked plan', () => {
  const dependencies = {
    lamp: '1.0.0',
    menu: '1.0.0',
    picker: '1.0.0',
    shelf: '1.0.0',
    view: '17.0.0',
    'view-dom': '17.0.0',
  };
  const selections = ['lamp@2.0.0', 'view@19.0.0', 'view-dom@19.0.0'];
  const deadEnd = {
    holder: 'shelf',
    heldBackBy: ['shelf'],
    remedy: [],
    without: ['view', 'view-dom'],
    chain: ['.', 'shelf@1.0.0', 'arrow@1.0.0'],
  };

  test('has one row for each direct dependency, and a dead end hides no remedy', async () => {
    const { blockers } = await (await open(project(dependencies))).planned(selections);
    const remedied = {
      heldBackBy: [],
      remedy: ['menu@2.0.0', 'picker@1.5.0'],
      companions: [
        { name: 'menu', crossesMajor: true },
        { name: 'picker', crossesMajor: false },
      ],
    };
    expect(blockers.toSorted((a, b) => a.holder.localeCompare(b.holder))).toMatchObject([
      {
        ...remedied,
        holder: 'menu',
        message: 'menu@1.0.0 needs view ^17, which holds view-dom@19.0.0 and view@19.0.0 back.',
      },
      { ...remedied, holder: 'picker' },
      { ...deadEnd, message: expect.stringContaining('No newer release of shelf') },
    ]);
  });

  test('names a selected package too, and the release of it that would do', async () => {
    const { planned } = await open(project({ menu: '1.0.0', view: '17.0.0', 'view-dom': '17.0.0' }));
    const told = async (...texts) => (await planned(texts)).blockers.find(({ holder }) => holder === 'menu');
    expect(await told('menu@1.1.0', 'view@19.0.0', 'view-dom@19.0.0')).toMatchObject({
      heldBackBy: [],
      message: expect.stringContaining('Select menu@2.0.0 instead'),
    });
    expect(await told('menu@1.1.0', 'view@18.0.0')).toMatchObject({ heldBackBy: ['menu'], without: ['view'] });
  });

  test('takes the companions that there are, and is left with the dead end', async () => {
    const { blockers, targets } = await (
      await open(project(dependencies))
    ).planned(selections, { withCompanions: true });
    expect(blockers).toMatchObject([deadEnd]);
    expect(targets.filter(({ origin }) => origin === 'companion')).toMatchObject([
      { name: 'menu', crossesMajor: true },
      { name: 'picker', crossesMajor: false },
    ]);
  });
});

test.each([false, true])('the resolver runs once, on the last choices (withCompanions: %s)', async (withCompanions) => {
  const cwd = project({ '@types/lamp': '1.0.0', lamp: '1.0.0', picker: '1.0.0', view: '17.0.0', 'view-dom': '17.0.0' });
  const { planned, runs } = await open(cwd);
  const selections = ['lamp@2.0.0', 'view-dom@19.0.0'];
  const { targets, blockers } = await planned(selections, { withCompanions });
  expect(runs).toHaveLength(1);
  expect(targets).toHaveLength(withCompanions ? 5 : 4);

  // A planner of the user's may read the lock, so with one every round is resolved.
  const slowly = await planned(selections, { withCompanions, planners: [{ name: 'idle', requests: () => [] }] });
  expect([runs.length, slowly.targets, slowly.blockers]).toEqual([3, targets, blockers]);
});
