import { expect, test } from 'vitest';
import { didYouMean } from '../../src/host/suggestion.ts';
import { apm } from '../support/apm-in-process.ts';
import { execute } from '../support/execute.ts';
import { makeProject, read } from '../support/project.ts';

test('the help gives examples, and the manual has every command in it', async () => {
  const { status, stdout } = await apm('.', ['--help']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('Examples:\n  apm ')]);
  const commands = [
    ...stdout
      .split('Commands:')[1]
      .split('Examples:')[0]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  expect(commands).toContain('plan');
  expect(commands.filter((name) => name !== 'help' && !read('docs', 'commands.md').includes(`\`apm ${name}`))).toEqual(
    [],
  );
  for (const name of commands.filter((each) => each !== 'help'))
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
  const cwd = makeProject({ 'package.json': { dependencies: { '@a/b': '1', kit: '1', '$(kit)': '1', log: '1' } } });
  const { stdout: script } = await apm(cwd, ['completion', 'bash']);
  const { stdout: names } = await apm(cwd, ['completion', 'bash', '--names', 'dependencies']);
  expect(names).toBe('@a/b\nkit\nlog\n');
  const expected = {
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
