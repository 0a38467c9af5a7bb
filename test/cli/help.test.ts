import { expect, test } from 'vitest';
import { didYouMean } from '../../src/host/suggestion.ts';
import { apm } from '../support/apm-in-process.ts';
import { execute } from '../support/execute.ts';
import { makeProject, read } from '../support/project.ts';

test('the help leads with the daily job and has every command once, as the manual does', async () => {
  const { status, stdout } = await apm('.', ['--help']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('Examples:\n  apm ')]);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
  const listed = [...stdout.split('\nOptions')[0].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(listed.slice(0, 3)).toEqual(['survey', 'check', 'fix']);
  const { stdout: script } = await apm('.', ['completion', 'bash']);
  const commands = [...script.matchAll(/(\w+)\) command=/g)].map(([, name]) => name);
  expect(listed.toSorted()).toEqual(commands.toSorted());
  expect(commands.filter((name) => !read('docs', 'commands.md').includes(`\`apm ${name}`))).toEqual([]);
  for (const name of commands)
    expect((await apm('.', [name, '--help'])).stdout).toMatch(new RegExp(`Examples:\\n.*apm ${name}`));
});

test.each([
  ['lsit', 'apm: There is no command "lsit".\nDid you mean list?\n'],
  ['help lsit', 'apm: There is no command "lsit".\nDid you mean list?\n'],
  ['outdated', 'apm: There is no command "outdated".\nDid you mean list?\n'],
  ['go', 'apm: There is no command "go".\nSee `apm --help`.\n'],
  ['--offline show', "apm: missing required argument 'file'\nSee `apm show --help`.\n"],
  ['config round', 'apm: There is no preference named "round".\nDid you mean rounds?\n'],
])('apm %s says what to do', async (line, stderr) => {
  expect(await apm('.', line.split(' '))).toMatchObject({ status: 2, stdout: '', stderr });
});

test('a suggestion is near, or only adds a scope', () => {
  const known = ['ws', 'web', '@kit/core'];
  expect(['ms', 'wbe', 'core'].map((typed) => didYouMean(typed, known))).toEqual([
    undefined,
    'Did you mean web?',
    'Did you mean @kit/core?',
  ]);
});

test('bash completes commands, each command’s own flags, and their values', async () => {
  const cwd = makeProject({
    'package.json': {
      scripts: { 'test:unit': '', '`kit`': '' },
      dependencies: { '@a/b': '1', kit: '1', '$(kit)': '1', log: '1' },
    },
  });
  const { stdout: script } = await apm(cwd, ['completion', 'bash']);
  const { stdout: names } = await apm(cwd, ['completion', 'bash', '--names', 'dependencies']);
  expect(names).toBe('@a/b\nkit\nlog\n');
  expect((await apm(cwd, ['completion', 'bash', '--names', 'scripts'])).stdout).toBe('test:unit\n');
  const expected = {
    'plan --sec': '--secure',
    'survey --target m': 'minor',
    'hold k': 'kit',
    'hold --release l': 'log',
    pl: 'plan',
    'plan --o': '--out --offline',
    'list --o': '--offline',
    'show a --format m': 'markdown',
    'cache c': 'clear',
    'config r': 'rounds',
    'check log k': 'kit',
    'why @ a': '@a/b',
    'plan --out k': '',
    '--cwd l': '',
  };
  const calls = Object.keys(expected).map(
    (line) => `COMP_WORDS=(apm ${line}); COMP_CWORD=${line.split(' ').length}; _apm; echo "\${COMPREPLY[*]}"`,
  );
  const { stdout } = await execute('bash', ['-c', [script, `apm() { echo '${names}'; }`, ...calls].join('\n')]);
  expect(stdout.split('\n').slice(0, -1)).toEqual(Object.values(expected));
});
