import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceAround } from '../../src/index.ts';
import { makeProject } from '../support/project.ts';

const at = (file, line) => ({ file, line, column: 1 });

test.for([
  ['LF', 'a\nb\nc\nd\n'],
  ['a byte-order mark and CRLF', '\uFEFFa\r\nb\r\nc\r\nd\r\n'],
  ['no final newline', 'a\nb\nc\nd'],
])('the lines around a site, with %s', async ([, text]) => {
  const cwd = makeProject({ 'package.json': {}, 'src/a.js': text });
  expect(await sourceAround(at('src/a.js', 1), { cwd })).toEqual({
    path: join(cwd, 'src/a.js'),
    firstLine: 1,
    lines: ['a', 'b', 'c'],
  });
  expect(await sourceAround(at('src/a.js', 4), { cwd: join(cwd, 'src') })).toMatchObject({
    firstLine: 2,
    lines: ['b', 'c', 'd'],
  });
  await expect(sourceAround(at('src/a.js', 5), { cwd })).rejects.toThrow('src/a.js has no line 5 now.');
});

test('nothing outside the project is read', async () => {
  const outside = makeProject({ 'other.js': 'other' });
  const cwd = makeProject({ 'package.json': {} });
  symlinkSync(outside, join(cwd, 'link'));
  for (const file of [`../${basename(outside)}/other.js`, join(outside, 'other.js'), 'link/other.js', 'missing.js']) {
    await expect(sourceAround(at(file, 1), { cwd })).rejects.toMatchObject({ code: 'no-such-file' });
  }
});
