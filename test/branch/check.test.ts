import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Base } from '../../src/branch/base.ts';
import { check } from '../../src/index.ts';
import { checkReport } from '../../src/plan-file/check.schema.ts';
import { found, lines } from '../impact/checking.ts';
import { lockedFiles, registryFiles } from '../support/locked-project.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { serve } from '../support/registry.ts';
import { branchOf, git, locked, shelf, verdictsIn } from './repository.ts';

const OLD = lines("const { make } = require('kit');", 'const client = make();', 'client.stop();');
const TSCONFIG = { 'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext' } } };
const onMain = (cwd, options = {}) => check({ cwd, base: 'main', ...options });
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

let registry, one, two;
beforeAll(async () => {
  registry = await shelf();
  [one, two] = [await locked(registry, { kit: '1.0.0' }), await locked(registry, { kit: '2.0.0' })];
});

describe('what moved', () => {
  test('is taken from the merge base, in a subfolder too, and nothing is written', async () => {
    const cwd = branchOf({ ...one, 'a.js': OLD }, { ...two, 'a.js': OLD }, 'web');
    const commit = git(cwd, 'rev-parse', 'main');
    git(cwd, 'checkout', '-q', 'main');
    writeFiles(cwd, two);
    git(cwd, 'commit', '-qam', 'The base goes on');
    git(cwd, 'checkout', '-q', 'bot');
    const files = contentsOf(join(cwd, '..'));

    const report = await onMain(cwd);
    expect(verdictsIn(report)).toEqual(['kit 1.0.0>2.0.0 breaks']);
    expect(found(report)).toEqual(['breaking make a.js:1 a.js:2']);
    expect(checkReport.parse(report)).toEqual(report);
    expect(report.base).toEqual({ ref: 'main', commit });
    expect(contentsOf(join(cwd, '..'))).toEqual(files);
    expect(await check({ cwd, base: 'HEAD' })).toMatchObject({ targets: [], verdicts: [], findings: [] });
  });

  test('a move below a package that stays is a target of its own', async () => {
    const source = { 'a.js': lines("require('wrap').old();") };
    const at = async (inner) => ({
      ...(await locked(registry, { wrap: '1.0.0' }, { 'package.json': { overrides: { inner } } })),
      'package.json': { name: 'app', dependencies: { wrap: '1.0.0' } },
      ...source,
    });
    const base = await at('1.0.0');
    const report = await onMain(branchOf(base, await at('1.1.0')));
    expect(verdictsIn(report)).toEqual(['inner 1.0.0>1.1.0 breaks']);
    expect(report.targets[0]).toMatchObject({ transitive: true, reason: 'moved on this branch, below wrap' });
    expect(verdictsIn(await onMain(branchOf(base, await at('1.0.1'))))).toEqual(['inner 1.0.0>1.0.1 clear']);
  });

  test('compatible moves below a tool each answer for its uses', async () => {
    const manifest = { name: 'app', scripts: { go: 'tool' }, dependencies: { tool: '1.0.0' } };
    const at = async (inner, kit) => ({
      ...(await locked(registry, manifest.dependencies, { 'package.json': { overrides: { inner, kit } } })),
      'package.json': manifest,
    });
    const report = await onMain(branchOf(await at('1.0.0', '1.0.0'), await at('1.0.1', '1.1.0')));
    expect(verdictsIn(report)).toEqual(['inner 1.0.0>1.0.1 clear', 'kit 1.0.0>1.1.0 clear']);
  });

  test('a break behind a package leaves none of the moves below it clear', async () => {
    const at = async (inner, kit) => ({
      ...(await locked(registry, { both: '1.0.0' }, { 'package.json': { overrides: { inner, kit } } })),
      'package.json': { name: 'app', dependencies: { both: '1.0.0' } },
      'a.js': lines("require('both').make();"),
    });
    const { verdicts } = await onMain(branchOf(await at('1.0.0', '1.0.0'), await at('1.0.1', '2.0.0')));
    expect(verdicts.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(['inner review', 'kit breaks']);
  });

  test('a removed package breaks what still uses it, and an added one only brings its risks', async () => {
    const source = {
      'package.json': { scripts: { fill: 'pad' } },
      'a.js': lines("require('kit').keep(1);", "require('inner').renamed();"),
      'b.js': lines("try { require('kit'); } catch {}"),
    };
    const base = await locked(
      registry,
      { kit: '1.0.0', inner: '1.1.0', wrap: '1.0.0', pad: '1.0.0', native: '1.0.0' },
      source,
    );
    const head = await locked(registry, { wrap: '1.0.0' }, source);
    const report = await onMain(branchOf(base, head));
    expect(verdictsIn(report)).toEqual([
      'inner 1.1.0> review',
      'kit 1.0.0> breaks',
      'native 1.0.0> clear',
      'pad 1.0.0> breaks',
    ]);
    expect(found(report).sort()).toEqual([
      'breaking kit a.js:1',
      'breaking pad package.json:7',
      'possible inner a.js:2',
      'possible kit b.js:1',
    ]);
    expect(verdictsIn(await onMain(branchOf(head, base)))).toEqual([
      'kit >1.0.0 clear',
      'native >1.0.0 review',
      'pad >1.0.0 clear',
    ]);
  });

  test('each install root counts, and one whose lock is behind leaves the others their answer', async () => {
    const base = { ...one, 'a.js': OLD, ...inFolder('docs', { ...one, 'b.js': OLD }), ...inFolder('site', one) };
    const head = { ...base, ...two, ...inFolder('docs', two), 'site/package.json': two['package.json'] };
    const report = await onMain(branchOf(base, head));
    expect(report.targets.map(({ workspaces }) => workspaces)).toEqual([['.'], ['docs']]);
    expect(found(report)).toEqual(['breaking make a.js:1 a.js:2 docs/b.js:1 docs/b.js:2']);
    expect(report.coverage.skipped).toMatchObject([{ name: 'site', reason: 'not-compared' }]);
  });

  test('a workspace is followed to its new folder, and a new one that declares what was there moves nothing', async () => {
    const member = (name, dependencies) => ({ name, dependencies });
    const root = { 'package.json': { workspaces: ['apps/*'] } };
    const base = await locked(
      registry,
      { pad: '1.0.0' },
      { ...root, 'apps/old/package.json': member('shop', { kit: '1.0.0' }), 'apps/old/a.js': OLD },
    );
    const head = await locked(
      registry,
      { pad: '1.0.0' },
      {
        ...root,
        'apps/shop/package.json': member('shop', { kit: '2.0.0' }),
        'apps/shop/a.js': OLD,
        'apps/new/package.json': member('new', { pad: '1.0.0' }),
      },
    );
    const report = await onMain(branchOf(base, head));
    expect(report.targets).toMatchObject([{ name: 'kit', from: '1.0.0', to: '2.0.0', workspaces: ['apps/shop'] }]);
    expect(found(report)).toEqual(['breaking make apps/shop/a.js:1 apps/shop/a.js:2']);
  });

  test('a new peer conflict does not install, and other content under one version is unknown', async () => {
    const base = await locked(registry, { kit: '1.0.0', plugin: '1.0.0' });
    const lock = JSON.parse(base['package-lock.json']);
    const withKit = (entry) => ({ ...lock, packages: { ...lock.packages, 'node_modules/kit': entry } });
    const newer = JSON.parse(two['package-lock.json']).packages['node_modules/kit'];
    const manifest = base['package.json'].replace('"kit": "1.0.0"', '"kit": "2.0.0"');
    const conflict = await onMain(
      branchOf(base, { ...base, 'package.json': manifest, 'package-lock.json': withKit(newer) }),
    );
    expect(conflict.verdicts).toMatchObject([{ name: 'kit', installs: false, needs: ['plugin'] }]);
    const swapped = await onMain(
      branchOf(base, { ...base, 'package-lock.json': withKit({ ...newer, version: '1.0.0' }) }),
    );
    expect(verdictsIn(swapped)).toEqual(['kit 1.0.0>1.0.0 unknown']);
  });

  test.each(['pnpm12', 'yarn1', 'yarn4', 'bun'])('%s, and a switch to it from npm', async (manager) => {
    const source = { 'a.js': OLD, 'b.js': lines("require('pad');") };
    const lockedAt = (dependencies) =>
      lockedFiles(manager, {
        ...registryFiles(manager, registry),
        ...source,
        'package.json': { name: 'app', dependencies },
      });
    const [base, head] = await Promise.all([
      lockedAt({ kit: '1.0.0', pad: '1.0.0', wrap: '1.0.0' }),
      lockedAt({ kit: '2.0.0', wrap: '1.0.0' }),
    ]);
    expect(verdictsIn(await onMain(branchOf(base, head)))).toEqual(['kit 1.0.0>2.0.0 breaks', 'pad 1.0.0> breaks']);
    const byNpm = await locked(registry, { kit: '1.0.0', pad: '1.0.0', wrap: '1.0.0' }, source);
    expect((await onMain(branchOf(byNpm, base))).targets).toEqual([]);
    await expect(onMain(branchOf(base, { ...base, 'package.json': head['package.json'] }))).rejects.toMatchObject({
      code: 'lock-out-of-step',
    });
  });
});

describe('source that the branch edits', () => {
  const edited = (before, after) => onMain(branchOf({ ...one, ...before }, { ...two, ...before, ...after }));
  const typed = (...text) => ({ ...TSCONFIG, 'a.ts': lines(...text) });

  test('is clear where it is repaired or new, whatever was wrong with it before', async () => {
    const report = await edited(
      {
        'old.js': OLD,
        ...typed("import { make } from 'kit';", 'make().stop();', 'export const wrong: string = make();'),
      },
      {
        'old.js': OLD.replace('{ make }', '{ create: make }').replace('stop', 'close'),
        'new.js': lines("require('kit').create().close();"),
        ...typed("import { create as make } from 'kit';", 'make().close();', 'export const wrong: string = make();'),
      },
    );
    expect(found(report)).toEqual([]);
    expect(verdictsIn(report)).toEqual(['kit 1.0.0>2.0.0 clear']);
  });

  test('breaks where a repair is wrong or half made, in a file that it leads to as well', async () => {
    const client = (name) => lines(`exports.client = require('kit').${name}();`);
    const report = await edited(
      {
        'client.js': client('make'),
        'user.js': lines("require('./client.js').client.stop();"),
        ...typed("import { make } from 'kit';", 'make();'),
      },
      {
        'client.js': client('create'),
        ...typed("import { crate } from 'kit';", 'crate();', 'export const unrelated: string = 1;'),
      },
    );
    expect(found(report).sort()).toEqual(['breaking crate a.ts:1', 'breaking stop user.js:1']);
  });

  test('is clear where it no longer uses the package', async () => {
    expect(verdictsIn(await edited({ 'a.js': OLD }, { 'a.js': '' }))).toEqual(['kit 1.0.0>2.0.0 clear']);
  });
});

describe('what keeps it from comparing', () => {
  const refusal = (cwd, base = 'main') =>
    check({ cwd, base }).then(
      () => null,
      ({ code, message, hint }) => `${code}: ${message} ${hint}`,
    );

  test('says what to do', async () => {
    const cwd = branchOf(one, two);
    const clone = (...flags) => {
      const copy = makeProject();
      git(copy, 'clone', '-q', ...flags, `file://${cwd}`, '.');
      return copy;
    };
    expect(await refusal(makeProject(two))).toMatch(/^no-repository: .*clone of the repository/);
    expect(await refusal(cwd, 'nope')).toMatch(/^unknown-base: .*git fetch/);
    expect(await refusal(clone())).toMatch(/Pass --base origin\/main/);
    expect(await refusal(clone('--depth=1'))).toMatch(/^shallow-clone: .*--unshallow/);
    expect(await refusal(clone('--depth=1', '--no-single-branch'), 'origin/main')).toMatch(/^shallow-clone: /);
    for (const manifest of [two['package.json'], { name: 'app' }])
      expect(await refusal(branchOf(one, { ...one, 'package.json': manifest }))).toMatch(
        /^lock-out-of-step: .*`npm install`/,
      );
    expect(await refusal(branchOf({ 'package.json': one['package.json'] }, two))).toMatch(/^no-lock: .*At the base/);
    await expect(onMain(cwd, { selections: ['kit'] })).rejects.toMatchObject({ code: 'invalid-option' });
  });

  test('is not a lock that was already behind at the base', async () => {
    const behind = { ...one, 'package.json': two['package.json'] };
    expect(
      await refusal(
        branchOf(behind, { ...behind, 'package.json': { ...JSON.parse(two['package.json']), private: true } }),
      ),
    ).toBeNull();
  });
});

describe("on a stranger's branch", () => {
  test('git starts nothing that the repository names, and REF is never an option', async () => {
    const origin = branchOf(
      { ...one, '.gitattributes': '* filter=spy diff=spy\n' },
      { ...two, '.gitattributes': '* filter=spy diff=spy\n' },
    );
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    const [partial, tools] = [makeProject(), makeProject()];
    git(partial, 'clone', '-q', '--filter=blob:none', `file://${origin}`, '.');
    const [spy, trace] = [join(tools, 'spy'), join(tools, 'ran')];
    for (const name of ['spy', 'post-checkout', 'reference-transaction', 'post-index-change']) {
      writeFiles(tools, { [name]: `#!/bin/sh\necho "$0" >> ${trace}\n` });
      chmodSync(join(tools, name), 0o755);
    }
    const keys =
      'core.fsmonitor core.pager filter.spy.clean filter.spy.smudge diff.spy.textconv diff.external remote.origin.uploadpack';
    const settings = [
      ...keys.split(' ').map((key) => [key, spy]),
      ['core.hooksPath', tools],
      ['protocol.file.allow', 'always'],
    ];
    for (const cwd of [origin, partial]) for (const [key, value] of settings) git(cwd, 'config', key, value);

    expect((await onMain(origin)).targets).toHaveLength(1);
    await expect(check({ cwd: partial, base: 'origin/main' })).rejects.toMatchObject({ code: 'partial-clone' });
    for (const base of [`--output=${trace}`, '--all', '', `main; ${spy}`])
      await expect(check({ cwd: origin, base })).rejects.toMatchObject({ code: 'unknown-base' });
    expect(existsSync(trace) && readFileSync(trace, 'utf8')).toBe(false);
    git(origin, 'status');
    expect(existsSync(trace)).toBe(true);
  });

  test.each(['.npmrc', 'linked.txt'])('a registry that its commits set in %s gets no request', async (file) => {
    const requests = [];
    const other = await serve(
      (request, response) => requests.push(request.headers.authorization) && response.writeHead(404).end(),
    );
    vi.stubEnv('APM_CACHE_DIR', makeProject());
    const npmrc = `registry=${other.url}\n${other.url.slice('http:'.length)}:_authToken=\${HOME}\n`;
    const cwd = branchOf({ ...one, 'a.js': OLD }, { ...two, 'a.js': OLD, [file]: npmrc });
    if (file !== '.npmrc') {
      rmSync(join(cwd, '.npmrc'), { force: true });
      symlinkSync(file, join(cwd, '.npmrc'));
      git(cwd, 'add', '-A');
      git(cwd, 'commit', '-qm', 'Link');
      // Where the base has the link too, only what it leads to changes.
      writeFiles(cwd, { [file]: `${npmrc}fund=false\n` });
      git(cwd, 'commit', '-qam', 'Edit');
    }
    expect((await Base.open(cwd, 'HEAD^')).changedSettings([])).toEqual(['.npmrc']);
    expect(verdictsIn(await onMain(cwd))).toEqual(['kit 1.0.0>2.0.0 breaks']);
    expect(requests).toEqual([]);
  });
});
