import { expect, test } from 'vitest';
import { withPlannedRepairs } from '../../src/plan-file/repairs.ts';
import { farewell } from '../../src/tui/farewell.ts';
import { candidate, checkedPlan, listed, plan } from './documents.ts';
import { driveBranch, driveReview, driveSession } from './driver.tsx';

const offer = (id, standing, doubt = null) => ({
  id: `edit ${id}`,
  standing,
  targets: ['routekit'],
  files: ['src/app.ts'],
  findings: [id],
  summary: `${id} is gone`,
  evidence: ['The old wrapper calls it.'],
  lines: [1, 4],
  doubt,
  packages: [],
  diffs: [{ path: 'src/app.ts', diff: `@@ -4 +4 @@\n-${id}();\n+successor();\n` }],
});
const OFFERS = {
  edits: [offer('Switch', 'proved'), offer('useHistory', 'suggested', 'Only the types agree.')],
  work: [{ finding: 'useHistory', before: 'useHistory(): History', after: null, guidance: 'Use useNavigate.' }],
};
const editedPlan = () =>
  withPlannedRepairs(checkedPlan(), {
    files: [{ path: 'src/app.ts', before: 'Switch();\n', after: 'written();\n' }],
    edits: [OFFERS.edits[0]],
    packages: [],
  });

const toFindings = (session) =>
  session
    .finish('plan', { type: 'planned', plan: plan() })
    .press('enter')
    .finish('check-plan', { type: 'plan-checked', plan: checkedPlan() })
    .finish('offers', { type: 'offers', offers: OFFERS })
    .press('enter');
const atFindings = () =>
  toFindings(
    driveSession(130, 40)
      .finish('list', listed([candidate('routekit'), candidate('viewlib')]))
      .press('right right enter'),
  );
const taken = (session) => session.jobs('take-edits').at(-1)?.ids;

test('a finding shows its edit as a diff, which t takes or leaves, and T takes no suggestion', () => {
  const session = atFindings();
  expect(session.frame()).toMatch(/t takes it[^]*-Switch\(\);\n.*\+successor\(\);[^]*Evidence: The old wrapper/);
  expect(taken(session.press('t'))).toEqual(['edit Switch']);
  expect(taken(session.press('t'))).toEqual([]);
  expect(session.press('j').frame()).toMatch(/Only the types agree[^]*Use useNavigate[^]*useHistory\(\): History/);
  expect(taken(session.press('T'))).toEqual(['edit Switch']);
  expect(taken(session.press('t'))).toEqual(['edit Switch', 'edit useHistory']);
});

test('T during the search for edits takes the proved ones when it ends', () => {
  const session = driveReview(checkedPlan()).press('enter T');
  expect(session.press('5 j enter').frame()).toContain('still looking for the edits');
  expect([session.jobs('take-edits'), session.jobs('preview-apply')]).toEqual([[], []]);
  expect(taken(session.finish('offers', { type: 'offers', offers: OFFERS }))).toEqual(['edit Switch']);
});

test('a check of an edited file does not wait for the search for edits, which then starts again', () => {
  const session = driveReview(checkedPlan()).press('enter');
  expect(session.frame()).toContain('Looking for edits');
  session.send({ type: 'files-changed', paths: ['/shop/src/app.ts'] });
  expect(session.state.effects).toMatchObject([{ type: 'cancel', name: 'offers' }, { job: { name: 'recheck' } }]);
  session.finish('recheck', { type: 'plan-rechecked', plan: checkedPlan(), dropped: [] });
  expect(session.jobs('offers')).toHaveLength(2);
});

test('a taken edit is saved with the plan, is not dropped by q, and returns with the next plan', () => {
  const session = atFindings().press('t j space').finish('take-edits', { type: 'edits-taken', plan: editedPlan() });
  expect(session.press('q').frame()).toContain('Your edits are not saved.');
  expect(session.press('x enter').effects.at(-1).plan).toMatchObject({
    repairs: { edits: [{ id: 'edit Switch' }] },
    review: { marks: [{ id: 'useHistory' }] },
  });
  toFindings(session.press('esc esc R'));
  expect(session.jobs('take-edits').map(({ ids }) => ids)).toEqual([['edit Switch'], ['edit Switch']]);
});

test("someone else's plan says that it edits source, and opens on the text that it would write", () => {
  expect(driveReview(editedPlan(), 130).frame()).toMatch(/\+written\(\);[^]*This plan also edits 1 source file/);
});

test('try runs only the scripts that are typed, asks about install scripts, and goes on with what passes', () => {
  const session = atFindings().press('enter enter k enter enter');
  expect(session.jobs('try')).toEqual([]);
  const undecided = { code: 'scripts-undecided', message: 'This replaces a build.', hint: 'Pass --run-scripts.' };
  session.press('t e s t enter').send({ type: 'job-failed', name: 'try', ...undecided });
  expect(session.frame()).not.toContain('--run-scripts');
  expect(session.press('i').jobs('try')).toMatchObject([
    { scripts: ['test'] },
    { scripts: ['test'], runScripts: false },
  ]);

  const move = (name) => ({ name, from: '1.0.0', to: '2.0.0' });
  const culprit = { script: 'test', output: '1 failing', timedOut: false, targets: [move('routekit')], groups: [[]] };
  const report = {
    status: 'failed',
    scripts: ['test'],
    culprits: [culprit],
    kept: [move('viewlib')],
    leftOut: [],
    unreliable: [],
    warnings: [],
  };
  const kept = plan({ targets: [{ ...plan().targets[0], name: 'viewlib' }] });
  session.finish('try', { type: 'tried', trial: { report, plan: kept } });
  expect(session.frame()).toMatch(/fails with routekit 1.0.0 → 2.0.0[^]*1 failing/);
  session.press('j enter');
  expect([session.selected(), session.jobs('check-plan').at(-1).plan.targets]).toEqual([
    ['viewlib@2.0.0'],
    kept.targets,
  ]);
});

test('a branch opens on its findings, which refresh, and has no plan to save or apply', () => {
  const session = driveBranch('main').finish('check-branch', { type: 'plan-checked', plan: checkedPlan() });
  expect(session.frame()).toMatch(/since main[^]*❯ ○ Switch is gone/);
  expect(session.press('x').frame()).toContain('there is no plan to save');
  expect(session.press('enter enter').frame()).not.toContain('Apply');
  expect(farewell(session.state).text).toContain('apm fix --base main');
  expect(session.send({ type: 'files-changed', paths: ['/shop/a.ts'] }).jobs('recheck')).toMatchObject([
    { base: 'main' },
  ]);
});

test("a branch's edits are taken like a plan's, outlast a new check, and are written from the last step", () => {
  const offered = { type: 'offers', offers: OFFERS };
  const session = driveBranch('main').finish('check-branch', { type: 'plan-checked', plan: checkedPlan() });
  expect(session.finish('offers', offered).frame()).toMatch(/t takes it[^]*\+successor/);
  expect(session.press('j t q').frame()).toContain('Your edits are not saved. Repair');
  session.send({ type: 'files-changed', paths: ['/shop/a.ts'] });
  session.finish('recheck', { type: 'plan-rechecked', plan: checkedPlan(), dropped: [] }).finish('offers', offered);
  expect(session.press('5 k').frame()).toContain('Writes the 1 edit that you took');
  expect(session.press('enter').jobs('preview-apply')).toMatchObject([
    { base: 'main', plan: { repairs: { edits: [{ id: 'edit useHistory' }] } } },
  ]);
});

test('a number goes straight to its step, and a step past the plan starts the check', () => {
  const session = driveSession()
    .finish('list', listed([candidate('routekit')]))
    .press('right right enter')
    .finish('plan', { type: 'planned', plan: plan() });
  expect(session.press('5').frame()).toContain('[5 Finish]');
  expect(session.jobs('check-plan')).toHaveLength(1);
  expect(session.press('1').frame()).toContain('[1 Select]');
});

test('edits that an apply has written are not called unsaved', () => {
  const session = atFindings().press('t').finish('take-edits', { type: 'edits-taken', plan: editedPlan() });
  session.send({ type: 'apply-outcome', outcome: { apply: { status: 'applied' } } });
  expect(session.press('q').effects.at(-1)).toEqual({ type: 'quit' });
});
