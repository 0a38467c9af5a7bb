import { beforeAll, expect, test } from 'vitest';
import { check, plan } from '../../dist/index.js';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const exporting = (...names) => ({
  files: { 'index.js': names.map((name) => `exports.${name} = () => {};`).join('\n') },
});
const registry = await startRegistry({
  lamp: { '1.0.0': exporting('on', 'dim'), '2.0.0': exporting('on'), '3.0.0': exporting('on') },
  rope: { '1.0.0': {}, '2.0.0': {} },
});
const SOURCE = "const lamp = require('lamp');\nlamp.dim();\n";

let files;
let report;
beforeAll(async () => {
  const cwd = await pnpmProject(registry, {
    'package.json': { name: 'shop', dependencies: { lamp: '^1.0.0', rope: '^1.0.0' } },
    'a.js': SOURCE,
  });
  files = contentsOf(cwd);
  report = await check({ cwd, selections: ['lamp@2.0.0'] });
});
const planned = (selections, changes = {}) =>
  plan({ cwd: makeProject({ ...files, ...changes }), selections, check: report });

test("a bare name takes the report's version and its findings, as a check run now would give them", async () => {
  const { json } = await apm(makeProject({ ...files, 'report.json': report }), [
    'plan',
    'lamp',
    '--check',
    'report.json',
    '--json',
  ]);
  const findings = [{ level: 'breaking', sites: [{ file: 'a.js', line: 2 }] }];
  expect(json).toMatchObject({ targets: [{ to: '2.0.0' }], warnings: [], review: { status: 'checked', findings } });
  expect((await plan({ cwd: makeProject(files), selections: ['lamp@2.0.0'], withCheck: true })).review).toEqual(
    json.review,
  );
});

test('a target without a matching entry is not checked', async () => {
  expect((await planned(['lamp@3.0.0'])).review).toMatchObject({
    status: 'not checked',
    notChecked: ['lamp'],
    findings: [],
  });
  expect((await planned(['lamp', 'rope@2.0.0'])).review).toMatchObject({
    status: 'partly checked',
    notChecked: ['rope'],
    impactMap: null,
  });
});

test('the plan says which source changed or appeared since the check', async () => {
  const result = await planned(['lamp'], { 'a.js': `\n${SOURCE}`, 'b.js': SOURCE });
  expect(result).toMatchObject({
    warnings: [{ code: 'source-changed' }],
    review: { changedSources: ['a.js', 'b.js'] },
  });
});

test('a report from another repository is refused', async () => {
  const other = { 'package.json': files['package.json'].replace('shop', 'blog') };
  await expect(planned(['lamp'], other)).rejects.toMatchObject({ code: 'foreign-report', exitStatus: 2 });
});

test('a verdict that is not a break does not outlast an edit of the source', async () => {
  const fine = { 'a.js': SOURCE.replace('dim', 'on') };
  const clear = await check({ cwd: makeProject({ ...files, ...fine }), selections: ['lamp@2.0.0'] });
  const verdictWith = async (changes) =>
    (await plan({ cwd: makeProject({ ...files, ...changes }), selections: ['lamp'], check: clear })).review.verdicts[0]
      .verdict;
  expect([await verdictWith(fine), await verdictWith({})]).toEqual(['clear', 'unknown']);
});
