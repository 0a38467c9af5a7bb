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
const mark = (id, state = 'reviewed', note = null) => ({ id, state, note });

test('each way forward from a blocked plan', () => {
  const blocked = () =>
    planned(plan({ blockers: [blocker({ remedy: ['datepick@2.0.0'], fallback: 'apps/web:routekit@1.1.0' })] }));
  expect(blocked().press('G a').jobs('plan')[1].request).toMatchObject({
    withCompanions: true,
    picks: [{ version: '2.0.0' }],
  });
  expect(blocked().press('j enter').jobs('plan')[1].request).toMatchObject({
    withCompanions: false,
    picks: [{ version: '1.1.0' }],
  });
  expect(blocked().press('j j enter').frame()).toMatch(/\[1 Select\][^]*Nothing selected/);
});

test('a conflict with no remedy comes first, and hides neither the remedy of another nor its major', () => {
  const companions = [{ name: 'datepick', from: '1.0.0', to: '2.0.0', crossesMajor: true }];
  const blockers = [
    blocker({ remedy: ['datepick@2.0.0'], companions, without: ['routekit'] }),
    blocker({ package: 'viewlib', holder: 'oldkit', heldBackBy: ['oldkit'], without: ['viewlib', 'viewlib-dom'] }),
  ];
  const session = driveSession(130)
    .finish('list', listed(['routekit', 'viewlib', 'viewlib-dom'].map((name) => candidate(name))))
    .press('a enter')
    .finish('plan', { type: 'planned', plan: plan({ blockers }) });
  expect(session.frame()).toMatch(
    /❯ Leave viewlib and viewlib-dom out.*\n.*Also upgrade datepick@2.0.0, a major[^]*datepick holds routekit back.*\n.*oldkit has no release for viewlib/,
  );
  expect(session.press('enter').selected()).toEqual(['routekit@1.1.0']);
});

test('a plan whose check found a break is not called ready', () => {
  expect(checked().press('esc').frame()).toContain('Resolved · 1 target · ✗ 2 breaks');
});

test('a plan says which advisories it clears and brings', () => {
  const one = { id: 1, name: 'tick', version: '1.0.0', severity: 'high', title: 'Leaks', url: '', range: '*' };
  const advisories = { availability: 'known', cleared: [one, one], brought: [one], remaining: [], unknown: [] };
  expect(planned(plan({ advisories })).frame()).toContain('⚑ brings 1 advisory · clears 2 advisories');
});

test('enter pressed once too often never trusts the project', () => {
  const blocked = () => planned(plan({ blockers: [blocker({ code: 'untrusted-code', package: null })] }));
  expect(blocked().press('enter').jobs('plan')).toHaveLength(1);
  expect(blocked().press('j enter').jobs('plan')[1].request.trustProject).toBe(true);
});

test('a failure shows its cause and next step, and can be tried again', () => {
  const session = planned(plan())
    .press('enter')
    .send({ type: 'job-failed', name: 'check-plan', message: 'No answer.', hint: 'Check the network.' });
  expect(session.frame()).toMatch(/✗ No answer\.\n +Check the network\./);
  expect(session.press('R').jobs('check-plan')).toHaveLength(2);
});

test('the Impact step opens on the map as a tree, and enter confirms it', () => {
  const session = checked();
  expect(
    session
      .frame()
      .replace(/ {2,}modify/g, '')
      .replace(/ {3,}2 lines/, '  2 lines'),
  ).toContain(
    [
      ' ❯ Impact: contained',
      '   ✗ routekit 1.0.0 → 2.0.0  2 lines',
      ' FILES',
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
  expect([session.jobs('plan').length, session.jobs('check-plan').length]).toEqual([1, 1]);
  session.press('esc esc left enter').finish('plan', { type: 'planned', plan: plan() }).press('enter');
  expect(session.jobs('check-plan')[1].plan.review.marks).toEqual([mark('Switch')]);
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
  [{}, '❯ Impact'],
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
    /~ routekit[^]*\? Its type is any[^]*Not checked: routekit/,
  );
  expect(driveReview(plan()).frame()).toContain('This plan has not been checked.');
});

test('findings stand under their upgrade, the worst first, and one cause of a gap is one row', () => {
  const use = (line) => ({
    file: 'a.js',
    line,
    column: 1,
    package: 'lint',
    workspace: '.',
    reason: '',
    message: 'Any.',
  });
  const config = [{ file: '.lintrc', line: 2, column: 3, via: 'config' }];
  const review = {
    verdicts: [verdict('breaks'), verdict('review', { name: 'lint' })],
    findings: [
      finding('rule', { package: 'lint', level: 'possible', sites: config }),
      finding('x', { summary: 'routekit 2.0.0 no longer exports `x`', brief: 'no longer exports `x`' }),
      ...['one', 'two'].map((id) => finding(id, { impacted: false, level: 'possible', sites: [] })),
    ],
    coverage: coverage({ unchecked: [use(1), use(2)] }),
  };
  const session = driveReview(checkedPlan(review), 80, 30).press('enter');
  const rows = () => session.frame().replace(/ {2,}/g, '  ').split('\n');
  expect(rows()[1]).toContain('1 to review · 1 breaks · 2 lines to mend');
  expect(rows().slice(3, 9)).toEqual([
    ' ✗ routekit 1.0.0 → 2.0.0  2 lines',
    ' ❯ ○ no longer exports `x`  ✗ 2',
    '  · 2 notes match none of your code',
    ' ~ lint  1 to review',
    '  ○ rule is gone  config ~ 1',
    '  ? Any.  2',
  ]);
  session.press('/ . l i n t r c');
  expect(rows().slice(3, 5)).toEqual([' ~ lint  1 to review', ' ❯ ○ rule is gone  config ~ 1']);
});

test('the files of a large map are folded under its upgrades', () => {
  const { impactMap } = checkedPlan().review;
  const modules = Array.from({ length: 300 }, (_, index) => ({ ...impactMap.modules[2], path: `src/${index}.ts` }));
  const session = driveReview(checkedPlan({ impactMap: { ...impactMap, modules } }));
  expect(session.frame()).toMatch(/f shows 300 files[^]*1 of 3\n/);
  expect(session.press('f').frame()).toContain('src/0.ts');
});

test('edits are checked one at a time, and marks made meanwhile stay', () => {
  const edit = { type: 'files-changed', paths: ['/shop/src/app.ts'] };
  const session = checked().press('enter').send(edit, edit).press('j w k');
  expect(session.jobs('recheck')).toHaveLength(1);
  const findings = [finding('useHistory', { sites: [{ file: 'src/app.ts', line: 3, column: 1 }] })];
  session.finish('recheck', { type: 'plan-rechecked', dropped: [], plan: checkedPlan({ findings }) });
  expect(session.frame()).toMatch(/❯ ! useHistory is gone[^]*1 line breaks now, and 2 did/);
  expect(session.state.review.plan.review.impactMapConfirmed).toBe(true);
  expect(session.jobs('recheck')).toHaveLength(2);
});

test("saving the plan is no edit of the user's", () => {
  const session = driveReview(checkedPlan()).send({ type: 'files-changed', paths: ['plan.json'] });
  expect([session.jobs('watch').length, session.jobs('recheck').length]).toEqual([1, 0]);
});

test('a pin is asked about until it is answered, and only where nobody has said', () => {
  const stored = ({ effects }) => effects.flatMap(({ type, value }) => (type === 'store-keep-operator' ? [value] : []));
  const planning = (keys, keepOperator = null, fields = {}) =>
    driveSession()
      .send({ type: 'preferences', keepOperator })
      .finish('list', listed([candidate('routekit', fields)]))
      .press(keys);
  const question = 'Keep the ^ of routekit ^1.0.0?';
  const exact = { wanted: '1.0.0', declarations: [{ workspace: '.', field: '', range: '1.0.0', catalog: null }] };
  const sessions = [
    planning('right right enter'),
    planning('right enter'),
    planning('right right enter', false),
    planning('right right enter', null, exact),
  ];
  expect(sessions.map((session) => session.frame().includes(question))).toEqual([true, false, false, false]);

  const kept = planning('right right enter y');
  expect([stored(kept), kept.jobs('plan').map(({ request }) => request.keepOperator)]).toEqual([[true], [false, true]]);
  const pinned = planning('right right enter n j');
  expect([stored(pinned), pinned.jobs('plan').length]).toEqual([[false], 1]);
  expect(pinned.frame()).not.toContain(question);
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
  expect(frameWith({})).toMatch(/1 package holds back routekit[^]*datepick holds routekit back/);
  const own = frameWith({
    holder: 'routekit',
    chain: ['.', 'routekit@2.0.0'],
    message: 'routekit@2.0.0 needs viewlib ^19.',
  });
  expect(own).toMatch(/1 peer conflict with routekit[^]*! routekit@2.0.0 needs viewlib/);
  expect(own).not.toContain('hold');
});
