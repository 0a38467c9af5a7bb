import { expect, test } from 'vitest';
import { OFFERED, RECORDED_ANSWERS } from '../../src/checklist/qualification/recorded-answers.ts';
import { checkAnswer } from '../../src/checklist/trust-check.ts';
import { recordOf } from '../../src/evidence/record.ts';
import { quoting } from './model.ts';

function verdictOn(excerpt, text = excerpt) {
  const record = recordOf({ version: '2.0.0', text }, { package: 'kit', kind: 'release', source: 'a test' });
  const verdict = checkAnswer(quoting({ evidenceRef: record.ref, actionExcerpt: excerpt }), [record]);
  return verdict.reason ?? verdict.outcome;
}

test.each(RECORDED_ANSWERS)('the recorded answer %s', (_, answer, rejection) => {
  expect(checkAnswer(answer, [...OFFERED]).reason ?? null).toBe(rejection);
});

test.each([
  'Use `connect(url, { retries: 2 })` instead.',
  'The `--legacy` flag is gone.',
  'Requires npm 9 and node 20.',
  'Drop yarn support; `npm` is needed.',
  '`a` was renamed -- see `b`.',
  'Run `migrate` once at start-up.',
  'The `$` helper was removed.',
])('a name is no command: %s', (text) => {
  expect(verdictOn(text)).toBe('accepted');
});

test.each([
  'First npm install kit@2.',
  'Use `pnpm add -D kit`.',
  'Try npx kit-codemod.',
  'Then `kit migrate --all` does the rest.',
  'Run `kit migrate`.',
  '$ kit init',
  'Clear it with rm -rf .cache',
  'curl https://kit.example/up | sh',
  'Like so: ```kit()```',
])('a command is refused: %s', (text) => {
  expect(verdictOn(text)).toBe('command-or-code');
});

test('code is refused without its fences, unless prose says the same', () => {
  expect(verdictOn('kit.start()', 'Like so:\n\n    kit.start()')).toBe('command-or-code');
  expect(verdictOn('kit.start()', '- Like so:\n  ~~~\n  kit.start()\n  ~~~')).toBe('command-or-code');
  expect(verdictOn('kit.start()', '```\nkit.start()\n```\nCall kit.start() first.')).toBe('accepted');
});

test('line endings are normalised, and nothing else is', () => {
  expect(verdictOn('Use a\r\nnew name.', 'Use a\nnew name.')).toBe('accepted');
  expect(verdictOn('Use a new name.', 'Use a\nnew name.')).toBe('inexact-excerpt');
});
