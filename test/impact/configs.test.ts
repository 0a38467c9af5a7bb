import { describe, expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const LOOKS = "exports.places = ['.kitrc', 'kit.config', 'package.json', 'kit'];";
const tool = (files = {}, more = {}) => ({ bin: { kit: 'index.js' }, files: { 'index.js': LOOKS, ...files }, ...more });
const plugin = (files, more = {}) => ({ files: { 'index.js': 'module.exports = {};', ...files }, ...more });

async function outcome(before, after, files, others = {}) {
  const report = await (await upgradeOf(before, after, files, others)).run();
  return [report.verdicts[0].verdict, ...found(report)];
}

describe('keys and values', () => {
  const withSchema = (properties, code = "require('./schema.json');") =>
    tool({
      'index.js': LOOKS + code,
      'schema.json': JSON.stringify({
        type: 'object',
        additionalProperties: false,
        properties: { port: { type: 'integer' }, out: { $ref: '#/definitions/Out' } },
        definitions: {
          Out: { anyOf: [{ type: 'string' }, { type: 'object', additionalProperties: false, properties }] },
        },
      }),
    });
  const OLD = { base: { type: 'string' }, mode: { enum: ['fast', 'slow'] } };
  const NEW = { mode: { enum: ['slow'] } };

  test.each([
    ['.kitrc.json', lines('{ "port": 1, "out": {', '"base": "a",', '"mode": "fast" } }')],
    ['.kitrc', '\uFEFF{ "port": 1, "out": { // where\r\n\t"base": "a",\r\n\t"mode": "fast" } }'],
    ['.kitrc.yml', 'out:\r\n  base: a\r\n  mode: fast\r\nport: 1'],
    ['.kitrc.toml', lines('[out]', 'base = "a"', 'mode = "fast"')],
    ['.kitrc.json5', lines('{ out: {', "base: 'a',", "mode: 'fast' } }")],
    [
      'kit.config.js',
      lines(
        'const out = {',
        'base: __dirname };',
        "if (process.env.CI) out.mode = 'fast';",
        'module.exports = () => ({ out });',
      ),
    ],
    [
      'kit.config.ts',
      lines('export default define({ out: {', "...{ base: 'a' },", "mode: ci ? 'fast' : 'slow' } } as Config);"),
    ],
  ])('a schema refuses a key and a value of %s', async (file, text) => {
    expect(await outcome(withSchema(OLD), withSchema(NEW), { [file]: text })).toEqual([
      'breaks',
      `breaking out.base ${file}:2`,
      `breaking out.mode ${file}:3`,
    ]);
  });

  test.each([
    ['a table that names no key', 'Record<string, unknown>', ['review']],
    [
      'a table that names others',
      '{ mode?: string; [key: string]: unknown }',
      ['review', 'possible out.base .kitrc.json:1'],
    ],
  ])('a named key, and one of your own, come into %s', async (_what, table, expected) => {
    const typed = (type) => tool({ 'index.d.ts': `export interface Config { out?: ${type} }` });
    const before = typed('{ base?: string; [key: string]: string | undefined }');
    expect(await outcome(before, typed(table), { '.kitrc.json': '{ "out": { "base": "a",\n"mine": "b" } }' })).toEqual(
      expected,
    );
  });

  test.each([
    ['what both take', { '.kitrc.json': { port: 1, out: { mode: 'slow' } } }, ['clear']],
    ['a field of the manifest', { 'package.json': { kit: { out: { mode: 'slow' } } } }, ['clear']],
    ['what is refused today too', { '.kitrc.json': { port: 1, out: { other: 1 } } }, ['review']],
    [
      'a value that may be the lost one',
      { 'kit.config.js': 'module.exports = { out: { mode: pick() } };' },
      ['unknown'],
    ],
    ['keys from elsewhere', { 'kit.config.js': "module.exports = { port: 1, ...require('./a') };" }, ['unknown']],
    [
      'an object that is not exported',
      { 'kit.config.js': 'const a = { out: { base: "a" } };\nmodule.exports = { port: 1 };' },
      ['clear'],
    ],
    ['a file that does not parse', { '.kitrc.json': '{ "port": ' }, ['unknown']],
  ])('%s', async (_, files, expected) => {
    expect(await outcome(withSchema(OLD), withSchema(NEW), files)).toEqual(expected);
  });

  test.each([
    ['into a list', '#/definitions/Out/anyOf/0', 'clear'],
    ['to another file', 'other.json', 'review'],
  ])('a reference %s refuses nothing', async (_, $ref, verdict) => {
    expect(
      await outcome(withSchema(OLD), withSchema({ base: { $ref } }), { '.kitrc.json': { out: { base: 'a' } } }),
    ).toEqual([verdict]);
  });

  test('a new condition on a value is not taken to be met', async () => {
    const after = withSchema({ base: { type: 'string', minLength: 5 } });
    expect(await outcome(withSchema(OLD), after, { '.kitrc.json': { out: { base: 'a' } } })).toEqual(['unknown']);
  });

  test('a key that the schema no longer names, and does not forbid, is a lead', async () => {
    const loose = (properties) => tool({ 'schema.json': JSON.stringify({ properties: { port: {}, ...properties } }) });
    expect(await outcome(loose(OLD), loose(NEW), { '.kitrc.yml': 'port: 1\nbase: a' })).toEqual([
      'review',
      'possible base .kitrc.yml:2',
    ]);
  });

  test('a schema that no code loads gives a lead', async () => {
    const files = { '.kitrc.yml': 'out:\n  base: a' };
    expect(await outcome(withSchema(OLD, ''), withSchema(NEW, ''), files)).toEqual([
      'review',
      'possible out.base .kitrc.yml:2',
    ]);
  });

  test('types accept a key in its place, and give a lead for one that has moved', async () => {
    const typed = (members) => tool({ 'index.d.ts': `export interface Config { ${members} }` });
    const [before, after] = [
      typed('tabs?: boolean; beta?: { turbo?: 1 | 2 }'),
      typed('tabs?: boolean; turbo?: 1; beta?: { other?: 1 }'),
    ];
    expect(await outcome(before, after, { '.kitrc.yml': 'tabs: true' })).toEqual(['clear']);
    expect(await outcome(before, after, { '.kitrc.yml': 'beta:\n  turbo: 1' })).toEqual([
      'review',
      'possible beta.turbo .kitrc.yml:2',
    ]);
  });

  test('without either, a key whose word is gone is a lead, and the same code accepts all', async () => {
    const reading = (key) => tool({ 'read.js': `module.exports = (config) => config.${key};` });
    const files = { '.kitrc.yml': 'growl: true' };
    expect(await outcome(reading('growl'), reading('notify'), files)).toEqual([
      'review',
      'possible growl .kitrc.yml:1',
    ]);
    expect(await outcome(reading('growl'), reading('growl === true'), files)).toEqual(['review']);
    expect(await outcome(reading('growl'), reading('growl'), files)).toEqual(['clear']);
  });

  test("a loader's options are held against the loader", async () => {
    const config = lines(
      "module.exports = { module: { rules: [{ loader: 'kit',",
      "options: { out: { base: 'a' } } }] } };",
    );
    expect(await outcome(withSchema(OLD), withSchema(NEW), { 'webpack.config.js': config })).toEqual([
      'breaks',
      'breaking out.base webpack.config.js:2',
    ]);
  });
});

describe('rules', () => {
  const rule = (...modes) => `module.exports = { meta: { schema: [{ enum: ${JSON.stringify(modes)} }] } };`;
  const before = tool({ 'rules/no-tabs.js': rule(), 'rules/quote-style.js': rule('single', 'any') });
  const after = tool({ 'rules/quote-style.js': rule('single') });

  test.each([
    ['no-tabs: error', ['breaks', 'breaking rules.no-tabs .kitrc.yml:2']],
    ['no-tabs: off', ['clear']],
    ['quote-style: [error, single]', ['clear']],
    ['quote-style: [error, any]', ['breaks', 'breaking rules.quote-style .kitrc.yml:2']],
    ['never-heard: error', ['unknown']],
  ])('%s', async (line, expected) => {
    expect(await outcome(before, after, { '.kitrc.yml': `rules:\n  ${line}` })).toEqual(expected);
  });

  test('a rule that keeps its entry in a table is only a lead', async () => {
    const kept = tool({ ...after.files, 'rules/index.js': "module.exports = { 'no-tabs': retired() };" });
    expect(await outcome(before, kept, { '.kitrc.yml': 'rules:\n  no-tabs: 2' })).toEqual([
      'review',
      'possible rules.no-tabs .kitrc.yml:2',
    ]);
  });
});

describe('loads', () => {
  const BROKEN = (name) => ['breaks', `breaking ${name} .hostrc.yml:1`];
  const before = plugin({ 'strict.js': 'module.exports = {};' });

  test.each([
    ['a subpath that stays', 'kit/strict', plugin({ 'strict.js': 'exports.a = 1;' }), ['clear']],
    [
      'a getter that throws',
      'kit',
      plugin({ 'index.js': "module.exports = { get default() { throw new Error('No'); } };" }),
      ['clear'],
    ],
    ['a subpath that is gone', 'kit/strict', plugin({}), BROKEN('kit/strict')],
    ['a subpath that is closed', 'kit/strict', { ...before, exports: './index.js' }, BROKEN('kit/strict')],
    ['a path that is gone', './node_modules/kit/strict.js', plugin({}), BROKEN('./node_modules/kit/strict.js')],
    ['a file that only throws', 'kit', plugin({ 'index.js': "throw new Error('Merged');" }), BROKEN('kit')],
    [
      'a function that only throws',
      'kit',
      plugin({ 'index.js': "module.exports = () => { throw new Error('Moved'); };" }),
      BROKEN('kit'),
    ],
  ])('%s', async (_, specifier, after, expected) => {
    expect(await outcome(before, after, { '.hostrc.yml': `plugins: [${specifier}]` })).toEqual(expected);
  });

  test.each([
    ['require(name)', '>=18', BROKEN('kit')],
    ['require(name)', '>=22.12', ['unknown']],
    ['import(name)', '>=18', ['unknown']],
  ])('an ES module for a host that calls %s on Node %s', async (call, node, expected) => {
    const host = { '1.0.0': { bin: { host: 'index.js' }, files: { 'index.js': `exports.load = (name) => ${call};` } } };
    const manifest = { engines: { node }, dependencies: { kit: '1.0.0', host: '1.0.0' } };
    const after = plugin({ 'index.js': 'export default {};' }, { type: 'module' });
    expect(
      await outcome(before, after, { '.hostrc.yml': 'plugins: [kit]', 'package.json': manifest }, { host }),
    ).toEqual(expected);
  });

  test('what the host only bundles may be an ES module', async () => {
    const webpack = { '1.0.0': plugin({}) };
    const manifest = { engines: { node: '>=18' }, dependencies: { kit: '1.0.0', webpack: '1.0.0' } };
    const files = { 'webpack.config.js': "module.exports = { entry: ['kit'] };", 'package.json': manifest };
    expect(await outcome(before, plugin({ 'index.js': 'export {};' }, { type: 'module' }), files, { webpack })).toEqual(
      ['unknown'],
    );
  });

  test("a plugin's named config and its rules", async () => {
    const release = (config, rule) =>
      plugin({ 'index.js': `exports.configs = { base: {}, ${config}: {} };`, [`rules/${rule}.js`]: '' });
    const others = { 'eslint-plugin-x': { '1.0.0': release('old', 'a-b'), '2.0.0': release('fresh', 'c-d') } };
    const files = {
      '.eslintrc.yml': lines('extends:', '- plugin:x/base', '- plugin:x/old', 'rules:', '  x/a-b: 2', '  y/a-b: 2'),
      'package.json': { dependencies: { 'eslint-plugin-x': '1.0.0' } },
    };
    const { run } = await upgradeOf(before, before, files, others);
    expect(found(await run({ selections: ['eslint-plugin-x@2.0.0'] }))).toEqual([
      'breaking old .eslintrc.yml:3',
      'breaking rules.x/a-b .eslintrc.yml:5',
    ]);
  });

  test('a word that only happens to be a lost dependency gives a lead', async () => {
    const others = { progress: { '1.0.0': plugin({}) } };
    const bundling = tool({}, { dependencies: { progress: '1.0.0' } });
    expect(await outcome(bundling, tool(), { '.kitrc.yml': 'reporter: progress' }, others)).toContain(
      'possible progress .kitrc.yml:1',
    );
  });

  test('a message is quoted without the call that colours its name', async () => {
    const warning = tool({ 'help.js': 'log(`Option ${bold(\'"legacyMode"\')} was removed in this release.`);' });
    const { run } = await upgradeOf(tool({ 'help.js': 'config.legacyMode;' }), warning, {
      '.kitrc.yml': 'legacyMode: 1',
    });
    expect((await run()).findings.map(({ proof }) => proof).join()).toContain(
      '"legacyMode was removed in this release"',
    );
  });

  test('a name that the host no longer brings', async () => {
    const others = { 'kit-environment-dom': { '1.0.0': plugin({}) } };
    const bundling = tool({}, { dependencies: { 'kit-environment-dom': '1.0.0' } });
    expect(await outcome(bundling, tool(), { '.kitrc.yml': 'environment: dom' }, others)).toEqual([
      'breaks',
      'breaking kit-environment-dom .kitrc.yml:1',
    ]);
  });
});

describe('the file itself', () => {
  const RC = { '.kitrc.json': {} };
  const RUN = { 'package.json': { scripts: { lint: 'kit' } } };
  const looking = (code) => tool({ 'index.js': code });
  const demanding = looking(
    `${LOOKS} exports.fail = () => process.env.KIT_LEGACY || "Could not find a kit.config.js file.";`,
  );
  const UNNAMED =
    "exports.open = (has) => { if (!has('kit.config.js')) throw new Error('Could not find config file.'); };";
  const unread = async (after, files) =>
    (await outcome(tool({ 'help.js': "log('Reads kit.json');" }), after, files)).slice(1);

  test.each([
    ['its name is gone', looking("exports.places = ['kit.config'];"), RC, ['breaking .kitrc.json .kitrc.json:1']],
    ['only its help spoke of it', tool(), { 'kit.json': {} }, ['possible kit.json kit.json:1']],
    [
      'no manifest is read',
      looking("log('kit');"),
      { 'package.json': { kit: {} } },
      [expect.stringMatching(/^breaking package.json#kit /)],
    ],
    ['its name is built', looking('exports.place = (name) => `.${name}rc`;'), RC, []],
    ['a script hands it over', looking(''), { ...RC, 'package.json': { scripts: { a: 'kit -c .kitrc.json' } } }, []],
    [
      'a message retires it',
      looking(`${LOOKS} warn('The .kitrc file is no longer read');`),
      RC,
      ['possible .kitrc.json .kitrc.json:1'],
    ],
    ['another is demanded', demanding, { ...RC, ...RUN }, ['breaking .kitrc.json .kitrc.json:1']],
    ['another is demanded, and no script runs it', demanding, RC, ['possible .kitrc.json .kitrc.json:1']],
    [
      'another is demanded without its name, by a file that it had before',
      tool({ 'index.js': LOOKS, 'help.js': UNNAMED }),
      { ...RC, ...RUN },
      ['breaking .kitrc.json .kitrc.json:1'],
    ],
    [
      'a new file demands another without its name',
      tool({ 'index.js': LOOKS, 'next.js': UNNAMED }),
      { ...RC, ...RUN },
      [],
    ],
    ['the other is there', demanding, { ...RC, ...RUN, 'kit.config.js': 'module.exports = {};' }, []],
    ['the old way is switched on', demanding, { ...RC, 'package.json': { scripts: { a: 'KIT_LEGACY=1 kit' } } }, []],
  ])('%s', async (_, after, files, expected) => {
    expect(await unread(after, files)).toEqual(expected);
  });
});
