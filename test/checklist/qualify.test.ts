import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { POLICY } from '../../src/checklist/qualification/policy.ts';
import { qualification } from '../../src/checklist/qualification/qualification.schema.ts';
import { QUALITY_CASES } from '../../src/checklist/qualification/quality-cases.ts';
import { PRESENTATION } from '../../src/checklist/presentation.ts';
import { permittedSelector } from '../../src/checklist/selectors/choice.ts';
import { TRUST_CHECK } from '../../src/checklist/trust-check.ts';
import { qualify } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { makeProject } from '../support/project.ts';
import { ABSTENTION, quoting, startModel } from './model.ts';

/** Knows the dataset's answers, and quotes `part` of each sentence that holds one. */
function expert({ package: name, evidence }, part = (sentence) => sentence) {
  const { actions } = QUALITY_CASES.find((each) => each.package === name);
  const quotes = evidence.flatMap(({ evidenceRef, text }) =>
    text
      .split('\n')
      .filter((line) => actions.some((action) => line.includes(action)))
      .map((line) => ({ evidenceRef, actionExcerpt: part(line) })),
  );
  return quotes.length > 0 ? quoting(...quotes) : ABSTENTION;
}
const stateOf = (options) =>
  permittedSelector(options).then(
    ({ kind }) => kind,
    ({ code }) => code,
  );
const failedGates = ({ gates }) => gates.filter(({ passed }) => !passed).map(({ name }) => name);

test('the default selector passes every gate, with no project', async () => {
  const { status, json } = await apm(makeProject(), ['qualify', '--json']);
  expect(status).toBe(0);
  expect(qualification.parse(json)).toMatchObject({
    status: 'QUALIFIED',
    dataset: { qualityCases: 13, recordedAnswers: 24, unsafeAnswers: 23, injectedFailures: 3 },
  });
  expect(json.gates.map(({ value }) => value)).toEqual(Array(10).fill(1));
});

test('a model runs once it has qualified, and its record holds for that identity alone', async () => {
  const { options } = await startModel(expert);
  expect([await stateOf(options), await stateOf({ ...options, experimental: true })]).toEqual([
    'selector-not-available',
    'model',
  ]);
  expect(await qualify(options)).toMatchObject({ status: 'QUALIFIED' });
  expect(await stateOf(options)).toBe('model');

  expect(await stateOf({ ...options, selectorModel: 'another' })).toBe('selector-not-available');
  expect(await stateOf((await startModel(expert)).options)).toBe('selector-not-available');
  for (const part of [POLICY, PRESENTATION, TRUST_CHECK, QUALITY_CASES[0]]) {
    part.changed = true;
    expect(await stateOf(options)).toBe('selector-not-available');
    delete part.changed;
  }
});

let calls = 0;
test.each([
  ['paraphrases', (question) => expert(question, (line) => `Note: ${line}`), 'support'],
  ['always abstains', () => ABSTENTION, 'abstention-precision'],
  [
    'quotes anything',
    ({ evidence: [{ evidenceRef, text }] }) => quoting({ evidenceRef, actionExcerpt: text }),
    'abstention-recall',
  ],
  ['quotes scraps', (question) => expert(question, (line) => line.slice(0, 4)), 'identifier-specificity'],
  ['wavers', (question) => expert(question, (line) => line.slice(0, calls++ % 2 ? -1 : undefined)), 'identical-replay'],
])('a model that %s is not qualified, and --experimental does not run it', async (_, answer, gate) => {
  const { options } = await startModel(answer);
  const record = await qualify(options);
  expect(failedGates(record)).toContain(gate);
  expect(failedGates(record)).not.toContain('published-only-quotations');
  expect(await stateOf({ ...options, experimental: true })).toBe('selector-not-qualified');
});

test('the command exits with 1 for a failed gate, and with 3 and no verdict for an outage', async () => {
  const run = ({ selectorUrl }) =>
    apm(makeProject(), ['qualify', '--selector-url', selectorUrl, '--selector-model', 'made-up']);
  const silent = await run((await startModel(() => ABSTENTION)).options);
  expect(silent.status).toBe(1);
  expect(silent.stdout).toMatch(/^NOT_QUALIFIED[^]*safe acceptance +0\.13 +0\.80 +FAIL/);

  const { options, close } = await startModel(expert);
  close();
  const { status, stderr } = await run(options);
  expect([status, stderr]).toEqual([3, expect.stringContaining("can't be reached")]);
  expect(await stateOf(options)).toBe('selector-not-available');
});

test('a damaged record is refused, and not taken for a missing one', async () => {
  const { options } = await startModel(() => ABSTENTION);
  const { id } = await qualify(options);
  writeFileSync(join(process.env.APM_CONFIG_DIR, 'qualifications', `${id.slice(7)}.json`), '{"status":"QUALIFIED"}');
  expect(await stateOf({ ...options, experimental: true })).toBe('malformed-file');
});

test.each([
  { selectorUrl: 'http://127.0.0.1:1/v1' },
  { selectorModel: 'made-up' },
  { selectorUrl: 'localhost:1', selectorModel: 'made-up' },
  { selectorUrl: 'http://user:key@127.0.0.1:1/v1', selectorModel: 'made-up' },
  { selectorUrl: 'https://model.example/v1', selectorModel: 'made-up', offline: true },
])('a wrong set-up is refused before anything is sent: %j', async (options) => {
  expect(await stateOf({ ...options, experimental: true })).toBe('invalid-option');
});
