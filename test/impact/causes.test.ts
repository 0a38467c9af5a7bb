import { expect, test } from 'vitest';
import { check, checkPlan, markOf, plan, withMark } from '../../src/index.ts';
import { npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines, upgradeOf } from './checking.ts';
import { code, moved } from './moving.ts';

const typed = (declarations, more = {}) => ({
  files: { 'index.js': 'module.exports = load();', 'index.d.ts': declarations },
  ...more,
});
const STRICT = { compilerOptions: { strict: true, module: 'preserve', lib: ['es2020'] } };

test('where several packages move, each finding is laid at the one that causes it', async () => {
  const same = (declarations) => ({
    '1.0.0': typed(declarations),
    '2.0.0': typed(`${declarations}\nexport const added: 1;`),
  });
  const registry = await startRegistry({
    aform: same('export const form: 1;'),
    bview: same(
      'export function show(size: number): void; export type PropsOf<C> = C extends (props: infer P) => null ? P : never;',
    ),
    picker: {
      '1.0.0': typed('export function Picker(props: { focus?: boolean; id?: 1 }): null;'),
      '2.0.0': typed('export function Picker(props: { id?: 1 }): null;'),
    },
    table: { '1.0.0': typed('export const size: number;'), '2.0.0': typed('export const size: string;') },
  });
  const names = ['aform', 'bview', 'picker', 'table'];
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])) },
    'tsconfig.json': { compilerOptions: { ...STRICT.compilerOptions, jsx: 'preserve', noImplicitAny: false } },
    'parts.ts': lines(
      "import type { PropsOf } from 'bview';",
      "import { Picker } from 'picker';",
      "import { size } from 'table';",
      'export const Calendar = (props: PropsOf<typeof Picker>) => Picker(props);',
      'export const width = size;',
    ),
    'page.tsx': lines(
      "import { form } from 'aform';",
      "import { show } from 'bview';",
      "import { Calendar, width } from './parts';",
      '<Calendar id={form} focus />;',
      'show(width);',
    ),
  });
  const { findings, verdicts } = await check({ cwd, selections: names });
  expect(findings.map(({ package: name, kind, summary }) => `${name} ${kind}: ${summary}`)).toEqual([
    'picker option-removed: picker 2.0.0 no longer takes the option `focus`',
    'table type-changed: With table 2.0.0, this no longer fits `show`',
  ]);
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['clear', 'clear', 'breaks', 'breaks']);
});

test("what a package makes with another's factory is its own", async () => {
  const code = (text, more) => ({ files: { 'index.js': text }, ...more });
  const view = code('exports.component = function (render) { return { render: render }; };');
  const widget = (more) =>
    code(`exports.Root = require('view').component(() => {}); ${more}`, { peerDependencies: { view: '*' } });
  const registry = await startRegistry({
    view: { '1.0.0': view, '2.0.0': view },
    widget: { '1.0.0': widget('exports.Root.reset = function () {};'), '2.0.0': widget('') },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { view: '1.0.0', widget: '1.0.0' } },
    'a.js': lines("require('view').component();", "require('widget').Root.reset();"),
  });
  const { verdicts } = await check({ cwd, selections: ['view', 'widget'] });
  expect(verdicts.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(['view clear', 'widget breaks']);
});

test('errors are one finding only where they have one cause', async () => {
  const kit = (member, first, second, visitor) =>
    typed(
      lines(
        `export class File { ${member} }`,
        `export class Socket { ${member} }`,
        `export function send(to: ${first}, body: ${second}): void;`,
        `export function each(visit: ${visitor}): void;`,
      ),
    );
  const { run } = await upgradeOf(
    kit('close(): void', 'any', 'any', '(name: string) => void'),
    kit('', 'string', 'string', 'any'),
    {
      'tsconfig.json': STRICT,
      'a.ts': lines(
        "import { File, Socket, each, send } from 'kit';",
        'new File().close();',
        'new Socket().close();',
        'new File().close();',
        "send(1, 'text');",
        "send('here', 2);",
        "send(true, 'text');",
        'each((name) => name);',
      ),
    },
  );
  expect(found(await run())).toEqual([
    'breaking close a.ts:2 a.ts:4',
    'breaking close a.ts:3',
    'breaking send a.ts:5 a.ts:7',
    'breaking send a.ts:6',
    'breaking each a.ts:8',
  ]);
});

test('a mark stays on its finding when the line moves and the variable is renamed', async () => {
  const code = (more) => ({
    files: { 'index.js': `function Client() {} ${more}; exports.connect = () => new Client();` },
  });
  const source = (name) => lines(`const ${name} = require('kit').connect();`, `${name}.quit();`);
  const { cwd } = await upgradeOf(code('Client.prototype.quit = () => {}'), code(''), { 'a.js': source('client') });
  const first = await plan({ cwd, selections: ['kit@2.0.0'], withCheck: true });
  const [{ id }] = first.review.findings;
  writeFiles(cwd, { 'a.js': `// moved\n\n${source('connection')}` });
  const second = await checkPlan(withMark(first, id, { state: 'reviewed' }), { cwd });
  expect(second.review.findings).toMatchObject([{ id, kind: 'member-removed', sites: [{ line: 4, via: 'import' }] }]);
  expect(markOf(second, id).state).toBe('reviewed');
  expect(second.review.verdicts).toMatchObject([{ name: 'kit', verdict: 'breaks', installs: true }]);
});

test('a name that a dynamic import loses is laid at that package, and not at the one beside it', async () => {
  const esm = (text, files = {}) => code(text, files, { type: 'module' });
  const { verdicts } = await moved(
    {
      mark: [esm('export const parse = () => 1;'), esm('export const parse = () => 1;\nexport const lex = () => 2;')],
      paint: [
        esm('export default function paint() {}'),
        esm('export function paint() {}', { 'index.d.ts': 'export function paint(): void;' }),
      ],
    },
    { 'main.mjs': "import { parse } from 'mark';\nconst { default: paint } = await import('paint');\npaint(parse());" },
  );
  expect(verdicts).toEqual({ mark: 'clear', paint: 'breaks' });
});
