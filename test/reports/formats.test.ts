import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { checkText } from '../../src/cli/text/check.ts';
import { check, checkAnnotations, checkMarkdown, checkSarif } from '../../src/index.ts';
import { branchOf, locked } from '../branch/repository.ts';
import { lines } from '../impact/checking.ts';
import { apm } from '../support/apm-in-process.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const exporting = (...names) => ({ 'index.js': lines(...names.map((name) => `exports.${name} = function () {};`)) });
const NOTES = lines(
  '## 2.0.0',
  '',
  '### Breaking changes',
  '',
  '- Renamed `make` to `create`.',
  '- Removed `stop`. Thanks @ann, 100% of #12.',
);
const registry = await startRegistry({
  kit: {
    '1.0.0': { files: exporting('make', 'stop') },
    '2.0.0': { files: { ...exporting('create'), 'CHANGELOG.md': NOTES } },
  },
  idle: { '1.0.0': {}, '2.0.0': {} },
});
const FILE = 'src/a b,c.js';
const SOURCE = lines("const kit = require('kit');", 'kit.make();', 'kit.stop();', 'kit.stop();');
const [base, head] = await Promise.all(
  ['1.0.0', '2.0.0'].map((version) => locked(registry, { idle: version, kit: version }, { [FILE]: SOURCE })),
);
const cwd = branchOf(base, head, 'web');
const report = await check({ cwd, base: 'main' });
const resultsOf = (log) => JSON.parse(log).runs[0].results;

test('the text gives the answer, then the lines, then what is left open', async () => {
  const { status, stdout } = await apm(makeProject(base), ['check', 'kit']);
  expect(status).toBe(1);
  expect(stdout.split('\n').slice(0, 4)).toEqual([
    '✗ kit 1.0.0 → 2.0.0 breaks 3 lines in 1 file. `apm fix kit@2.0.0` repairs 1.',
    '',
    '  no longer exports `make`',
    `    ${FILE}:2  kit.make();`,
  ]);
  expect(stdout).toContain('2.0.0: "Renamed `make` to `create`.');
  expect(stdout).not.toContain('Impact:');
  expect(checkText(report, cwd, false)).toMatch(/^2 upgrades: 1 breaking, 1 unknown. `apm fix --base main` repairs 1/);
  expect(checkText(report, cwd, true)).toMatch(/\^\^\^\^.*Impact: .*Risks/s);
});

test('one break in many files stays short', () => {
  const sites = Array.from({ length: 500 }, (_, index) => ({ file: `src/${index}.js`, line: 1, column: 1 }));
  const text = checkText({ ...report, findings: [{ ...report.findings[0], sites }] }, cwd, false);
  expect(text).toMatch(/breaks 500 lines in 500 files.* and 489 more/s);
  expect(text.split('\n').length).toBeLessThan(25);
});

test('one break among many leads comes first, and the leads take a few lines each', () => {
  const names = Array.from({ length: 23 }, (_, index) => `lead-${index}`);
  const lead = (name) => [1, 2, 3].map((id) => ({ ...report.findings[0], id, package: name, level: 'possible' }));
  const crowded = {
    ...report,
    verdicts: [...names.map((name) => ({ ...report.verdicts[0], name, verdict: 'review' })), ...report.verdicts],
    findings: [...names.flatMap(lead), ...report.findings],
  };
  const text = checkText(crowded, cwd, false).split('\n');
  expect(text.slice(0, 8).join()).toContain(`${FILE}:2  kit.make();`);
  expect(text.filter((line) => line.startsWith('  Look at'))).toHaveLength(23);
  expect(text.length).toBeLessThan(120);
});

test('a version that is already locked gets a pointer, and no verdict', async () => {
  const { status, stdout } = await apm(cwd, ['check', 'kit@2.0.0']);
  expect([status, stdout]).toEqual([3, expect.stringMatching(/^The lock already has kit@2.0.0.*apm check --base REF/)]);
});

test('a plan that breaks names the lines, and is not called ready', async () => {
  const { stdout } = await apm(makeProject(base), ['plan', 'kit@2.0.0', '--with-check']);
  expect(stdout).toMatch(
    /^Breaks 3 lines in 1 file\..*no longer exports `stop`\S* \(2 lines\)\n +src\/a b,c.js:3 +kit.stop.*@@/s,
  );
  expect(stdout).not.toMatch(/\bready\b/i);
});

test('annotations stand on the lines, by their paths in the repository, and each cause comes before any repeats', () => {
  const annotations = checkAnnotations(report, cwd);
  expect(annotations.split('\n').map((line) => line.split(',col=')[0])).toEqual([
    '::error file=web/src/a b%2Cc.js,line=2',
    '::error file=web/src/a b%2Cc.js,line=3',
    '::warning file=web/package.json,line=4',
    '::error file=web/src/a b%2Cc.js,line=4',
    '2 upgrades: 1 breaking, 1 unknown.',
    '',
  ]);
  expect(annotations).toContain('100%25 of #12');
  const [finding] = report.findings;
  const hostile = {
    ...finding,
    summary: 'a\n::add-mask::b\r::error::c',
    sites: [{ ...finding.sites[0], file: 'a\n::b' }],
  };
  expect(checkAnnotations({ ...report, findings: [hostile], verdicts: [] }, cwd).match(/^::/gm)).toHaveLength(1);
});

test('SARIF passes the 2.1.0 schema, and has a place for every result', () => {
  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  // It is written in an older draft, whose keywords but `id` mean the same.
  const isValid = ajv.compile({ ...schema, $schema: undefined, id: undefined });
  const log = checkSarif(report, cwd);
  for (const text of [log, checkSarif({ ...report, findings: [], verdicts: [] }, cwd)])
    expect(isValid(JSON.parse(text)) || isValid.errors).toBe(true);
  expect(isValid(JSON.parse(log.replace('"error"', '"fatal"')))).toBe(false);
  const places = resultsOf(log).map(({ level, locations: [{ physicalLocation: at }] }) =>
    [level, at.artifactLocation.uri, at.region.startLine].join(' '),
  );
  expect(places).toEqual([
    ...[2, 3, 4].map((line) => `error web/src/a%20b%2Cc.js ${line}`),
    'warning web/package.json 4',
  ]);
});

test('fingerprints differ for each line, and outlast moved lines and another form of the file', async () => {
  const fingerprintsOf = (log) => resultsOf(log).map(({ partialFingerprints }) => partialFingerprints['apm/v1']);
  const first = fingerprintsOf(checkSarif(report, cwd));
  expect(new Set(first).size).toBe(4);
  const later = writeFiles(branchOf(base, head, 'web'), {
    [FILE]: `\uFEFF// New.\n${SOURCE}`.replaceAll('\n', '\r\n\t'),
  });
  const { status, stdout } = await apm(later, ['check', '--base', 'main', '--format', 'sarif']);
  expect([status, fingerprintsOf(stdout)]).toEqual([1, first]);
});

test('the comment opens with the verdict, the table and the lines, and its notes call nobody', () => {
  const markdown = checkMarkdown(report, cwd);
  expect(markdown.split('<details>')[0]).toMatch(
    /^## idle and kit 1 to 2\n\n\*\*✗ Breaks 3 lines in 1 file.\*\*.*\| `kit` \| 1.0.0 \| 2.0.0 \| ✗ breaks.*:2` `kit.make\(\);`.*Thanks/s,
  );
  expect(markdown).not.toMatch(/@ann|#12/);
});

test('a root that was not compared keeps every format from reading as clear', () => {
  const skipped = [{ kind: 'workspace', name: 'site', reason: 'not-compared', message: 'The lock is behind.' }];
  const verdicts = report.verdicts.map((one) => ({ ...one, verdict: 'clear', reasons: [] }));
  const partial = { ...report, verdicts, findings: [], repairable: [], coverage: { ...report.coverage, skipped } };
  for (const write of [checkText, checkMarkdown, checkAnnotations, checkSarif])
    expect(write(partial, cwd, false)).toContain('The lock is behind.');
  expect(checkMarkdown(partial, cwd)).toContain('**? Unknown');
});

test('with no change every format says so, and an unknown one is a wrong call', async () => {
  const run = (format) => apm(cwd, ['check', '--base', 'HEAD', '--format', format]);
  for (const format of ['text', 'markdown'])
    expect(await run(format)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No dependency has changed'),
    });
  expect(await run('github')).toMatchObject({ status: 0, stdout: 'No upgrade was checked.\n' });
  expect(resultsOf((await run('sarif')).stdout)).toEqual([]);
  expect(await run('pdf')).toMatchObject({ status: 2, stdout: '' });
});
