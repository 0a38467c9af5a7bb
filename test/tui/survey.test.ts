import { expect, test } from 'vitest';
import { PENDING, candidate, checkedPlan, listed, plan, surveyGroup, surveyed, verdict } from './documents.ts';
import { driveSession } from './driver.tsx';

const NAMES = ['routekit', 'viewlib', 'viewlib-dom', 'lintkit', 'netcall', 'datepick'];
const stuck = { code: 'peer-conflict', message: 'No release of oldkit accepts it.', package: 'datepick', blocks: true };
const GROUPS = [
  surveyGroup('routekit', 'breaks', { repairableLines: 9, highestClear: ['routekit@1.1.0'] }),
  surveyGroup('viewlib', 'clear', { others: ['viewlib-dom'] }),
  surveyGroup('lintkit', 'review', { leads: 1, files: 1, installs: false, after: ['viewlib'] }),
  surveyGroup('netcall', 'unknown'),
  surveyGroup('datepick', 'clear', { installs: false, reasons: [stuck], highestClear: [] }),
];
const CLEAR = ['routekit@1.1.0', 'viewlib-dom@2.0.0', 'viewlib@2.0.0'];

const rows = (fields = {}) => listed(NAMES.map((name) => candidate(name, fields[name])));
const opened = (columns = 130, fields = {}) => driveSession(columns, 30).finish('list', rows(fields));
const judged = (...args) =>
  opened(...args)
    .press('S')
    .finish('survey', surveyed(GROUPS));
const inView = (session) => [...session.frame().matchAll(/^ (?:❯| ) [○●–] (\S+)/gm)].map(([, name]) => name);

test('verdicts fill a column as they arrive, and keys work meanwhile', () => {
  const session = opened().press('S');
  session.send(surveyed(GROUPS.slice(0, 1), GROUPS.slice(1)), {
    type: 'progress',
    name: 'survey',
    progress: { stage: 'survey', message: 'Checking upgrades', done: 1, total: 5 },
  });
  const frame = session.press('j j j j space').frame();
  expect(frame).toContain('6 upgrades: 1 breaks · 5 checking');
  expect(frame).toMatch(/routekit .*✗ 14 lines, 9 repairable.*\n.*viewlib .*checking…/);
  expect(frame).toContain('Checking upgrades 1/5 · 1 selected');
  expect(session.finish('survey', surveyed(GROUPS)).frame()).toContain(
    '6 upgrades: 2 clear · 1 to review · 1 breaks · 1 unknown · 1 blocked',
  );
  expect(inView(session)).toEqual(NAMES);
});

test('a group that waits for another is blocked only by what that leaves in the way', () => {
  const lifted = { ...stuck, message: 'Today viewlib refuses it.', package: 'routekit', remedy: ['viewlib@2.0.0'] };
  const frameWith = (reasons) =>
    opened()
      .press('S')
      .finish('survey', surveyed([surveyGroup('routekit', 'clear', { installs: false, after: ['viewlib'], reasons })]))
      .frame();
  expect(frameWith([lifted])).not.toMatch(/blocked|refuses it/);
  const frame = frameWith([lifted, { ...stuck, package: 'routekit' }]);
  expect(frame).toMatch(/routekit .*! blocked[^]*No release of oldkit/);
  expect(frame).not.toContain('refuses it');
});

test("the details of a row lead with the selected version's verdict", () => {
  const frame = judged(80).press('s').frame();
  expect(frame).toMatch(/routekit 1\.0\.0 → 1\.1\.0\n ✓ clear\n\n ✗ breaks at 2\.0\.0/);
  expect(frame).not.toContain('s selects it');
});

test('known verdicts show before the registry has answered, and without a survey', () => {
  const session = driveSession()
    .send(listed([candidate('viewlib', PENDING)], false))
    .finish('known-verdicts', { ...surveyed(GROUPS.slice(1, 2)), isWhole: false });
  expect(session.frame()).toMatch(/○ viewlib .*✓ clear at 2\.0\.0/);
  expect(session.finish('list', rows()).frame()).toContain('2 clear · 4 to survey');
  expect([session.jobs('known-verdicts').length, session.jobs('survey').length]).toEqual([1, 0]);
});

test('the detail says what is clear, what must land first, and what holds an upgrade back', () => {
  const session = judged(200);
  expect(session.frame()).toMatch(/breaks 14 lines in 6 files[^]*Clear up to 1\.1\.0/);
  expect(session.press('j j j').frame()).toContain('Needs viewlib 2.0.0 first.');
  expect(session.press('G').frame()).toContain('No release of oldkit accepts it.');
});

test('rows can be filtered and ordered by verdict, and go back to their rank', () => {
  const session = judged();
  expect(inView(session.press('F'))).toEqual(['viewlib', 'viewlib-dom']);
  expect(inView(session.press('F F'))).toEqual(['routekit']);
  expect(inView(session.press('esc / b l o c k e d enter'))).toEqual(['datepick']);
  expect(inView(session.press('esc O')).join(' ')).toBe('viewlib viewlib-dom datepick lintkit netcall routekit');
  expect(inView(session.press('O'))).toEqual(NAMES);
});

test('a row is selected with its group, and with the groups that must land first', () => {
  expect(judged().press('j right right').selected()).toEqual(CLEAR.slice(1));
  expect(judged().press('j right right space').selected()).toEqual([]);
  expect(judged().press('j j j right right').selected()).toEqual(['lintkit@2.0.0', ...CLEAR.slice(1)]);
});

test('S, A and enter in one burst plan all that is clear, once the survey has ended', () => {
  const session = driveSession().press('S A enter').finish('list', rows());
  session.send(surveyed(GROUPS.slice(1, 2), [GROUPS[0], ...GROUPS.slice(2)]));
  expect([session.selected(), session.jobs('plan')]).toEqual([CLEAR.slice(1), []]);
  session.finish('survey', surveyed(GROUPS));
  expect(session.selected()).toEqual(CLEAR);
  expect(session.jobs('plan')).toMatchObject([{ request: { surveyed: { groups: GROUPS } } }]);

  // The library has left out what was not clear together, and the selection follows.
  session.finish('plan', { type: 'planned', plan: checkedPlan({ findings: [], verdicts: [verdict('clear')] }) });
  expect(session.frame()).toContain('Ready · 1 target · ✓ clear');
  expect([session.selected(), session.jobs('check-plan')]).toEqual([['routekit@2.0.0'], []]);
});

test('a selection that the user has changed after A is planned as it is, and checked as a whole', () => {
  const session = judged().press('A space enter');
  expect(session.jobs('plan')[0].request).toMatchObject({ surveyed: null, picks: [{}, {}] });
  expect(session.finish('plan', { type: 'planned', plan: plan() }).jobs('check-plan')).toHaveLength(1);
});

test('part of a survey that was cancelled or failed is never planned, and it does not start again by itself', () => {
  const failure = { type: 'job-failed', name: 'survey', code: 'network', message: 'No answer.', hint: null };
  for (const stop of [(session) => session.press('esc'), (session) => session.send(failure)]) {
    const session = stop(
      opened()
        .press('A enter')
        .send(surveyed(GROUPS.slice(1, 2), GROUPS.slice(2))),
    );
    session.send({ type: 'files-changed', paths: ['/shop/a.ts'] });
    expect([session.jobs('plan').length, session.jobs('survey').length]).toEqual([0, 1]);
    expect(session.press('S').jobs('survey')).toHaveLength(2);
  }
});

test('no verdict outlives a change to the source, not even one that is on its way', () => {
  const changed = { type: 'files-changed', paths: ['/shop/a.ts'] };
  const session = judged().send(changed);
  expect([session.frame().includes('✓ clear'), session.jobs('survey').length]).toEqual([false, 2]);
  session.send(changed).finish('survey', surveyed(GROUPS));
  expect([session.frame().includes('✓ clear'), session.jobs('survey').length]).toEqual([false, 3]);
  expect(session.finish('survey', surveyed(GROUPS)).frame()).toContain('✓ clear');
});

const advisory = { id: 1, name: 'netcall', version: '1.0.0', severity: 'high', title: 'Leaks', url: '', range: '<2' };
function advisories(fields = {}) {
  const dependencies = [{ root: '.', name: 'netcall', version: '1.0.0', workspaces: ['.'], advisories: [advisory] }];
  return { type: 'advisories', advisories: { availability: 'known', dependencies, total: 1, unknown: [], ...fields } };
}

test('advisories are asked for after the rows are there, mark them, and are never none for lack of an answer', () => {
  const session = driveSession(80, 30).send({ ...rows(), isWhole: false });
  expect(session.jobs('advisories')).toEqual([]);
  session.finish('list', rows()).finish('advisories', advisories());
  expect(session.frame()).toMatch(/⚑ 1[^]*netcall .*⚑ high/);
  expect([inView(session.press('F')), session.jobs('held-cures')]).toEqual([['netcall'], []]);
  expect(session.frame()).toContain('netcall@1.0.0: Leaks (high)');

  const unknown = [{ code: 'network', message: 'The registry did not answer.' }];
  const silent = opened().finish(
    'advisories',
    advisories({ availability: 'unknown', dependencies: [], total: 0, unknown }),
  );
  expect(silent.frame()).toContain('advisories unknown');
  expect(silent.press('w').frame()).toContain('The registry did not answer.');
});

test('h asks for a reason, unselects the row, and on a held row lifts the hold', () => {
  const session = opened().press('space h enter');
  expect([session.frame().includes('A hold needs a reason'), session.jobs('hold')]).toEqual([true, []]);
  const [job] = session.press('C J S enter').jobs('hold');
  expect(job).toMatchObject({ row: { name: 'routekit' }, reason: 'CJS' });
  session.finish('hold', { type: 'held', row: job.row, file: 'apm.config.json', isLifted: false });
  const held = { range: null, reason: 'CJS', source: 'apm.config.json', until: null };
  expect(session.finish('list', rows({ routekit: { held } })).frame()).toMatch(/– routekit .*held: CJS/);
  expect(session.selected()).toEqual([]);
  expect(session.press('h').jobs('hold')[1].reason).toBeNull();
});

test('a hold stands in place of the verdict, and one that ran out or hides a cure is pointed out', () => {
  const held = { range: '<2', reason: null, source: 'renovate.json', until: null };
  const flags = [{ code: 'hold-expired', version: null, message: 'Its hold ran out on 2020-01-01.' }];
  const session = judged(80, { routekit: { held }, netcall: { held }, viewlib: { flags } });
  expect(session.frame()).toMatch(/2 held[^]*routekit .*held: renovate\.json.*\n.*viewlib .*hold ran out/);
  const heldCures = [{ ...advisory, fix: ['netcall@2.0.0'], cure: { held: { ...held, name: 'netcall' } } }];
  session.finish('advisories', advisories()).finish('held-cures', { type: 'held-cures', heldCures });
  expect(session.jobs('held-cures')).toHaveLength(1);
  expect(session.press('G k').frame()).toMatch(/netcall .*hold hides a cure[^]*the cure, netcall@2\.0\.0,/);
});
