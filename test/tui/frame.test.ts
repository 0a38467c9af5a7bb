import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { KEYS } from '../../src/tui/keys/table.ts';
import { blocker, candidate, checkedPlan, finding, listed, plan } from './documents.ts';
import { driveSession } from './driver.tsx';

const UNRULY = `\u001B[2J\u001B]0;title\u0007\u009B1m\u202E漢字😀\r\n\t${'long'.repeat(40)} ${'word '.repeat(60)}`;

const RESULTS = {
  list: () =>
    listed([
      candidate('routekit'),
      candidate(UNRULY, { flags: [{ code: 'deprecated', version: null, message: UNRULY }] }),
    ]),
  versions: ({ row }) => ({
    type: 'versions',
    row,
    versions: [{ version: '2.0.0', tags: [UNRULY], deprecated: UNRULY, node: UNRULY }],
  }),
  transitive: () => ({ type: 'transitive', packages: [{ name: UNRULY, versions: ['1.0.0'] }] }),
  plan: ({ request }) => ({
    type: 'planned',
    plan: plan(request.withCompanions ? {} : { blockers: [blocker({ message: UNRULY, remedy: [UNRULY] })] }),
  }),
  'check-plan': () => ({
    type: 'plan-checked',
    plan: checkedPlan({ findings: [finding('Switch', { summary: UNRULY, proof: UNRULY })] }),
  }),
};

function settled(session) {
  for (const { job, status } of Object.values(session.state.jobs).filter(Boolean)) {
    if (status !== 'running') continue;
    if (RESULTS[job.name]) session.finish(job.name, RESULTS[job.name](job));
    else session.send({ type: 'job-failed', name: job.name, message: UNRULY, hint: UNRULY });
  }
  return session;
}

test('whatever the keys, the size and the text, a frame fits the terminal and cannot steer it', () => {
  const keys = fc.array(fc.constantFrom('settle', 'settle', ...KEYS.flatMap((binding) => binding.keys)), {
    maxLength: 8,
  });
  const sizes = [fc.integer({ min: 60, max: 100 }), fc.integer({ min: 12, max: 40 })];
  const steps = new Set();
  const property = fc.property(fc.nat(6), keys, fc.boolean(), ...sizes, (enters, pressed, isWide, columns, rows) => {
    const session = settled(driveSession(isWide ? 100 : columns, rows)).press('space');
    for (let count = 0; count < enters; count++) settled(session.press('enter'));
    for (const key of pressed) void (key === 'settle' ? settled(session) : session.press(key));
    const lines = session.frame().split('\n');
    steps.add(session.state.view.step);
    expect(lines.length).toBeLessThanOrEqual(rows);
    expect(lines.length).toBeGreaterThanOrEqual(rows - 1);
    expect(
      lines.filter((line) => stringWidth(line) > session.state.view.size.columns || /[\p{Cc}\u202E]/u.test(line)),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  expect([...steps]).toEqual(expect.arrayContaining(['select', 'plan', 'map', 'findings', 'checklist', 'export']));
});
