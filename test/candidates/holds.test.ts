import fc from 'fast-check';
import { satisfies } from 'semver';
import { describe, expect, test } from 'vitest';
import { list } from '../../dist/index.js';
import { holdOutside } from '../../src/project/holds/hold.ts';
import { holdsReport, projectConfig } from '../../src/project/holds/holds.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { lockOf } from '../support/npm-lock.ts';
import { makeProject, read } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const NAMES = ['@kit/core', '@types/paint', 'paint', 'rope'];
const steps = { '1.0.0': {}, '1.0.1': {}, '1.1.0': {}, '2.0.0': {}, '3.0.0': { ageDays: 3 } };
const registry = await startRegistry(Object.fromEntries(NAMES.map((name) => [name, steps])));

function files(more = {}, manifest = {}) {
  return {
    '.npmrc': `registry=${registry.url}\n`,
    'package.json': {
      dependencies: { '@kit/core': '1.0.0', paint: '^1.0.0' },
      devDependencies: { '@types/paint': '1.0.0', rope: '1.0.0' },
      ...manifest,
    },
    'package-lock.json': lockOf(Object.fromEntries(NAMES.map((name) => [`node_modules/${name}`, '1.0.0']))),
    ...more,
  };
}
const project = (more, manifest) => makeProject(files(more, manifest));

/** Each held package, with its range and what `--target latest` would take. */
const heldIn = ({ candidates }) =>
  Object.fromEntries(
    candidates.filter(({ held }) => held).map(({ name, held, upTo }) => [name, `${held.range} ${upTo.latest}`]),
  );

describe('apm.config.json', () => {
  test('a hold on a published name binds its alias, unless that name is declared too', async () => {
    const held = async (dependencies) => {
      const manifest = { dependencies: { cord: 'npm:rope@1.0.0', ...dependencies } };
      const config = { holds: { rope: { reason: 'forked' } } };
      const cwd = makeProject({ '.npmrc': files()['.npmrc'], 'package.json': manifest, 'apm.config.json': config });
      return Object.keys(heldIn(await list({ cwd })));
    };
    expect([await held({}), await held({ rope: '1.0.0' })]).toEqual([['cord'], ['rope']]);
  });

  test('a held row stays in the list with its reason, and its types follow it', async () => {
    const holds = {
      paint: { range: '<3', reason: 'we ship CommonJS', until: '2999-01-01' },
      rope: { reason: 'forked' },
    };
    const cwd = project({ 'apm.config.json': { holds } });
    const report = await list({ cwd });
    expect(heldIn(report)).toEqual({ paint: '<3 2.0.0', rope: 'null null' });
    expect(report.candidates.find(({ name }) => name === 'paint')).toMatchObject({
      latest: '3.0.0',
      held: { ...holds.paint, source: 'apm.config.json' },
    });
    expect(report.candidates.find(({ name }) => name === '@types/paint').upTo.latest).toBe('2.0.0');
    expect((await apm(cwd, ['list'])).stdout).toContain('we ship CommonJS');
  });

  test('a hold that hides a cure is pointed out, and one that allows it is not', async () => {
    const mirror = await startRegistry(Object.fromEntries(NAMES.map((name) => [name, steps])));
    mirror.advisories = { paint: [advisory(1, '<1.1.0')], rope: [advisory(2, '<2.0.0'), advisory(3, '*')] };
    const holds = { paint: { range: '<2', reason: 'we ship CommonJS' } };
    const cwd = project({ '.npmrc': `registry=${mirror.url}\n`, 'apm.config.json': { holds } });
    for (const args of [['hold', 'rope@1', '--reason', 'forked'], ['hold'], ['list']])
      expect((await apm(cwd, args)).stdout.match(/The hold on.*/g)).toEqual([
        'The hold on rope hides the cure of 1 advisory (high) on rope@1.0.0. `apm audit` shows it.',
      ]);
  });

  test('a hold that has run out binds nothing, and is pointed out', async () => {
    const cwd = project({ 'apm.config.json': { holds: { rope: { reason: 'forked', until: '2020-02-29' } } } });
    expect((await list({ cwd })).candidates.find(({ name }) => name === 'rope')).toMatchObject({
      held: null,
      upTo: { latest: '3.0.0' },
      flags: [{ code: 'hold-expired', message: expect.stringContaining('2020-02-29') }],
    });
    expect((await apm(cwd, ['hold'])).stdout).toContain('apm hold --release rope');
  });

  test('minAge counts, and a flag beats it', async () => {
    const cwd = project({ 'apm.config.json': { minAge: 7 } });
    expect((await list({ cwd })).candidates[0]).toMatchObject({
      latest: '2.0.0',
      flags: [{ message: expect.stringContaining('minAge in apm.config.json') }],
    });
    expect((await list({ cwd, minAge: 0 })).candidates[0].latest).toBe('3.0.0');
  });

  test.each([
    [{ keepOperators: true }, '"keepOperators" is not a setting'],
    [{ registry: 'http://127.0.0.1:1/' }, '"registry" is not a setting'],
    [{ constructor: 1 }, '"constructor" is not a setting'],
    [{ keepOperator: 'yes' }, '"keepOperator" must be true or false, not "yes"'],
    [{ minAge: -1 }, '"minAge" must be'],
    [{ holds: ['rope'] }, '"holds" must be'],
    [{ holds: { rope: '<2' } }, '"holds.rope" must be'],
    [{ holds: { rope: { why: 'x' } } }, '"holds.rope.why" is not a setting'],
    [{ holds: { rope: { until: '2027-02-30' } } }, '"holds.rope.until" must be a date'],
    [{ holds: { rope: { range: 'newest' } } }, '"holds.rope.range" must be a range', true],
    [{ holds: { 'rope@1': {} } }, '"rope@1" in "holds"', true],
  ])('%j is refused by name', async (config, message, isBeyondSchema = false) => {
    await expect(list({ cwd: project({ 'apm.config.json': config }) })).rejects.toMatchObject({
      code: 'invalid-config',
      exitStatus: 2,
      message: expect.stringContaining(`In apm.config.json, ${message}`),
    });
    expect(projectConfig.safeParse(config).success).toBe(isBeyondSchema);
  });
});

describe('apm hold', () => {
  test('holds, lists, replaces and releases', async () => {
    const cwd = project({ '.ncurc.json': { reject: ['rope'] } });
    await apm(cwd, ['hold', 'paint', '--reason', 'first']);
    await apm(cwd, ['hold', '@kit/core', '--reason', 'say "no"']);
    await apm(cwd, ['hold', 'paint@<3', '--reason', 'second', '--until', '2999-01-01']);
    expect(read(cwd, 'apm.config.json')).toBe(`{
  "holds": {
    "paint": { "range": "<3", "reason": "second", "until": "2999-01-01" },
    "@kit/core": { "reason": "say \\"no\\"" }
  }
}
`);
    await apm(cwd, ['hold', '--release', '@kit/core']);
    expect(holdsReport.parse((await apm(cwd, ['hold', '--json'])).json).holds).toMatchObject([
      { name: 'paint', range: '<3', source: 'apm.config.json' },
      { name: 'rope', range: null, source: '.ncurc.json' },
    ]);
    expect(await apm(cwd, ['hold', '--release', 'rope'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('.ncurc.json'),
    });
  });

  test.each([
    [['paint']],
    [['pain', '--reason', 'x']],
    [['paint@latest', '--reason', 'x']],
    [['paint', '--reason', 'x', '--until', 'June']],
    [['--reason', 'x']],
    [['paint', '--release', 'paint']],
    [['--release', 'paint']],
  ])('%j is a wrong call', async (args) => {
    expect((await apm(project(), ['hold', ...args])).status).toBe(2);
  });

  test.each([
    '\uFEFF{\r\n\t"minAge": 7,\r\n\t"holds": {\r\n\t\t// ask first\r\n\t\t"rope": {"reason":"x"} // forked\r\n\t}\r\n}',
    '{\n    "holds": {\n        "rope": { "reason": "x" },\n    },\n}\n',
    '{ "holds": { "rope": { "reason": "x" } } }\n',
  ])('%j keeps its form', async (text) => {
    const cwd = project({ 'apm.config.json': text });
    await apm(cwd, ['hold', 'paint', '--reason', 'y']);
    const separator = /\s+(?="rope")/.exec(text)[0];
    expect(read(cwd, 'apm.config.json')).toContain(`${separator}"paint": { "reason": "y" }`);
    await apm(cwd, ['hold', '--release', 'paint']);
    expect(read(cwd, 'apm.config.json')).toBe(text);
  });
});

describe("other tools' holds", () => {
  const off = (conditions) => ({ ...conditions, enabled: false });
  const dependabot = (ignore, entry = 'directory: /') =>
    `version: 2\nupdates:\n  - package-ecosystem: pip\n    directory: /\n    ignore: [{dependency-name: rope}]\n  - package-ecosystem: npm\n    ${entry}\n    ignore: ${ignore}\n`;
  const STAYS = 'null null';

  test.each([
    ['renovate.json', { ignoreDeps: ['rope'] }, { rope: STAYS }],
    [
      'renovate.json',
      { packageRules: [{ matchDepTypes: ['devDependencies'], ignoreDeps: ['rope', '@kit/core'] }] },
      { rope: STAYS },
    ],
    [
      '.github/renovate.json5',
      "{ // ours\n packageRules: [{ matchPackageNames: ['@kit/*'], allowedVersions: '<2' }] }",
      { '@kit/core': '<2 1.1.0' },
    ],
    [
      '.renovaterc',
      { packageRules: [off({ matchPackageNames: ['/^ro/'], matchUpdateTypes: ['major'] })] },
      { rope: '<2.0.0 1.1.0' },
    ],
    [
      '.gitlab/renovate.json',
      { packageRules: [off({ matchPackageNames: ['!/paint/'] }), { matchDepNames: ['rope'], enabled: true }] },
      { '@kit/core': STAYS },
    ],
    [
      'renovate.json',
      { packageRules: [off({ matchDepTypes: ['devDependencies'], excludePackagePrefixes: ['@types/'] })] },
      { rope: STAYS },
    ],
    [
      'renovate.json',
      {
        packageRules: [
          off({ matchManagers: ['dockerfile'] }),
          off({ matchFileNames: ['docs/**'] }),
          off({ matchCurrentVersion: '<1' }),
          { matchPackageNames: ['rope'], automerge: true },
        ],
      },
      {},
    ],
    [
      'renovate.json',
      {
        packageRules: [
          { packagePatterns: ['^rope$'], major: { enabled: false } },
          { matchPackageNames: ['@kit/**'], allowedVersions: '!/^3/' },
        ],
      },
      { '@kit/core': '!/^3/ 2.0.0', rope: '<2.0.0 1.1.0' },
    ],
    ['.github/dependabot.yml', dependabot('[{dependency-name: "@kit*"}]'), { '@kit/core': STAYS }],
    [
      '.github/dependabot.yml',
      dependabot('[{dependency-name: rope, versions: [">= 3.a, < 4", 2.x]}]'),
      { rope: '<2.0.0 || >=4.0.0 1.1.0' },
    ],
    [
      '.github/dependabot.yml',
      dependabot(
        '[{dependency-name: rope, update-types: ["version-update:semver-major", "version-update:semver-minor"]}]',
      ),
      { rope: '<1.1.0 1.0.1' },
    ],
    ['.github/dependabot.yml', dependabot('[{dependency-name: rope}]', 'directories: ["/docs/*"]'), {}],
    ['.ncurc', 'reject: rope, @kit*\n', { '@kit/core': STAYS, rope: STAYS }],
    ['.ncurc.json', { reject: ['/^r.pe$/'] }, { rope: STAYS }],
    [
      '.tazerc.json',
      { exclude: ['rope', '@kit/core@3'], packageMode: { '/^paint/': 'minor', '*': 'major' } },
      { '@kit/core': '<3.0.0 || >=4.0.0 2.0.0', paint: '^1.0.0 1.1.0', rope: STAYS },
    ],
    ['pnpm-workspace.yaml', 'updateConfig:\n  ignoreDependencies: ["@*", "!@types/*"]\n', { '@kit/core': STAYS }],
    ['pnpm-workspace.yaml', 'update:\n  ignoreDeps: [rope]\n', { rope: STAYS }],
  ])('%s: %j', async (path, content, expected) => {
    const report = await list({ cwd: project({ [path]: content }, { packageManager: 'npm@11.0.0' }) });
    expect(heldIn(report)).toEqual(expected);
    expect(report.candidates.filter(({ held }) => held && held.source !== path)).toEqual([]);
    expect(report.warnings.filter(({ code }) => code === 'unread-holds')).toEqual([]);
  });

  test('those in package.json count', async () => {
    const manifest = { renovate: { ignoreDeps: ['rope'] }, pnpm: { updateConfig: { ignoreDependencies: ['@kit/*'] } } };
    expect(heldIn(await list({ cwd: project({}, manifest) }))).toEqual({ '@kit/core': STAYS, rope: STAYS });
  });

  test("a project below the repository's top is found by its folder", async () => {
    const top = makeProject({
      '.git/HEAD': '',
      '.github/dependabot.yml': dependabot('[{dependency-name: "@kit/core"}]', 'directory: /web/'),
      'renovate.json': {
        packageRules: [off({ description: 'forked', matchFileNames: ['web/**'], matchPackageNames: ['rope'] })],
      },
      ...Object.fromEntries(Object.entries(files()).map(([path, content]) => [`web/${path}`, content])),
    });
    const { candidates } = await list({ cwd: `${top}/web` });
    expect(candidates.flatMap(({ held }) => held ?? [])).toMatchObject([
      { source: '../.github/dependabot.yml' },
      { source: '../renovate.json', reason: 'forked' },
    ]);
  });

  test('what cannot be read is named once and never run, and the rest still counts', async () => {
    const packageRules = [
      off({ matchSourceUrls: ['x'] }),
      off({ matchPackageNames: ['/(a+)+$/'] }),
      off({ matchPackageNames: ['rope'] }),
    ];
    const report = await list({
      cwd: project({
        'renovate.json': { extends: ['config:recommended', 'github>shop/presets'], packageRules },
        '.ncurc.js': 'throw new Error("ran")',
        '.github/dependabot.yml': 'updates: [',
      }),
    });
    expect([heldIn(report), report.complete]).toEqual([{ rope: STAYS }, true]);
    expect(report.warnings.map(({ message }) => message)).toEqual(
      ['dependabot.yml', '.ncurc.js: it is code', 'packageRules[0]', 'packageRules[1]', 'github>shop/presets'].map(
        (part) => expect.stringContaining(part),
      ),
    );
  });

  test('the range that is shown allows just what the refused ones leave', () => {
    const version = fc.tuple(fc.nat(3), fc.nat(2), fc.nat(1)).map((parts) => parts.join('.'));
    const range = fc.tuple(fc.constantFrom('', '>', '>=', '<', '<=', '^', '~'), version).map((parts) => parts.join(''));
    const property = fc.property(
      fc.array(range, { minLength: 1, maxLength: 4 }),
      version,
      version,
      (refused, from, to) => {
        fc.pre(satisfies(to, `>${from}`));
        const hold = holdOutside(refused, from, { source: '' });
        expect(hold.range !== null && satisfies(to, hold.range)).toBe(hold.allows(to));
      },
    );
    fc.assert(property, { seed: 18, numRuns: 2000 });
  });
});

test('a hold below the locked version says that it moves nothing down', async () => {
  const warningOf = async (range) => (await apm(project(), ['hold', `paint@${range}`, '--reason', 'x'])).stdout;
  expect(await warningOf('<1')).toContain('paint is at 1.0.0, which is above <1.');
  expect(await warningOf('<2')).not.toContain('above');
});
