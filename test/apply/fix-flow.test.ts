import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { fixSummaryText } from '../../src/cli/text/fix.ts';
import { fixSummary } from '../../src/apply/fix/fix.schema.ts';
import { workOn } from '../../src/apply/fix/work.ts';
import { apply, checkPlan, fix, planFix, previewFix, readPlan, undo, verify } from '../../src/index.ts';
import { dryRunFix } from '../../src/library/fix.ts';
import { KeptWorkbench } from '../../src/library/kept-workbench.ts';
import { Workbench, withEditsFrom } from '../../src/library/workbench.ts';
import { unansweredFindings } from '../../src/plan-file/repairs.ts';
import { branchOf } from '../branch/repository.ts';
import { apm } from '../support/apm-in-process.ts';
import { makeProject, npmProject, pnpmProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { ownFiles } from './shop.ts';

const body = (name) =>
  `export function ${name}(text) {\n  let count = 0;\n  for (const word of text.split(' ')) if (word) count++;\n  return count;\n}\n`;
const typed = (name) => `export declare function ${name}(text: string): number;\n`;
const release = (code, types, more = {}) => ({
  type: 'module',
  ...more,
  files: { 'index.js': code, 'index.d.ts': types, ...more.files },
});
const renaming = (old, name, extra = '') => ({
  '1.0.0': release(
    `${body(name)}export const ${old} = ${name};\nexport function shine() {}`,
    `${typed(name)}/** @deprecated Use \`${name}\` instead. */\n${typed(old)}export declare function shine(): void;`,
  ),
  '2.0.0': release(body(name), typed(name), {
    files: { 'CHANGELOG.md': `## 2.0.0\n\n### Breaking changes\n\n${extra}` },
  }),
});

const BOTH = "import { size } from 'kit';\nimport { span } from 'rope';\n\nconsole.log(size('a'), span('b'));\n";
const MENDED = BOTH.replaceAll('size', 'measure').replaceAll('span', 'length');
const SHINE = "import { shine } from 'kit';\n\nshine();\n";

let before;
let plan;
let registry;
beforeAll(async () => {
  registry = await startRegistry({
    kit: renaming('size', 'measure', '- Removed `shine`, since nothing glows any more. Run `npx kit-codemod shine`.\n'),
    rope: renaming('span', 'length'),
    atlas: {
      '1.0.0': release(body('words'), typed('words')),
      '2.0.0': release('export {};', 'export {};', {
        files: {
          'CHANGELOG.md': '## 2.0.0\n\n### Breaking changes\n\n- `words` has moved to the `atlas-words` package.\n',
        },
      }),
    },
    panel: {
      '1.0.0': release("export * from 'glass';", "export * from 'glass';", { dependencies: { glass: '1' } }),
      '2.0.0': release("export * from 'glass';", "export * from 'glass';", { peerDependencies: { glass: '>=1' } }),
    },
    pane: {
      '1.0.0': release("export * from 'glass';", "export * from 'glass';", { dependencies: { glass: '1' } }),
      '2.0.0': release("export * from 'glass';", "export * from 'glass';", { peerDependencies: { glass: '~2.0.0' } }),
    },
    glass: { '1.0.0': release(body('tint'), typed('tint')), '2.0.0': release('export {};', 'export {};') },
    'atlas-words': { '2.0.0': release(body('words'), typed('words')) },
  });
  const compilerOptions = { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [] };
  const manifest = { name: 'shop', type: 'module', dependencies: { atlas: 'catalog:', kit: '^1.0.0', rope: '^1.0.0' } };
  const files = { 'package.json': manifest, 'tsconfig.json': { compilerOptions } };
  before = ownFiles(await pnpmProject(registry, { ...files, 'pnpm-workspace.yaml': 'catalog:\n  atlas: ^1.0.0\n' }));
  plan = await planFix(['kit', 'rope'], { cwd: makeProject(before) });
});

test('a dry run of several packages writes nothing, says what the real run does, and saves a plan that applies', async () => {
  const files = { ...before, 'both.ts': BOTH, 'shine.ts': SHINE };
  const [cwd, out] = [makeProject(files), join(makeProject(), 'plan.json')];
  const dry = await apm(cwd, ['fix', 'kit', 'rope', '--dry-run', '--out', out, '--json']);
  expect(ownFiles(cwd)).toEqual(files);
  const { edits, remaining, diffs } = fixSummary.parse(dry.json);
  expect(dry).toMatchObject({
    status: 1,
    json: { status: 'previewed', result: 'needs-work', files: [{ path: 'both.ts', content: MENDED }], apply: null },
  });
  expect(remaining[0]).toMatchObject({
    finding: remaining[0].id,
    file: 'shine.ts',
    line: 1,
    code: "import { shine } from 'kit';",
    before: expect.stringContaining('shine()'),
    guidance: expect.stringMatching(/nothing glows.*npx kit-codemod shine/s),
  });

  const real = await apm(cwd, ['fix', '--plan', out, '--yes', '--no-install', '--json']);
  expect(real).toMatchObject({ status: 1, json: { status: 'needs-work', files: dry.json.files, remaining, diffs } });
  expect(real.json.edits.map(({ finding }) => finding).sort()).toEqual(edits.map(({ finding }) => finding).sort());
  writeFiles(cwd, { 'shine.ts': 'export {};\n' });
  expect((await verify(readPlan(out), { cwd, install: false })).status).toBe('verified');
});

const cluesSaying = (...statements) => ({
  lookBack: async () => {},
  versionsOf: async () => null,
  statementsOn: () => statements,
  digest: () => JSON.stringify(statements),
  areLasting: () => true,
});

test("a call that throws is explained by its error, and not by another object's method", async () => {
  const change = { kind: 'call-throws', name: 'get', owner: null, path: 'app.get', throws: 'Name the wildcard' };
  const text = '- Use `req.get()` for the referrer.\n- `app.get()` no longer takes patterns.';
  const clues = cluesSaying({ text, source: 'notes', symbol: null });
  const finding = { id: 'a', package: 'kit', sites: [] };
  const [{ guidance }] = await workOn([finding], { changes: new Map([['a', change]]) }, clues);
  expect(guidance).toBe('its own error: "Name the wildcard"\nnotes: "`app.get()` no longer takes patterns."');
});

test('of a note that is a whole release, guidance has only the lines with the name', async () => {
  const text = ['A new API', ...Array(40).fill('* Add `other`'), '* Remove `upcoming`'].join('\n');
  const finding = { id: 'a', package: 'kit', sites: [], note: { text, evidenceRef: 'ref' } };
  const changes = new Map([['a', { kind: 'member-removed', name: 'upcoming', owner: null }]]);
  const [{ guidance }] = await workOn([finding], { changes }, cluesSaying());
  expect(guidance).toBe('"* Remove `upcoming` …"');
});

test('guidance leaves out the tags and messages that only recommend a name, or mention it in passing', async () => {
  const messages = [
    'The `onEnd` option was removed, use finalFlush instead',
    'finalFlush.now() is deprecated. Use flush instead.',
    'You returned a function instead of a value from finalFlush.',
    'Please use flush() instead of finalFlush()',
  ];
  const old = `export const finalFlush = () => 1;\nexport const hints = () => ${JSON.stringify(messages, null, 1)};`;
  const types =
    'export function finalFlush(): 1;\n/** @deprecated Use `finalFlush` instead. */\nexport const onEnd: 1;';
  const registry = await startRegistry({
    log: { '1.0.0': release(old, types), '2.0.0': release('export const other = 2;', 'export const other: 2;') },
  });
  const files = { 'package.json': { dependencies: { log: '1.0.0' } }, 'a.mjs': "export { finalFlush } from 'log';\n" };
  const { json } = await apm(await pnpmProject(registry, files), ['fix', 'log', '--dry-run', '--json']);
  expect(json.remaining).toMatchObject([{ guidance: `the package's own message: "${messages[3]}"` }]);
});

test('a package that can no longer be required is not explained by its function of the same name', async () => {
  const files = {
    'index.js':
      "module.exports = function paint(text) { return text; };\nconst hint = 'paint.old() is deprecated. Use paint.next() instead.';",
    'index.d.ts': 'declare function paint(text: string): string;\nexport = paint;',
  };
  const notes = '## 2.0.0\n\n- Removed `paint.old`.\n- `paint` is now ESM only.\n';
  const registry = await startRegistry({
    paint: {
      '1.0.0': { files },
      '2.0.0': release('export default (text) => text;', '', { files: { 'CHANGELOG.md': notes } }),
    },
  });
  const manifest = { engines: { node: '>=18' }, dependencies: { paint: '1.0.0' } };
  const cwd = await pnpmProject(registry, { 'package.json': manifest, 'a.js': "exports.paint = require('paint');\n" });
  const { json } = await apm(cwd, ['fix', 'paint', '--dry-run', '--json']);
  expect(json.remaining.filter(({ level }) => level === 'breaking')).toMatchObject([
    { before: null, guidance: 'CHANGELOG.md: "`paint` is now ESM only."' },
  ]);
});

test('no import is put off where TypeScript would compile it to a require all the same', async () => {
  const types = 'export function make(): string;';
  const registry = await startRegistry({
    ids: {
      '1.0.0': { files: { 'index.js': "exports.make = () => 'a';", 'index.d.ts': types } },
      '2.0.0': release("export const make = () => 'a';", types),
    },
  });
  const cwd = await pnpmProject(registry, {
    'package.json': { engines: { node: '>=18' }, dependencies: { ids: '1.0.0' } },
    'tsconfig.json': { compilerOptions: { module: 'commonjs', target: 'es2020', types: [] } },
    'a.ts': "import { make } from 'ids';\n\nexport async function next() {\n  console.log(1);\n  return make();\n}\n",
  });
  const { json } = await apm(cwd, ['fix', 'ids', '--dry-run', '--json']);
  expect(json).toMatchObject({ files: [], remaining: [{ file: 'a.ts', line: 1 }] });
});

test('a method that the new import lacks is still broken after the import is repaired', async () => {
  const code = 'function spot(text) { return text.includes("bot"); }';
  const types = 'declare function spot(text: string): boolean;';
  const registry = await startRegistry({
    spot: {
      '1.0.0': release(
        `${code}\nspot.find = (text) => text.match(/bot/);\nexport default spot;`,
        `${types}\ndeclare namespace spot { function find(text: string): unknown }\nexport default spot;`,
      ),
      '2.0.0': release(`export ${code}`, `export ${types}`),
    },
  });
  const source = "import spot from 'spot';\nexport const why = (text) => spot.find(text);\n";
  const cwd = await pnpmProject(registry, { 'package.json': { dependencies: { spot: '1.0.0' } }, 'a.mjs': source });
  const upgrade = await planFix('spot', { cwd });
  await apply(upgrade, { cwd, install: false });
  writeFiles(cwd, { 'a.mjs': source.replace('import spot', 'import { spot }') });
  expect(await verify(upgrade, { cwd, install: false })).toMatchObject({
    status: 'failed',
    findings: [{ level: 'breaking', symbol: expect.stringContaining('find'), sites: [{ line: 2 }] }],
  });
});

test('repairs the source of a plan that is applied already, and undo takes back only that', async () => {
  const cwd = makeProject({ ...before, 'both.ts': BOTH });
  await apply(plan, { cwd, install: false });
  const applied = ownFiles(cwd);
  const options = { cwd, install: false };
  expect(await fix(await previewFix(plan, options), options)).toMatchObject({ status: 'fixed', remaining: [] });
  expect(ownFiles(cwd)).toEqual({ ...applied, 'both.ts': MENDED });
  await undo({ cwd });
  expect(ownFiles(cwd)).toEqual(applied);
});

test('goes on with an upgrade that is applied until its last broken line is mended', async () => {
  const cwd = makeProject({ ...before, 'both.ts': BOTH, 'shine.ts': SHINE });
  await apply(plan, { cwd, install: false });
  const again = async () => (await apm(cwd, ['fix', 'kit', '--yes', '--no-install', '--json'])).json;
  expect(await again()).toMatchObject({ status: 'needs-work', files: [{ content: MENDED }] });
  writeFiles(cwd, { 'shine.ts': 'export {};\n' });
  expect(await again()).toMatchObject({ status: 'fixed', files: [] });
  expect((await again()).status).toBe('up-to-date');
});

test("repairs a branch's source in every install root, under one journal, and installs nothing", async () => {
  const inBoth = (files) =>
    Object.fromEntries(
      ['one', 'two'].flatMap((root) =>
        Object.entries({ ...files, 'both.ts': BOTH }).map(([path, text]) => [`${root}/${path}`, text]),
      ),
    );
  const moved = Object.fromEntries(plan.files.map(({ path, content }) => [path, content]));
  const cwd = branchOf(inBoth(before), { ...inBoth({ ...before, ...moved }), 'two/shine.ts': SHINE });
  const head = ownFiles(cwd);
  const dry = await apm(cwd, ['fix', '--base', 'main', '--dry-run', '--json']);
  expect(fixSummary.parse(dry.json).remaining.map(({ file }) => file)).toContain('two/shine.ts');
  expect([dry.status, dry.json.status, ownFiles(cwd)]).toEqual([1, 'previewed', head]);

  writeFiles(cwd, { 'two/shine.ts': 'export {};\n' });
  const real = await apm(cwd, ['fix', '--base', 'main', '--yes', '--json']);
  expect(real).toMatchObject({
    status: 0,
    json: { status: 'fixed', files: dry.json.files, apply: { installCommand: null } },
  });
  expect([read(cwd, 'one/both.ts'), read(cwd, 'two/both.ts')]).toEqual([MENDED, MENDED]);
  await undo({ cwd });
  expect([read(cwd, 'one/both.ts'), read(cwd, 'two/both.ts')]).toEqual([BOTH, BOTH]);
  expect(await apm(cwd, ['fix', '--base', 'HEAD', '--json'])).toMatchObject({
    status: 0,
    json: { status: 'up-to-date' },
  });
});

test('source that breaks while it is being verified is not called fixed', async () => {
  const cwd = makeProject({ ...before, 'both.ts': BOTH });
  const preview = await previewFix(plan, { cwd, install: false });
  let isSaved = false;
  const onProgress = ({ stage }) => {
    if (stage === 'verify' && !isSaved) writeFiles(cwd, { 'late.js': SHINE });
    isSaved ||= stage === 'verify';
  };
  const options = { cwd, install: false, onProgress };
  expect(await fix(preview, options)).toMatchObject({
    status: 'needs-work',
    remaining: expect.arrayContaining([expect.objectContaining({ file: 'late.js', line: 1 })]),
  });
});

test('a workbench takes and leaves edits, and follows the source until nothing is broken', async () => {
  const cwd = makeProject({ ...before, 'both.ts': BOTH, 'shine.ts': SHINE });
  const checked = await checkPlan(plan, { cwd });
  const broken = ({ review }) =>
    [
      ...new Set(
        review.findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites.map(({ file }) => file) : [])),
      ),
    ].sort();
  const bench = await Workbench.open(checked, { cwd });
  try {
    const { edits } = await bench.offers();
    const ofKit = edits.find(({ targets }) => targets.includes('kit'));
    expect(ofKit.diffs).toEqual([
      { path: 'both.ts', diff: expect.stringContaining("+import { measure } from 'kit';") },
    ]);
    const all = await bench.withEdits(
      checked,
      edits.map(({ id }) => id),
    );
    expect(all.repairs.files).toEqual([{ path: 'both.ts', before: BOTH, after: MENDED }]);
    expect(await bench.withEdits(all, [])).toEqual(checked);
    const kitAlone = await withEditsFrom(await planFix('kit', { cwd }), all, { cwd });
    expect(kitAlone.repairs.files[0].after).toBe(BOTH.replaceAll('size', 'measure'));

    // The old version refuses this repair too, which must not excuse it.
    const manifest = before['package.json'].replace('{', '{\n  "scripts": {},');
    writeFiles(cwd, {
      'both.ts': `// mine\n${BOTH}`,
      'shine.ts': SHINE.replaceAll('shine', 'glow'),
      'package.json': manifest,
    });
    const carried = await bench.recheck(all);
    expect(carried).toMatchObject({ dropped: [], plan: { repairs: { files: [{ after: `// mine\n${MENDED}` }] } } });
    expect(broken(carried.plan)).toEqual(['both.ts', 'shine.ts']);
    expect(carried.plan.files.find(({ role }) => role === 'manifest').content).toContain('"scripts"');

    writeFiles(cwd, { 'both.ts': MENDED, 'shine.ts': 'export {};\n' });
    const done = await bench.recheck(carried.plan);
    expect([broken(done.plan), done.dropped.length, done.plan.repairs.files]).toEqual([[], 2, []]);
  } finally {
    await bench.close();
  }
});

test("an agent's wrong repair is not called fixed, and its right one is", async () => {
  const cwd = makeProject({ ...before, 'both.ts': BOTH });
  const [kept, request] = [new KeptWorkbench({ cwd }), { selections: ['kit', 'rope'] }];
  try {
    expect(await kept.recheck(request)).toMatchObject({ result: 'needs-work', files: [] });
    writeFiles(cwd, { 'both.ts': MENDED.replace("measure('a')", 'measure(1)') });
    expect(await kept.recheck(request)).toMatchObject({
      result: 'needs-work',
      remaining: [{ file: 'both.ts', line: 4 }],
    });
    writeFiles(cwd, { 'both.ts': MENDED, 'other.ts': "export const count: number = 'one';\n" });
    expect((await kept.recheck(request)).remaining).toMatchObject([{ file: 'other.ts', kind: 'compiler-error' }]);
    writeFiles(cwd, { 'other.ts': 'export {};\n' });
    writeFiles(cwd, { 'both.ts': MENDED });
    expect(await kept.recheck(request)).toMatchObject({ result: 'fixed', remaining: [] });
  } finally {
    await kept.close();
  }
});

test('a split-off package joins the plan, beside a move in a catalog', async () => {
  const cwd = makeProject({ ...before, 'map.ts': "import { words } from 'atlas';\n\nconsole.log(words('a b'));\n" });
  const { summary, plan: joined } = await dryRunFix(await planFix('atlas', { cwd }), { cwd });
  expect(summary).toMatchObject({ result: 'fixed', added: [{ name: 'atlas-words', section: 'dependencies' }] });
  expect(await apply(joined, { cwd })).toMatchObject({ status: 'applied', install: { status: 'done' } });
  expect(read(cwd, 'map.ts')).toContain("from 'atlas-words'");
  expect(JSON.parse(read(cwd, 'node_modules/atlas-words/package.json')).version).toBe('2.0.0');
  expect((await verify(joined, { cwd })).status).toBe('verified');
});

test('a package that a target no longer brings joins the plan, and can be left out again', async () => {
  const files = {
    'package.json': { name: 'shop', type: 'module', devDependencies: { panel: '^1.0.0' } },
    'tsconfig.json': before['tsconfig.json'],
    '.npmrc': `registry=${registry.url}\nlegacy-peer-deps=true\n`,
    'a.ts': "import { tint } from 'panel';\n\nconsole.log(tint('a'));\n",
  };
  const cwd = await npmProject(registry, files, { legacyPeerDeps: true });
  const { summary, plan: joined } = await dryRunFix(await planFix('panel', { cwd }), { cwd, withCheck: true });
  expect(summary).toMatchObject({ result: 'fixed', files: [], remaining: [] });
  expect(summary.added).toEqual([{ name: 'glass', range: '^1.0.0', file: 'package.json', section: 'devDependencies' }]);
  expect([joined.review.findings.length > 1, unansweredFindings(joined)]).toEqual([true, []]);

  const bench = await Workbench.open(joined, { cwd });
  const kept = (await bench.recheck(joined)).plan;
  const left = (await bench.recheck(await bench.withEdits(joined, []))).plan;
  await bench.close();
  expect(kept.repairs).toEqual(joined.repairs);
  expect([left.repairs.packages, left.review.verdicts[0].verdict]).toEqual([[], 'breaks']);

  await apply(joined, { cwd });
  expect(JSON.parse(read(cwd, 'node_modules/glass/package.json')).version).toBe('1.0.0');
  expect((await verify(joined, { cwd })).status).toBe('verified');
});

test('what an added package breaks is in the review, and a re-check counts that package as added', async () => {
  const files = {
    'package.json': { name: 'shop', type: 'module', dependencies: { pane: '^1.0.0' } },
    '.npmrc': `registry=${registry.url}\nlegacy-peer-deps=true\n`,
    'a.js': "import { tint } from 'pane';\n\nconsole.log(tint('a'));\n",
  };
  const cwd = await npmProject(registry, files, { legacyPeerDeps: true });
  const { summary, plan: joined } = await dryRunFix(await planFix('pane', { cwd }), { cwd, withCheck: true });
  expect(summary).toMatchObject({ result: 'needs-work', added: [{ name: 'glass', range: '~2.0.0' }] });
  expect(fixSummaryText(summary, {})).toContain('Evidence: pane@2.0.0 takes glass ~2.0.0 as a peer.');
  expect(unansweredFindings(joined)).toMatchObject([{ level: 'breaking', symbol: 'tint' }]);

  writeFiles(cwd, { 'a.js': "import 'pane';\n" });
  const kept = new KeptWorkbench({ cwd });
  const judged = await kept.recheck({ selections: ['pane'] }).finally(() => kept.close());
  expect(judged).toMatchObject({ result: 'fixed', added: [{ name: 'glass' }] });
});

test.each([[['kit', '--plan', 'plan.json']], [['kit', '--base', 'main']], [['kit', '--dry-run', '--take', 'none']]])(
  'calls %j a wrong call',
  async (args) => {
    const cwd = makeProject(before);
    expect((await apm(cwd, ['fix', ...args])).status).toBe(2);
    expect(ownFiles(cwd)).toEqual(before);
  },
);

test('a fix that leaves leads is not ticked, and shows each overload that differs', () => {
  const summary = { status: 'previewed', result: 'fixed', targets: [], files: [], removedFiles: [] };
  const lists = {
    added: [],
    blockers: [],
    edits: [],
    diffs: [],
    offers: [],
    suggestions: [],
    migrations: [],
    warnings: [],
  };
  const lead = {
    id: 'a',
    level: 'possible',
    summary: 'a lead',
    proof: '',
    file: 'a.js',
    line: 1,
    code: 'a()',
    sites: [],
  };
  const glyphWith = (remaining) =>
    fixSummaryText({ ...summary, ...lists, remaining, toJudge: remaining }, {}).charAt(0);
  expect([glyphWith([]), glyphWith([lead])]).toEqual(['✓', '~']);

  const overloaded = { ...lead, before: 'a(): A\na(b: B): A', after: 'a(): A\na(c: C): A\na(d: {\n  e: E\n}): A' };
  expect(fixSummaryText({ ...summary, ...lists, remaining: [overloaded], toJudge: [] }, {})).toMatch(
    /Was: a\(b: B\): A\n +Now: a\(c: C\): A\n +Now: a\(d: \{ +e: E \}\): A\n/,
  );

  const alike = [1, 2, 3, 4, 5].map((line) => ({ ...lead, finding: `of line ${line}`, line }));
  const text = fixSummaryText({ ...summary, ...lists, remaining: alike, toJudge: [] }, {});
  expect(text).toMatch(/To look at\n +a lead\n(?: +a\.js:\d +a\(\)\n){3} +and 2 more\n\n/);
});
