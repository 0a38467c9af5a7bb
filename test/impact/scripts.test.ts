import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { found, lines, upgradeOf } from './checking.ts';

/** Each of `files` that lies in `bin/` is a command of that name. */
function tool(files, more = {}) {
  const bins = Object.keys(files).filter((file) => file.startsWith('bin/'));
  return { files, bin: Object.fromEntries(bins.map((file) => [file.slice(4, -3), file])), ...more };
}

/** What each command line of `expected` comes to, as a script of its own, beside what it should. */
async function outcomes(before, after, expected, { others = {} } = {}) {
  const commands = Object.keys(expected);
  const scripts = Object.fromEntries(commands.map((command, index) => [`s${index}`, command]));
  const { run, cwd } = await upgradeOf(before, after, { 'package.json': { scripts } }, others);
  const { findings, coverage } = await run();
  const first =
    readFileSync(`${cwd}/package.json`, 'utf8')
      .split('\n')
      .findIndex((line) => line.includes('"s0"')) + 1;
  const got = Object.fromEntries(
    commands.map((command, index) => {
      const isHere = ({ file, line }) => file === 'package.json' && line === first + index;
      const said = [
        ...findings.filter(({ sites }) => sites.some(isHere)).map(({ level, symbol }) => `${level} ${symbol}`),
        ...coverage.unchecked.filter(isHere).map(({ reason }) => reason),
      ];
      return [command, said.join(', ') || 'fine'];
    }),
  );
  return { got, expected };
}

const PARSER = {
  parser: {
    '1.0.0': { files: { 'index.js': "module.exports = (argv) => { throw Error('unknown option ' + argv[2]); };" } },
  },
};
const WITH_PARSER = { dependencies: { parser: '1.0.0' } };
const KEPT = ['quiet', 'log-level', 'color'];
const camel = (name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

describe('a flag that leaves its table', () => {
  const STRICT = "const cli = require('parser');";
  const each =
    (form, joint = '') =>
    (names) =>
      names.map(form).join(joint);
  test.each([
    ['a chain of calls', (names) => `${STRICT} cli${each((name) => `.option('--${name} <x>', 'Text')`)(names)};`],
    [
      'keys in camel case',
      (names) => `${STRICT} cli({ ${each((name) => `${camel(name)}: { type: 'boolean' },`)(names)} });`,
    ],
    [
      'a list of entries',
      (names) => `${STRICT} cli([${each((name) => `{ option: '${name}', type: 'String' },`)(names)}]);`,
    ],
    ['dashed keys', (names) => `${STRICT} cli({ ${each((name) => `'--${name}': String,`)(names)} });`],
    [
      "Node's parser",
      (names) =>
        `require('node:util').parseArgs({ options: { ${each((name) => `'${name}': { type: 'string' },`)(names)} } });`,
    ],
    [
      'a switch',
      (names) =>
        `for (const arg of process.argv) switch (arg) { ${each((name) => `case '--${name}': break;`)(names)} default: throw Error('Unknown option'); }`,
    ],
  ])('%s', async (_, write) => {
    const hint = "\nconst hints = ['Say --quiet, since --silent is gone.'];";
    const { got, expected } = await outcomes(
      tool({ 'bin/kit.js': write([...KEPT, 'silent']) }, WITH_PARSER),
      tool({ 'bin/kit.js': write([...KEPT, 'extra']) + hint }, WITH_PARSER),
      {
        'kit --quiet --log-level=2 --no-color ./src': 'fine',
        'kit --silent': 'breaking --silent',
        'kit ./src -- --silent': 'fine',
        'kit --never-known': 'unconfirmed',
        'kit --define:a=b': 'unconfirmed',
        'kit $FLAGS': 'unconfirmed',
      },
      { others: PARSER },
    );
    expect(got).toEqual(expected);
  });

  test('is not fine because a short file has it, if the long one has dropped it', async () => {
    const table = (names) => `${STRICT} cli${each((name) => `.option('--${name}', 'Text')`)(names)};`;
    const release = (names) =>
      tool(
        {
          'bin/kit.js': `${table(names)} require('../setup.js'); /* ${'long '.repeat(15_000)} */`,
          'setup.js': table(['silent', 'template', 'install', 'git']),
        },
        WITH_PARSER,
      );
    const { got, expected } = await outcomes(
      release([...KEPT, 'silent']),
      release(KEPT),
      { 'kit --quiet': 'fine', 'kit --silent': 'unconfirmed' },
      { others: PARSER },
    );
    expect(got).toEqual(expected);
  });

  test.each([
    ['nothing refuses unknown flags', ''],
    ['its parser is told to take them', "require('parser').allowUnknownOption();"],
    ['they are only warned of', "require('parser'); console.warn('Ignored unknown option');"],
  ])('is a lead where %s', async (_, start) => {
    const write = (names) =>
      tool({ 'bin/kit.js': `${start} parse(process.argv, { boolean: ${JSON.stringify(names)} });` }, WITH_PARSER);
    const { got, expected } = await outcomes(
      write([...KEPT, 'silent']),
      write(KEPT),
      { 'kit --silent': 'possible --silent' },
      { others: PARSER },
    );
    expect(got).toEqual(expected);
  });
});

test('flags belong to their subcommand, their letter and their choices', async () => {
  const write = (...chains) => tool({ 'bin/kit.js': lines("const cli = require('parser');", ...chains) }, WITH_PARSER);
  const shared = ".option('--mode <m>').option('--base <b>')";
  const { got, expected } = await outcomes(
    write(
      `cli.command('build')${shared}.option('--force').option('-p, --prod').option('--no-map');`,
      `cli.command('serve').alias('dev')${shared}.option('--force');`,
      "cli.command('eject'); cli.addOption(new Option('--target <t>').choices(['es5', 'es6']));",
    ),
    write(
      `cli.command('build')${shared}.option('-p, --port <p>').option('--map');`,
      `cli.command('serve').alias('dev')${shared}.option('--force');`,
      "cli.addOption(new Option('--target <t>').choices(['es6']));",
    ),
    {
      'kit dev --force': 'fine',
      'kit --target es6 build --mode serve': 'fine',
      'kit build --force': 'breaking --force',
      'kit build -p': 'unconfirmed',
      'kit build --no-map': 'unconfirmed',
      'kit eject': 'breaking eject',
      'kit serve --target es5': 'breaking --target',
    },
    { others: PARSER },
  );
  expect(got).toEqual(expected);
});

test("a module that is a subcommand has its own flags, and not another's", async () => {
  const command = (name, flags) =>
    `exports.command = '${name} [path]'; exports.builder = (cli) => cli${flags.map((flag) => `.option('${flag}', {})`).join('')};`;
  const write = (flags) =>
    tool({
      'bin/kit.js': "require('yargs').commandDir('../commands').strict();",
      'commands/init.js': command('init', ['name', 'git']),
      'commands/make.js': command('make', flags),
    });
  const { got, expected } = await outcomes(write([...KEPT, 'name']), write(KEPT), {
    'kit init --name a': 'fine',
    'kit make --name a': 'possible --name',
  });
  expect(got).toEqual(expected);
});

test('a word that only leads to an error is gone, though it is still named', async () => {
  const { got, expected } = await outcomes(
    tool({
      'bin/kit.js':
        "const cmds = { install() {}, add() {} }; cmds[process.argv[2]](); cli.option('--old').option('--fix').option('--ext');",
      'formats/compact.js': '',
      'formats/json.js': '',
    }),
    tool({
      'bin/kit.js': lines(
        'const a = process.argv[2];',
        "if (['add', 'set'].includes(a)) { console.error('Not any more'); process.exit(1); }",
        "if (a === 'install') console.error('This is deprecated');",
        "cli.option('--fix').option('--format <f>');",
        "if (argv.old) throw Error('--old is no longer supported');",
        "if (isStdin) { if (argv.fix) throw Error('--fix was removed for stdin'); }",
        "if (isLegacy) extra = { option: 'ext', type: 'String' };",
      ),
      'formats/json.js': '',
    }),
    {
      'kit install --fix --format json': 'fine',
      'kit add .hooks/a': 'breaking add',
      'kit --old': 'breaking --old',
      'kit --ext .ts': 'possible --ext',
      'kit --format compact': 'possible --format',
    },
  );
  expect(got).toEqual(expected);
});

test('bins that go, move or only fail, and modules that are preloaded', async () => {
  const ok = 'console.log(1);';
  const both = { 'bin/kit.js': ok, 'hook.js': '', 'assets/a.css': '' };
  const { got, expected } = await outcomes(
    tool({
      ...both,
      'bin/gone.js': ok,
      'bin/stub.js': ok,
      'bin/moved.js': ok,
      'bin/careful.js': ok,
      'register.js': '',
      'esm.mjs': '',
      'dead.js': '',
      'old/a.css': '',
    }),
    tool(
      {
        ...both,
        'bin/stub.js': "require('../stub.js');",
        'stub.js': "console.error('Use another package'); process.exit(1);",
        'bin/careful.js': 'process.exitCode = 1; run().then(() => (process.exitCode = 0));',
        'esm.mjs': '',
        'dead.js': "throw Error('No more');",
      },
      { exports: { './hook': './hook.js', './dead': './dead.js' }, dependencies: { mover: '1.0.0' } },
    ),
    {
      'kit && careful && npx kit': 'fine',
      'cross-env A=1 npx gone': 'breaking gone',
      stub: 'breaking stub',
      moved: 'unconfirmed',
      'node node_modules/kit/bin/gone.js': 'breaking kit/bin/gone.js',
      'node -r kit/hook a.js && cp node_modules/kit/assets/a.css out': 'fine',
      'node -r kit/register a.js': 'breaking kit/register',
      "NODE_OPTIONS='--loader kit/esm.mjs' node a.js": 'breaking kit/esm.mjs',
      'node --require=kit/dead a.js': 'breaking kit/dead',
      'cp node_modules/kit/old/*.css out': 'breaking kit/old/*.css',
      'cp node_modules/kit/made-later.css out': 'unconfirmed',
    },
    { others: { mover: { '1.0.0': tool({ 'bin/moved.js': ok }) } } },
  );
  expect(got).toEqual(expected);
});

describe('a tool whose table is in a package of its own', () => {
  const table = (names) => ({
    files: { 'index.js': `require('parser')({ ${names.map((name) => `${camel(name)}: { type: 'boolean' }`)} });` },
    ...WITH_PARSER,
  });
  const others = { ...PARSER, engine: { '1.0.0': table([...KEPT, 'silent']), '2.0.0': table(KEPT) } };
  const starter = (engine, files) =>
    tool({ 'bin/kit.js': "require('engine');", ...files }, { dependencies: { engine } });

  test('breaks at the line of the flag, wherever that is written', async () => {
    const scripts = {
      test: 'kit --quiet',
      ci: 'npm test -- --silent',
      own: 'npm test --silent',
      all: 'run-s "test -- --silent"',
    };
    const { run } = await upgradeOf(
      starter('1.0.0'),
      starter('2.0.0'),
      {
        'package.json': { scripts },
        Makefile: 'all:\n\tnpx kit --quiet \\\n\t  --silent\n',
        '.husky/pre-commit': 'npx --no -- kit --silent\r\n',
        '.github/workflows/ci.yml': lines(
          'jobs:',
          '  a:',
          '    steps:',
          '      - run: yarn test --silent',
          '      - run: npm run test -w web -- --silent',
        ),
      },
      others,
    );
    const report = await run();
    expect(found(report)).toEqual([
      'breaking --silent .github/workflows/ci.yml:4 .husky/pre-commit:1 Makefile:3 package.json:8 package.json:10',
    ]);
    expect([report.findings[0].sites[0].via, report.coverage.unchecked]).toEqual(['script', []]);
  });

  test('is clear where its code is the same, whatever it is given', async () => {
    const files = { 'package.json': { scripts: { go: 'kit --unheard-of $MORE' } } };
    const { run } = await upgradeOf(starter('1.0.0'), starter('1.0.0', { 'README.md': 'New' }), files, others);
    expect((await run()).verdicts[0].verdict).toBe('clear');
  });
});

test('what a native program is given stays unconfirmed', async () => {
  const write = (version) =>
    tool({ 'bin/kit.js': `require('child_process').spawn('native-${version}', process.argv);` });
  const { got, expected } = await outcomes(write(1), write(2), {
    'kit check': 'unconfirmed',
    'kit --apply': 'unconfirmed',
  });
  expect(got).toEqual(expected);
});

test('a hook may source a file that its tool writes', async () => {
  const files = { '.kit/pre-commit': '#!/bin/sh\n. "$(dirname -- "$0")/_/setup.sh"\n' };
  const writing = (name) => ({ files: { 'index.js': `write('_/${name}');` } });
  expect(found(await (await upgradeOf(writing('setup.sh'), writing('h'), files)).run())).toEqual([
    'possible setup.sh .kit/pre-commit:2',
  ]);
});

test('a note that names a flag or a subcommand in use is a lead at that line', async () => {
  const code =
    "cli.option('--watch').option('--watch-all').option('--cache').option('--quiet'); cli.command('build'); cli.command('test');";
  const notes = [
    '`--watch` no longer polls.',
    '`kit build` now empties its folder.',
    'Removed `--temp`. Use `--cache` instead.',
    'The test suite was dropped.',
    '`--cache` and `--quiet` are now mutually exclusive.',
  ];
  const changelog = lines('## 2.0.0', '### Breaking changes', ...notes.map((note) => `- ${note}`));
  const { got, expected } = await outcomes(
    tool({ 'bin/kit.js': code }),
    tool({ 'bin/kit.js': `${code};`, 'CHANGELOG.md': changelog }),
    {
      'kit --watch': 'possible --watch',
      'kit build': 'possible build',
      'kit test --watch-all --cache': 'fine',
      'kit test --quiet --cache': 'possible --cache',
    },
  );
  expect(got).toEqual(expected);
});

test('a long bundle is still read for a flag that it refuses, or that only it declares', async () => {
  const long = (code) => `const argv = process.argv; ${code}\n${'// filler\n'.repeat(7000)}`;
  const declaring = (names) => `require('parser')${names.map((name) => `.option('--${name}', 'Text')`).join('')};`;
  const bin = `require('../bundle.js'); ${declaring([...KEPT, 'threads'])}`;
  const refusal = "if (options.threads) throw Error('--threads is no longer supported');";
  const { got, expected } = await outcomes(
    tool({ 'bin/kit.js': bin, 'bundle.js': long(declaring(['fast', 'slow', 'wide', 'deep'])) }, WITH_PARSER),
    tool({ 'bin/kit.js': bin, 'bundle.js': long(declaring(['slow', 'wide', 'deep']) + refusal) }, WITH_PARSER),
    { 'kit --threads': 'breaking --threads', 'kit --fast': 'breaking --fast', 'kit --quiet --slow': 'fine' },
    { others: PARSER },
  );
  expect(got).toEqual(expected);
});

test('a flag that moves into a package named after the tool is kept', async () => {
  const declaring = (names) => `require('parser')${names.map((name) => `.option('--${name}', 'Text')`).join('')};`;
  const core = {
    '1.0.0': {
      ...WITH_PARSER,
      files: { 'index.js': `${declaring(['deep'])}\nrequire('parser').command('serve').option('--tall', 'Text');` },
    },
  };
  const { got, expected } = await outcomes(
    tool({ 'bin/kit.js': declaring(['deep', 'wide', 'tall']) }, WITH_PARSER),
    tool({ 'bin/kit.js': `require('kit-core');\n${'// filler\n'.repeat(500)}` }, { dependencies: { 'kit-core': '1' } }),
    { 'kit --deep': 'fine', 'kit --wide': 'possible --wide', 'kit --tall': 'possible --tall' },
    { others: { ...PARSER, 'kit-core': core } },
  );
  expect(got).toEqual(expected);
});

test('a command is that of the declared package, and not of a library under it with the same name', async () => {
  const release = (version) => tool({ 'bin/go.js': "require('go');" }, { dependencies: { go: version } });
  const library = { files: { 'index.js': 'exports.a = 1;' } };
  const others = { go: { '1.0.0': library, '2.0.0': library } };
  const { got, expected } = await outcomes(release('1.0.0'), release('2.0.0'), { go: 'fine' }, { others });
  expect(got).toEqual(expected);
});
