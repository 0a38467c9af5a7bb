import { expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

const untyped = (...code) => ({ files: { 'index.js': lines(...code) } });

test('a throw is proved where it rests on literals, whatever else the call is given or was given before', async () => {
  const common = ['exports.part = () => ({ size: 1 });', 'const seen = new Set();'];
  const { run } = await upgradeOf(
    untyped(...common, 'exports.route = exports.when = exports.once = exports.fit = (a, b) => {};'),
    untyped(
      ...common,
      "exports.route = (path, handler) => { if (path === '*') throw new TypeError('Name the wildcard'); };",
      "exports.when = (options, b) => { if (options.loose) throw new TypeError('No loose'); };",
      "exports.once = (name, b) => { if (seen.has(name)) throw new Error('Twice'); seen.add(name); };",
      "exports.fit = (part, b) => { if (part.size === 1) throw new Error('Too small'); };",
    ),
    {
      'app.js': lines(
        "const kit = require('kit');",
        "for (const path of ['/', '*']) kit.route(path);",
        'const add = (path) => kit.route(path);',
        "add('/'); add('*');",
        "kit.route('*', kit.part());",
        "let later; kit.route('*', later);",
        'kit.when({ is: kit.part(), loose: true });',
        "for (const path of ['/', '*']) if (path !== '*') kit.route(path);",
        "exports.start = () => kit.once('a');",
        'kit.fit(kit.part());',
      ),
    },
  );
  const report = await run();
  expect(found(report).filter((one) => one.startsWith('breaking'))).toEqual([
    'breaking route app.js:2 app.js:3 app.js:5 app.js:6',
    'breaking when app.js:7',
  ]);
  expect(found(report)).toContain('possible fit app.js:10');
});

test.each(['errors.length > 0', 'errors.length', 'errors.length !== 0', '1 <= errors.length'])(
  'a refusal is proved where errors are gathered, some under unknown conditions, and thrown if %s',
  async (condition) => {
    const opening = (...known) =>
      untyped(
        'exports.open = (options) => {',
        '  const errors = [];',
        `  for (const key of Object.keys(options)) if (!${JSON.stringify(known)}.includes(key)) errors.push(key);`,
        "  if (!process.cwd()) errors.push('No folder');",
        "  if (process.env.A) errors.push('A is set');",
        "  if (process.env.B) errors.push('B is set', 'Unset it');",
        `  if (${condition}) throw new Error(errors.join());`,
        "}; // It once took 'loose'.",
      );
    const { run } = await upgradeOf(opening('size', 'loose'), opening('size'), {
      'app.js': lines("const kit = require('kit');", 'kit.open({ size: 1 });', 'kit.open({ loose: true });'),
    });
    expect(found(await run())).toEqual(['breaking open app.js:3']);
  },
);

test('a text is refused by its known start, unless the pattern needs more of it', async () => {
  const refusing = (name, pattern) =>
    `exports.${name} = (path) => { if (${pattern}.test(path)) throw new RangeError('No such path'); };`;
  const { run } = await upgradeOf(
    untyped('exports.start = exports.whole = exports.ahead = (path) => {};'),
    untyped(refusing('start', '/^\\.+\\//'), refusing('whole', '/^\\.\\/$/'), refusing('ahead', '/^\\.\\/(?!a)/')),
    {
      'app.js': lines(
        "const kit = require('kit');",
        'exports.a = (name) => kit.start(`./${name}`);',
        'exports.b = (name) => kit.start(`src/${name}`);',
        'exports.c = (name) => kit.whole(`./${name}`);',
        'exports.d = (name) => kit.ahead(`./${name}`);',
      ),
    },
  );
  expect(found(await run())).toEqual(['breaking start app.js:2']);
});

test('a key that is refused unless its value is missing is a lead, and a value that is checked is none', async () => {
  const taking = (...known) =>
    untyped(
      'exports.span = (options) => {',
      '  for (const [key, value] of Object.entries(options)) {',
      '    if (value === undefined) continue;',
      `    if (!${JSON.stringify(known)}.includes(key)) throw new Error('Invalid unit ' + key);`,
      `    if (${known.length} === 2 && typeof value !== (key === 'hours' ? 'number' : 'function')) throw new Error('Bad ' + key);`,
      '  }',
      "}; // It once took 'locale'.",
    );
  const { run } = await upgradeOf(taking('hours', 'onEnd', 'locale'), taking('hours', 'onEnd'), {
    'app.js': lines(
      "const kit = require('kit');",
      'exports.a = (locale) => kit.span({ locale });',
      'exports.b = (hours) => kit.span({ hours });',
      'exports.c = (onEnd) => kit.span({ onEnd });',
      'exports.d = (rest, locale) => kit.span({ ...rest, locale });',
    ),
  });
  expect(found(await run())).toEqual(['possible locale app.js:2 app.js:5']);
});

test('instanceof breaks on a module that is no class any more', async () => {
  const { run } = await upgradeOf(
    untyped('module.exports = class Fault { static Kind = class {} };'),
    untyped('exports.Fault = class {}; exports.Kind = class {};'),
    {
      'app.js': lines(
        "const Fault = require('kit');",
        'exports.a = (error) => error instanceof Fault;',
        'exports.b = (error) => error instanceof Fault.Kind;',
      ),
    },
  );
  expect(found(await run())).toEqual(['breaking Fault app.js:2']);
});

test("where today's code can't be followed, a new refusal of literals is proved unless it is expected or old", async () => {
  const { run } = await upgradeOf(
    untyped("module.exports = load(() => { throw new Error('Unknown unit given'); });"),
    untyped(
      "exports.hash = (kind) => { if (kind === 'md4') throw new Error('That hash is gone'); };",
      "exports.unit = (kind) => { if (kind === 'ell') throw new Error('Unknown unit given'); };",
    ),
    {
      'app.js': lines(
        "const kit = require('kit');",
        "kit.hash('md4');",
        "try { kit.hash('md4'); } catch {}",
        "kit.unit('ell');",
      ),
    },
  );
  expect(found(await run())).toEqual(['breaking hash app.js:2', 'possible hash app.js:3', 'possible unit app.js:4']);
});

test("a throw for want of the package's host is no lead, and one for its arguments still counts", async () => {
  const { run } = await upgradeOf(
    untyped('exports.it = exports.clock = exports.hook = exports.retry = (a) => {};'),
    untyped(
      'let runner; const state = { suite: null };',
      "function assert(value) { if (!value) throw new Error('No runner'); }",
      'exports.start = (one) => { runner = state.suite = one; };',
      'exports.it = (name) => { assert(runner); };',
      "exports.clock = (a) => { const worker = globalThis.__worker__; if (!worker) throw new Error('No worker'); };",
      "exports.hook = (a) => { if (state.suite === null) throw new Error('No suite'); };",
      "exports.retry = (count) => { if (!runner && count === 0) throw new RangeError('At least once'); };",
    ),
    {
      'a.test.js': lines(
        "const kit = require('kit');",
        "kit.it('a');",
        'kit.clock();',
        'kit.hook(() => {});',
        'kit.retry(0);',
      ),
      'app.js': lines("require('kit').it('a');"),
    },
  );
  // Nothing says that a host runs app.js, so it may have to call `start` now.
  expect(found(await run())).toEqual(['breaking retry a.test.js:5', 'possible it app.js:1']);
});

test("what a package's tagged template gives is still that package's", async () => {
  const styling = (methods) => untyped(`exports.css = () => ({ ${methods.map((name) => `${name}() {}`)} });`);
  const verdictWith = async (method) => {
    const app = lines("const { css } = require('kit');", 'const styled = css`a`;', `styled.${method}();`);
    const { run } = await upgradeOf(styling(['asOther', 'keep']), styling(['keep']), { 'app.js': app });
    return (await run()).verdicts[0].verdict;
  };
  expect([await verdictWith('asOther'), await verdictWith('keep')]).toEqual(['review', 'clear']);
});

test('a throw past a guess is a lead where it is new and quotes what the project wrote', async () => {
  const parsing = (...checks) =>
    untyped(
      'const up = (path) => (process.env.TOP ? path : up(path + "/.."));',
      `exports.parse = (options) => { up('.'); ${checks.join(' ')} };`,
    );
  const old = `if (options.mode === 'odd') throw new Error("No mode 'odd'");`;
  const { run } = await upgradeOf(
    parsing(old, "if (options.flags.out.alias || options.rule || options.root) return 'tight';"),
    parsing(
      old,
      "if (options.flags.out.alias) throw new Error('The option `alias` is now `short`');",
      `if (options.rule === 'tight') throw new Error("Unknown rule 'tight'");`,
      "if (options.root) throw new Error('The root was not loaded');",
    ),
    {
      'app.js': lines(
        "const kit = require('kit');",
        "kit.parse({ flags: { out: { alias: 'o' } } });",
        "kit.parse({ flags: { out: {} }, rule: 'tight' });",
        "kit.parse({ flags: { out: {} }, root: 'a' });",
        "kit.parse({ mode: 'odd' });",
        "try { kit.parse({ flags: { out: { alias: 'o' } } }); } catch {}",
      ),
    },
  );
  expect(found(await run())).toEqual(['possible parse app.js:2', 'possible parse app.js:3']);
});
