import { expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { execute } from '../support/execute.ts';
import { read } from '../support/project.ts';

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
});

test('bash completes commands, and each command’s own flags', async () => {
  const { stdout: script } = await apm('.', ['completion', 'bash']);
  const completed = async (...words) => {
    const line = `COMP_WORDS=(apm ${words.join(' ')}); COMP_CWORD=${words.length}; _apm; echo "\${COMPREPLY[*]}"`;
    return (await execute('bash', ['-c', `${script}\n${line}`])).stdout.trim();
  };
  expect(await completed('pl')).toBe('plan');
  expect(await completed('plan', '--o')).toBe('--out --offline');
  expect(await completed('list', '--o')).toBe('--offline');
});
