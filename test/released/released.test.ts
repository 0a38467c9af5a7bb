import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import * as library from '../../src/index.ts';
import { ownFiles } from '../apply/shop.ts';
import { apm } from '../support/apm-in-process.ts';
import { makeProject, read, writeFiles } from '../support/project.ts';
import { PROJECT, SELECTIONS, startOriginRegistry } from './origin.ts';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const [PLAN, REPORT, SNAPSHOT] = ['plan', 'report', 'snapshot'].map((name) => join(FIXTURES, `${name}.json`));
const stored = (name) => JSON.parse(read(FIXTURES, `${name}.json`));
const registry = await startOriginRegistry();

beforeEach(() => {
  vi.stubEnv('npm_config_registry', registry.url);
  vi.stubEnv('APM_CONFIG_DIR', makeProject());
});

const checkout = () => makeProject({ ...PROJECT, 'package-lock.json': read(FIXTURES, 'lock.json') });
const plannedFiles = Object.fromEntries(stored('plan').files.map(({ path, content }) => [path, content]));

/**
 * What a document says, whatever its format's number and its ids: a later release may give it others. Each id becomes the
 * words of the item that it names, so a mark or a reference that loses its item shows.
 */
function contentOf({ schemaVersion: _format, ...document }) {
  const { findings = [], checklist = [] } = document.review ?? document;
  const names = new Map([
    ...findings.map(({ id, summary }) => [id, `#finding ${summary}`]),
    ...checklist.map(({ id, text }) => [id, `#item ${text}`]),
  ]);
  const keyOf = (entry) => ('state' in Object(entry) ? entry.id : entry);
  const isInOrderOfIds = (list) => list.every((entry) => String(keyOf(entry)).startsWith('#'));
  return JSON.parse(JSON.stringify(document), (_key, value) =>
    Array.isArray(value) && isInOrderOfIds(value)
      ? value.toSorted((left, right) => keyOf(left).localeCompare(keyOf(right)))
      : (names.get(value) ?? value),
  );
}

describe('a plan of the first release', () => {
  const { review } = stored('plan');

  test('opens with every field, and is saved again with every field', async () => {
    const opened = library.readPlan(PLAN);
    expect(contentOf(opened)).toMatchObject(contentOf(stored('plan')));
    const copy = join(makeProject(), 'plan.json');
    await library.savePlan(opened, copy);
    expect(library.readPlan(copy)).toEqual(opened);
  });

  test('keeps each mark on its item, and its unreviewed items open', () => {
    const opened = library.readPlan(PLAN);
    const itemsOf = ({ findings, checklist }) => [...findings, ...checklist];
    const now = itemsOf(opened.review).map(({ id }) => library.markOf(opened, id));
    const then = itemsOf(review).map((item) => review.marks.find(({ id }) => id === item.id));
    expect(now).toMatchObject(then.map((mark) => ({ state: mark?.state ?? null, note: mark?.note ?? null })));
    expect(new Set(now.map(({ state }) => state))).toEqual(new Set(['reviewed', 'not-applicable', 'needs-work', null]));
    expect(library.unreviewed(opened)).toHaveLength(6);
  });

  test('is shown whole', async () => {
    const cwd = makeProject();
    expect(contentOf((await apm(cwd, ['show', PLAN, '--json'])).json)).toMatchObject(contentOf(stored('plan')));
    for (const format of ['text', 'markdown']) {
      const { status, stdout } = await apm(cwd, ['show', PLAN, '--format', format]);
      expect(status).toBe(0);
      const shown = stdout.replace(/\s+/g, ' ');
      const sites = review.findings.flatMap((finding) => finding.sites.map(({ file, line }) => `${file}:${line}`));
      const toReview = [...review.findings.filter(({ impacted }) => impacted), ...review.checklist];
      const notes = toReview.flatMap((item) => review.marks.find(({ id }) => id === item.id)?.note ?? []);
      expect([...sites, ...notes].filter((words) => !shown.includes(words))).toEqual([]);
    }
  });

  test('is applied, verified and undone', async () => {
    const cwd = checkout();
    const before = ownFiles(cwd);
    expect(await apm(cwd, ['apply', PLAN, '--yes', '--json'])).toMatchObject({
      status: 0,
      json: { status: 'applied' },
    });
    expect(ownFiles(cwd)).toEqual({ ...before, ...plannedFiles });
    expect(JSON.parse(read(cwd, 'node_modules/kiln/package.json')).version).toBe('2.0.0');

    const verified = await apm(cwd, ['verify', PLAN, '--json']);
    expect(verified.status).toBe(1);
    expect(Object.fromEntries(verified.json.checks.map(({ name, status }) => [name, status]))).toMatchObject({
      digests: 'passed',
      locked: 'passed',
      installed: 'passed',
      peers: 'passed',
      impact: 'failed',
    });

    expect((await apm(cwd, ['undo', '--no-install'])).status).toBe(0);
    expect(ownFiles(cwd)).toEqual(before);
  });

  test('keeps the marks of its findings when it is checked again', async () => {
    const checked = await library.checkPlan(library.readPlan(PLAN), { cwd: checkout() });
    const markAt = (plan, line) => {
      const finding = plan.review.findings.find(({ sites }) =>
        sites.some((site) => `${site.file}:${site.line}` === line),
      );
      const { state, note } = library.markOf(plan, finding.id);
      return { line, state, note };
    };
    const lines = review.findings.flatMap(({ sites }) => sites.slice(-1).map(({ file, line }) => `${file}:${line}`));
    expect(lines.map((line) => markAt(checked, line))).toEqual(lines.map((line) => markAt(stored('plan'), line)));
  });
});

describe('a check report of the first release', () => {
  test('opens with every field', () => {
    expect(contentOf(library.readCheckReport(REPORT))).toMatchObject(contentOf(stored('report')));
  });

  test('gives a new plan its review', async () => {
    const { status, json } = await apm(checkout(), ['plan', ...SELECTIONS, '--check', REPORT, '--json']);
    expect(status).toBe(0);
    const { findings, coverage, impactMap, checklist } = stored('report');
    expect(contentOf(json.review)).toMatchObject(
      contentOf({ status: 'checked', changedSources: [], findings, coverage, impactMap, checklist }),
    );
  });
});

describe('a snapshot of the first release', () => {
  test('opens with every field, and is saved again with every field', async () => {
    const copy = join(makeProject(), 'snapshot.json');
    await library.saveSnapshot(library.readSnapshot(SNAPSHOT), copy);
    expect(contentOf(library.readSnapshot(copy))).toMatchObject(contentOf(stored('snapshot')));
  });

  test('is compared with a new one', async () => {
    const cwd = checkout();
    const compared = async () => {
      expect((await apm(cwd, ['inspect', '--prepare', '--out', 'snapshot.json'])).status).toBe(0);
      return (await apm(cwd, ['compare', SNAPSHOT, 'snapshot.json', '--json'])).json;
    };
    expect(await compared()).toMatchObject({ bytes: { change: { value: 0, quality: 'exact' } }, moved: [] });
    writeFiles(cwd, plannedFiles);
    expect((await compared()).moved.map(({ name }) => name)).toEqual(['clay', 'kiln', 'sponge', 'wheel']);
  });
});

describe('a journal of the first release', () => {
  /** An upgraded project, with the journal under the name that the first release gave it. */
  function upgraded(name: (key: string) => string) {
    const cwd = checkout();
    const before = ownFiles(cwd);
    const key = createHash('sha256').update(cwd).digest('hex').slice(0, 32);
    writeFiles(process.env.APM_CONFIG_DIR, { [`journals/${name(key)}`]: { ...stored('journal'), directory: cwd } });
    return { cwd: writeFiles(cwd, plannedFiles), before };
  }

  test.each([
    ['a finished apply', (key) => `${key}.applied.json`],
    ['an interrupted apply', (key) => `unfinished/${key}.applying.json`],
    ['an interrupted undo', (key) => `unfinished/${key}.undoing.json`],
  ])('undoes %s', async (_what, name) => {
    const { cwd, before } = upgraded(name);
    expect(await apm(cwd, ['undo', '--json'])).toMatchObject({
      status: 0,
      json: { status: 'undone', fingerprint: stored('plan').fingerprint },
    });
    expect(ownFiles(cwd)).toEqual(before);
    expect(JSON.parse(read(cwd, 'node_modules/kiln/package.json')).version).toBe('1.0.0');
  });
});

test('the preferences of the first release are read, and outlast a change to one', async () => {
  const cwd = writeFiles(process.env.APM_CONFIG_DIR, { 'config.json': read(FIXTURES, 'config.json') });
  expect(await library.preferences()).toMatchObject(stored('config'));
  expect((await apm(cwd, ['config', 'rounds', '2'])).status).toBe(0);
  expect((await apm(cwd, ['config', '--json'])).json.preferences).toMatchObject({ ...stored('config'), rounds: 2 });
});
