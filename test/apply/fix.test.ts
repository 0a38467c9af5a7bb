import { beforeAll, expect, test } from 'vitest';
import { documents } from '../../src/apply/fix/fix.schema.ts';
import { fix, planFix, previewFix, undo } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { apm as apmProcess } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { pathWith } from '../support/managers.ts';
import { makeProject, npmProject, pnpmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { managerThatRuns, ownFiles } from './shop.ts';

const OLD_TYPES = `
export default function build(): string;
/** @deprecated Use \`measure\` instead. */
export declare function size(text: string): number;
/** @deprecated Use \`paint\` instead. */
export declare function colour(name: string): void;
export interface Box {
  /** @deprecated Use \`lid\` instead. */
  top(): void;
  open(): void;
}
`;
const NEW_TYPES = `
export declare function build(): string;
export declare function measure(text: string): number;
export declare function paint(code: number): void;
export interface Box { unfold(): void }
`;
const SOURCES = {
  'src/main.ts':
    "\uFEFFimport make, { size } from 'kit'; // both\r\nimport { edge } from 'kit/lib/edge';\r\n\r\n\tconsole.log(size(make()), edge);",
  'src/box.ts': "import type { Box } from 'kit';\nexport const use = (box: Box) => box.open();\n",
  // The tag names a member that neither version has, and a function that takes other arguments.
  'src/lid.ts': "import type { Box } from 'kit';\nexport const close = (box: Box) => box.top();\n",
  'src/paint.ts': "import { colour } from 'kit';\ncolour('red');\n",
};
const MENDED = {
  'src/main.ts':
    "\uFEFFimport { build as make, measure } from 'kit'; // both\r\nimport { edge } from 'kit/edge';\r\n\r\n\tconsole.log(measure(make()), edge);",
  'src/box.ts': SOURCES['src/box.ts'].replace('open', 'unfold'),
};

let before;
beforeAll(async () => {
  const edge = { 'd.ts': 'export declare const edge: number;', js: 'export const edge = 7;' };
  const edgeAt = (path) => ({ [`${path}.d.ts`]: edge['d.ts'], [`${path}.js`]: edge.js });
  const oldCode = "export default () => 'box'; export const size = () => 0, colour = () => {};";
  const registry = await startRegistry({
    kit: {
      '1.0.0': { type: 'module', files: { 'index.d.ts': OLD_TYPES, 'index.js': oldCode, ...edgeAt('lib/edge') } },
      '2.0.0': {
        type: 'module',
        exports: { '.': './index.js', './edge': './edge.js' },
        files: {
          'index.d.ts': NEW_TYPES,
          'index.js': "export const build = () => 'box', measure = (text) => text.length, paint = () => {};",
          'CHANGELOG.md': '## 2.0.0\n\n### Breaking changes\n\n- `open()` is renamed to `unfold()`.\n',
          ...edgeAt('edge'),
        },
      },
    },
  });
  const compilerOptions = { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [] };
  const manifest = { name: 'shop', type: 'module', dependencies: { kit: '^1.0.0' } };
  before = ownFiles(await pnpmProject(registry, { 'package.json': manifest, 'tsconfig.json': { compilerOptions } }));
});

test('makes the edits that a check confirms, lists the rest, and undo covers them', async () => {
  const project = makeProject({ ...before, ...SOURCES });
  const { status, json, stderr } = await apm(project, ['fix', '--only', 'kit', '--yes', '--json']);
  const summary = documents.fix.parse(json);
  expect(stderr).toContain("+import { edge } from 'kit/edge';");
  expect(ownFiles(project)).toMatchObject({ ...SOURCES, ...MENDED });
  expect(
    summary.remaining
      .filter(({ level }) => level === 'breaking')
      .map(({ file, line, symbol }) => `${file}:${line} ${symbol}`),
  ).toEqual(['src/lid.ts:2 top', 'src/paint.ts:1 colour', 'src/paint.ts:2 colour']);
  expect([status, summary.status]).toEqual([1, 'needs-work']);
  expect(summary.edits.map(({ file }) => file)).toEqual(['src/box.ts', 'src/main.ts', 'src/main.ts', 'src/main.ts']);

  writeFiles(project, { 'node_modules/main.mjs': MENDED['src/main.ts'] });
  expect((await execute(process.execPath, ['node_modules/main.mjs'], { cwd: project })).stdout).toBe('3 7\n');
  await undo({ cwd: project, install: false });
  expect(ownFiles(project)).toEqual({ ...before, ...SOURCES });
});

test('previews without writing, refuses a source that changed since, and verifies a whole repair', async () => {
  const sources = { 'src/box.ts': SOURCES['src/box.ts'] };
  const cwd = makeProject({ ...before, ...sources });
  const preview = await previewFix(await planFix('kit', { cwd }), { cwd });
  expect(preview.edits).toMatchObject([{ file: 'src/box.ts', evidence: [expect.stringContaining('is renamed to')] }]);
  expect(ownFiles(cwd)).toEqual({ ...before, ...sources });

  writeFiles(cwd, { 'src/box.ts': '// mine\n' });
  await expect(fix(preview, { cwd })).rejects.toMatchObject({ code: 'stale-plan' });
  expect(ownFiles(cwd)).toEqual({ ...before, 'src/box.ts': '// mine\n' });

  writeFiles(cwd, sources);
  expect(await fix(preview, { cwd })).toMatchObject({ status: 'fixed', verify: { status: 'verified' } });
  expect(await apm(cwd, ['fix', 'kit'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('nothing to move'),
  });
});

test('a signal during the install takes the source edits back with the plan', async () => {
  const files = { ...before, 'src/box.ts': SOURCES['src/box.ts'] };
  const project = makeProject(files);
  const pnpm = `[ "$PWD" = '${project}' ] || PATH='${pathWith('pnpm12')}' exec pnpm "$@"`;
  const env = managerThatRuns(`${pnpm}\ngrep -q unfold src/box.ts && kill -INT $PPID && sleep 100`, '12.0.0', 'pnpm');
  expect(await apmProcess(project, ['fix', 'kit', '--yes', '--json'], env)).toMatchObject({
    status: 1,
    json: { status: 'rolled-back', apply: { failure: { code: 'interrupted' } } },
  });
  expect(ownFiles(project)).toEqual(files);
});

test('says that the files changed where the verification is cut short', async () => {
  const [cwd, controller] = [makeProject(before), new AbortController()];
  const preview = await previewFix(await planFix('kit', { cwd }), { cwd, install: false });
  const onProgress = ({ stage }) => stage === 'verify' && controller.abort(new Error('enough'));
  expect(await fix(preview, { cwd, install: false, signal: controller.signal, onProgress })).toMatchObject({
    status: 'incomplete',
    apply: { status: 'applied', warnings: [{ code: 'not-verified', message: expect.stringContaining('enough') }] },
  });
});

test.each([
  [[], 2],
  [['kit', '--plan', 'plan.json'], 2],
  [['kit@9.0.0'], 1],
])('changes nothing for %j', async (names, status) => {
  const project = makeProject(before);
  expect(await apm(project, ['fix', ...names, '--yes'])).toMatchObject({ status });
  expect(ownFiles(project)).toEqual(before);
});

test('edits nothing by a warning, a condition or an opt-out, and quotes each with the work that is left', async () => {
  const code = (...names) => names.map((name) => `exports.${name} = (value) => value;\n`).join('');
  const registry = await startRegistry({
    vault: {
      '1.0.0': {
        files: {
          'index.js': `${code('archive', 'verify')}/** @deprecated To opt out, use \`raw\`. */\n${code('escape')}`,
        },
      },
      '2.0.0': {
        files: {
          'index.js': `${code('purge', 'decode', 'raw')}exports.verify = () => { throw new Error('verify is gone. If you trust it, use decode()'); };`,
          'CHANGELOG.md': '## 2.0.0\n- Removed `archive`. Do not use `purge` as a substitute: it deletes the data.\n',
        },
      },
    },
  });
  const source = {
    'app.js': "const vault = require('vault');\nvault.archive(1);\nvault.verify(2);\nvault.escape(3);\n",
  };
  const cwd = await pnpmProject(registry, { 'package.json': { dependencies: { vault: '^1.0.0' } }, ...source });
  const { status, stdout } = await apm(cwd, ['fix', 'vault', '--yes']);
  expect(ownFiles(cwd)).toMatchObject(source);
  expect(status).toBe(1);
  expect(stdout).toMatch(/app\.js:2 +vault\.archive.*(\n    .*)*it deletes the data/);
  expect(stdout).toMatch(/app\.js:3 +vault\.verify.*(\n    .*)*If you trust it, use decode/);
  expect(stdout).toMatch(/app\.js:4 +vault\.escape.*(\n    .*)*To opt out, use `raw`/);
  expect(stdout).not.toContain('+vault.purge');

  // What is only suggested is made where it is taken by its id.
  const [, id] = /(\w+) +app\.js:4\n.*\n +\+vault\.raw/.exec(stdout);
  await apm(cwd, ['fix', 'vault', '--take', id, '--yes']);
  expect(ownFiles(cwd)['app.js']).toBe(source['app.js'].replace('escape', 'raw'));
});

test("many like offers are shown once, and the finding's id takes them all", async () => {
  const registry = await startRegistry({
    words: {
      '1.0.0': { files: { 'index.js': 'exports.strip = (text) => text.trim();' } },
      '2.0.0': {
        files: {
          'index.js':
            'exports.trim = (text) => text.trim();\n/** @deprecated Use `trim` instead. */\nexports.strip = (text) => exports.trim(text);',
        },
      },
    },
  });
  const use = (name) => `const words = require('words');\nwords.${name}(' a');\nwords.${name}(' b');\n`;
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { words: '^1.0.0' } },
    'a.js': use('strip'),
    'b.js': use('strip'),
  });
  const { stdout } = await apm(cwd, ['fix', 'words', '--dry-run']);
  const [, id] = /(\w+) +4 edits in 2 files, such as at a\.js:2\n/.exec(stdout);
  expect(stdout.match(/\+words\.trim/g)).toHaveLength(1);
  const { json } = await apm(cwd, ['fix', 'words', '--dry-run', '--take', id, '--json']);
  expect(json.files.map(({ content }) => content)).toEqual([use('trim'), use('trim')]);
});
