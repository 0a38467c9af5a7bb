import { expect, test } from 'vitest';
import { codeFrame } from '../../src/tui/text/code-frame.ts';
import { blocker, candidate, checkedPlan, coverage, finding, listed, plan, verdict } from './documents.ts';
import { driveReview, driveSession } from './driver.tsx';

function planned(document) {
  const session = driveSession().finish('list', listed([candidate('routekit')]));
  return session.press('right right enter').finish('plan', { type: 'planned', plan: document });
}
const checked = () =>
  planned(plan()).press('enter').finish('check-plan', { type: 'plan-checked', plan: checkedPlan() });
const jobs = ({ effects }, name) => effects.flatMap(({ job }) => (job?.name === name ? [job] : []));
const mark = (id, state = 'reviewed', note = null) => ({ id, state, note });

test('each way forward from a blocked plan', () => {
  const blocked = () =>
    planned(plan({ blockers: [blocker({ remedy: ['datepick@2.0.0'], fallback: 'apps/web:routekit@1.1.0' })] }));
  expect(jobs(blocked().press('G a'), 'plan')[1].request).toMatchObject({
    withCompanions: true,
    picks: [{ version: '2.0.0' }],
  });
  expect(jobs(blocked().press('j enter'), 'plan')[1].request).toMatchObject({
    withCompanions: false,
    picks: [{ version: '1.1.0' }],
  });
  expect(blocked().press('j j enter').frame()).toMatch(/\[1 Select\][^]*Nothing selected/);
});

test('enter pressed once too often never trusts the project', () => {
  const blocked = () => planned(plan({ blockers: [blocker({ code: 'untrusted-code', package: null })] }));
  expect(jobs(blocked().press('enter'), 'plan')).toHaveLength(1);
  expect(jobs(blocked().press('j enter'), 'plan')[1].request.trustProject).toBe(true);
});

test('a failure shows its cause and next step, and can be tried again', () => {
  const session = planned(plan())
    .press('enter')
    .send({ type: 'job-failed', name: 'check-plan', message: 'No answer.', hint: 'Check the network.' });
  expect(session.frame()).toMatch(/✗ No answer\.\n +Check the network\./);
  expect(jobs(session.press('R'), 'check-plan')).toHaveLength(2);
});

test('the Impact step opens on the map as a tree, and enter confirms it', () => {
  const session = checked();
  expect(session.frame().replace(/ {2,}modify/g, '')).toContain(
    [
      ' ❯ Triage: contained',
      '   project root',
      '   ├ src/app.ts',
      '   │ ├ ✗ Switch is gone',
      '   │ └ ✗ useHistory is gone',
      '   └ package.json',
    ].join('\n'),
  );
  expect(session.state.review.plan.review.impactMapConfirmed).toBe(false);
  expect(session.press('enter').state.review.plan.review.impactMapConfirmed).toBe(true);
});

test('marks step on, come off again, and carry notes', () => {
  const session = checked().press('enter space w m q ? backspace ! enter enter n');
  expect(session.state.review.plan.review.marks).toEqual([
    mark('Switch'),
    mark('item', 'not-applicable'),
    mark('useHistory', 'needs-work', 'q!'),
  ]);
  expect(session.press('n').state.review.plan.review.marks).toHaveLength(2);
});

test('going back keeps the plan, and a changed selection keeps the marks for the next check', () => {
  const session = checked().press('enter space esc esc esc enter enter');
  expect([jobs(session, 'plan').length, jobs(session, 'check-plan').length]).toEqual([1, 1]);
  session.press('esc esc left enter').finish('plan', { type: 'planned', plan: plan() }).press('enter');
  expect(jobs(session, 'check-plan')[1].plan.review.marks).toEqual([mark('Switch')]);
});

test('q asks once before it drops marks, and ctrl-c does not ask', () => {
  const quits = (keys) =>
    checked()
      .press(keys)
      .effects.some(({ type }) => type === 'quit');
  expect(['q', 'enter space q', 'enter space q j q', 'enter space q q', 'enter space ctrl-c'].map(quits)).toEqual([
    true,
    false,
    false,
    true,
    true,
  ]);
});

test('once exported, the file follows every mark, and no later plan', () => {
  const session = checked().press('enter x enter');
  const saved = { name: 'apm-plan.json', path: 'apm-plan.json', plan: session.state.review.plan };
  const autosaves = () => session.effects.filter(({ type }) => type === 'autosave');
  session.send({ type: 'exported', saved }).press('space');
  expect(autosaves().map((effect) => effect.saved.plan.review.marks)).toEqual([[mark('Switch')]]);
  session.press('esc esc esc left enter').finish('plan', { type: 'planned', plan: plan() });
  session.press('enter').finish('check-plan', { type: 'plan-checked', plan: checkedPlan() });
  expect(autosaves()).toHaveLength(1);
});

test.for([
  [{}, '❯ Triage'],
  [{ impactMapConfirmed: true }, '❯ ○ Switch is gone'],
  [{ marks: [mark('Switch')] }, '❯ ○ useHistory is gone'],
  [{ marks: [mark('Switch'), mark('useHistory')] }, '[4 Checklist]'],
  [{ marks: [mark('Switch'), mark('item'), mark('useHistory')] }, '3 of 3 marked'],
])('a review resumes where it stopped (%#)', ([review, text]) => {
  expect(driveReview(checkedPlan(review)).frame()).toContain(text);
});

test('without findings it says what was checked, and what was not', () => {
  const resumed = (review) =>
    driveReview(checkedPlan({ findings: [], ...review }))
      .press('enter')
      .frame();
  expect(resumed({})).toContain('Checked 4 of 4 uses.');
  const unchecked = [
    {
      file: 'a.js',
      line: 1,
      column: 1,
      package: 'routekit',
      workspace: '.',
      reason: 'any',
      message: 'Its type is any.',
    },
  ];
  expect(resumed({ verdicts: [verdict('review')], coverage: coverage({ checked: 3, unchecked }) })).toMatch(
    /~ review[^]*NOT CHECKED[^]*Its type is any/,
  );
  expect(driveReview(plan()).frame()).toContain('This plan has not been checked.');
});

test('a finding too long for its row keeps the part that tells it apart', () => {
  const findings = [
    finding('x', { summary: 'routekit 2.0.0 no longer exports `useHistory`', brief: 'no longer exports `useHistory`' }),
  ];
  expect(driveReview(checkedPlan({ findings }), 100).press('enter').frame()).toContain(
    '○ no longer exports `useHistory`',
  );
  const long = [
    finding('x', {
      summary: 'routekit 2.0.0 is an ES module, and this code loads it with require()',
      brief: 'is an ES module, and this code loads it with require()',
      symbol: 'routekit',
    }),
  ];
  expect(
    driveReview(checkedPlan({ findings: long }), 100)
      .press('enter')
      .frame(),
  ).toContain('○ routekit: is an ES');
});

test('a code frame points at the site past tabs and wide characters, and scrolls to one far right', () => {
  const frame = (text, column) =>
    codeFrame({ firstLine: 9, lines: [text] }, { line: 9, column }, 30).map((spans) =>
      spans.map((span) => span.text).join(''),
    );
  expect(frame('\t漢 = use(1)', 6)).toEqual(['> 9 │   漢 = use(1)', '    │        ^^^']);
  expect(frame(`${'x'.repeat(99)} use(1)`, 101)).toEqual(['> 9 │ …xxxxxx use(1)', '    │         ^^^']);
});

test('a target is not said to hold itself back', () => {
  const frameWith = (fields) => planned(plan({ blockers: [blocker(fields)] })).frame();
  expect(frameWith({})).toMatch(/1 peer conflict holds back routekit[^]*datepick@1.0.0 holds routekit back/);
  const own = frameWith({ chain: ['.', 'routekit@2.0.0'], message: 'routekit@2.0.0 needs viewlib ^19.' });
  expect(own).toMatch(/1 peer conflict with routekit[^]*! routekit@2.0.0 needs viewlib/);
  expect(own).not.toContain('hold');
});
