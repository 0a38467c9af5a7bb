import { expect, test } from 'vitest';
import { PENDING, blocker, candidate, coverage, finding, listed, plan, verdict } from './documents.ts';
import { driveSession } from './driver.tsx';

const withRows = (candidates, ...size) => driveSession(...size).finish('list', listed(candidates));
const selected = (session) => session.selected();
const names = ({ state }) => state.list.rows.map(({ name }) => name).join('');

test('space takes the in-range version where there is one, and the arrows stop at both ends', () => {
  const session = withRows([candidate('a'), candidate('b', { wanted: '1.0.0' })]);
  expect(selected(session)).toEqual([]);
  expect(selected(session.press('space j space'))).toEqual(['a@1.1.0', 'b@2.0.0']);
  expect(selected(session.press('space k right right'))).toEqual(['a@2.0.0']);
  expect(selected(session.press('left'))).toEqual(['a@1.1.0']);
  expect(selected(session.press('left left'))).toEqual([]);
});

test('a selects the in-range upgrades in view, and never lowers a choice', () => {
  const session = withRows(['ax', 'bx', 'c'].map((name) => candidate(name))).press('right right / x enter a');
  expect(selected(session)).toEqual(['ax@2.0.0', 'bx@1.1.0']);
  expect(selected(session.press('a'))).toEqual(['ax@2.0.0']);
});

test('a filter puts the cursor on its exact match, and clearing it keeps the cursor there', () => {
  const session = withRows(['qa-dom', 'other', 'qa'].map((name) => candidate(name))).press('/ q a enter');
  expect(session.frame()).not.toContain('other');
  expect(session.press('esc').frame()).toMatch(/○ other.*\n ❯ ○ qa /);
  expect(session.press('/ z').frame()).toContain('Nothing here matches "z"');
  expect(session.effects).not.toContainEqual({ type: 'quit' });
});

test('once the user has moved, rows hold still until the list is whole, and the cursor follows its package', () => {
  const session = driveSession().send(
    listed(
      [...'abc'].map((name) => candidate(name, PENDING)),
      false,
    ),
  );
  expect(names(session.send(listed([candidate('b'), candidate('a', PENDING), candidate('c', PENDING)], false)))).toBe(
    'bac',
  );
  session.press('j j').send(listed([candidate('c'), candidate('b')], false));
  expect(names(session)).toBe('bac');
  expect(session.frame()).toMatch(/○ a .*up to date/);
  expect(names(session.finish('list', listed([candidate('c'), candidate('b')])))).toBe('cb');
  expect(session.frame()).toContain('❯ ○ c ');
});

test('nothing is said about use before the source is scanned', () => {
  const session = driveSession().send(listed([candidate('a', { ...PENDING, use: 'no-import-found' })], false));
  expect(session.frame()).not.toContain('No import found');
  expect(session.press('space').frame()).toContain('a has not been looked up yet.');
});

test('a key that can do nothing says why, until the next key', () => {
  const session = withRows([candidate('a')]);
  expect(session.press('enter').frame()).toContain('! Nothing is selected.');
  expect(session.press('j').frame()).not.toContain('Nothing is selected.');
  expect(session.press('?').frame()).toContain('Not now: Nothing is selected.');
});

function checked(session, keys, report) {
  const { job } = session.press(keys).effects.at(-1);
  const whole = {
    verdicts: [verdict('breaks')],
    findings: [],
    coverage: coverage(),
    blockers: [],
    targets: [],
    highestClean: {},
    ...report,
  };
  return session.finish('check-row', { type: 'row-checked', row: job.row, version: job.version, report: whole });
}

test.for([
  [{ findings: [finding('x'), finding('y', { level: 'possible' })] }, '✗ 1 break'],
  [{ verdicts: [verdict('review')], findings: [finding('y', { level: 'possible' })] }, '~ review'],
  [{ verdicts: [verdict('clear')], findings: [finding('y', { level: 'deprecated' })] }, '✓ clear'],
  [{ verdicts: [verdict('clear'), verdict('unknown')] }, '? unknown'],
  [{ verdicts: [verdict('clear', { installs: false })], blockers: [blocker()] }, '! blocked'],
  [{ findings: [finding('x')], targets: [{ name: 'a' }, { name: 'b', to: '2.0.0' }] }, '✗ 1 break (+1 pkg)'],
])('a check leaves its verdict in the row, for that version only (%#)', ([report, drawn]) => {
  const session = checked(withRows([candidate('a')]), 'c', report);
  expect(session.frame().split('\n')[4]).toContain(drawn);
  expect(session.press('space').frame()).not.toContain(drawn);
});

test('a long message wraps, and takes its rows from the panes', () => {
  const message = `${'The registry did not answer. '.repeat(5)}Check the network.`;
  const frame = withRows([candidate('a')])
    .send({ type: 'failed', message })
    .frame();
  expect(frame).toMatch(/Check\s+the network\./);
  expect(frame.split('\n')).toHaveLength(24);
});

test('a refusal goes when the work that caused it ends', () => {
  const session = withRows([candidate('a')]).press('space enter enter');
  expect(session.frame()).toContain('still resolving');
  expect(session.finish('plan', { type: 'planned', plan: plan() }).frame()).not.toContain('still resolving');
});

test('one key selects the highest clean version', () => {
  const session = checked(withRows([candidate('a')]), 'f', { highestClean: { a: '1.7.0' } });
  expect(session.jobs('check-row')[0]).toMatchObject({ version: '2.0.0', highestClean: true });
  expect(session.press('s').frame()).toMatch(/● a .*\[1\.7\.0\]/);
});

test('keys stay live during a check, and esc cancels it', () => {
  const session = withRows([candidate('a'), candidate('b')]).press('c j space');
  expect(session.frame()).toMatch(/○ a .*checking…\n ❯ ● b/);
  expect(session.press('esc').effects.at(-1)).toEqual({ type: 'cancel', name: 'check-row' });
});

test('neither a version nor a name is clipped while there is room', () => {
  const latest = '19.0.0-rc-de68d2f4-20241204';
  const long = candidate('@a-very-long-scope/with-a-very-long-name', {
    current: '18.19.130',
    wanted: '18.19.131',
    latest: '100.100.100',
  });
  const list = withRows([long, candidate('react', { latest })], 60, 12)
    .frame()
    .split('\n')
    .slice(4, 6);
  expect(list).toEqual([
    expect.stringMatching(/@a-very-long-scope\/with-a-very-long-name +→ 100\.100\.100/),
    expect.stringContaining(latest),
  ]);
});

test('of 2,000 rows, only those in view are drawn', () => {
  const session = withRows(Array.from({ length: 2000 }, (_, index) => candidate(`p${index}`))).press('G pageup');
  expect(session.frame()).toContain('❯ ○ p1989');
  expect(session.frame().split('\n')).toHaveLength(24);
});

test('the detail lists the first uses outside the code, with their lines', () => {
  const tooling = [
    { by: 'config', file: '.lintrc', line: 1, column: 1, isOwn: true },
    { by: 'script', file: 'package.json', line: 7, column: 15, script: 'check' },
  ];
  const frame = withRows([candidate('lint', { use: 'scripts', toolingSites: 5, tooling })], 140, 40).frame();
  expect(frame).toMatch(/\.lintrc:1 +its config.*\n.*package\.json:7 +script check.*\n.*and 3 more/);
});

test("pins move inside their major, and what selects by itself keeps to holds and the project's Node", () => {
  const stays = { range: null, patch: null, minor: null, latest: null };
  const flags = [{ code: 'needs-newer-node', version: '3.0.0', message: '3.0.0 needs Node 22' }];
  const held = { range: null, reason: 'CommonJS', source: 'renovate.json', until: null };
  const rows = () =>
    withRows([
      candidate('pin', {
        wanted: '1.0.0',
        latest: '3.0.0',
        flags,
        highestForNode: '2.5.0',
        upTo: { ...stays, minor: '1.9.0', latest: '2.5.0' },
      }),
      candidate('kept', { held, upTo: stays }),
      candidate('free'),
    ]);
  expect(rows().frame()).toMatch(/○ pin +1.0.0 +– +3.0.0 .*2.5.0 fits\n +– kept .*held: CommonJS/);
  expect(
    rows()
      .frame()
      .match(/needs Node/g),
  ).toHaveLength(1);
  expect(rows().press('j').frame()).toContain('held by renovate.json (CommonJS)');
  expect(['a', 'm', 'space', 'right', 'right right right'].map((keys) => selected(rows().press(keys)))).toEqual([
    ['free@1.1.0'],
    ['free@1.1.0', 'pin@1.9.0'],
    ['pin@2.5.0'],
    ['pin@1.9.0'],
    ['pin@3.0.0'],
  ]);
});

test('a name that is a little longer than the rest keeps to its column, and "too new" names its version', () => {
  const withheld = { code: 'withheld', version: '3.0.0', message: '3.0.0 is withheld' };
  const names = [...'abcdefgh'].map((letter) => `@typescript-eslint/${letter.repeat(4)}`);
  const rows = [candidate('@typescript-eslint/eslint-plugin'), candidate('young', { flags: [withheld] })];
  for (const columns of [80, 130]) {
    const frame = driveSession(columns, 30)
      .finish('list', listed([...rows, ...names.map((name) => candidate(name))]))
      .frame();
    expect(new Set(frame.match(/^.*○ \S+ +(?=1\.0\.0)/gm).map(({ length }) => length)).size).toBe(1);
    expect(frame).toMatch(/young .* 3\.0\.0 too new/);
  }
});

test('a name that pushes its cells aside joins its versions with an arrow', () => {
  const long = `@scope/${'n'.repeat(30)}`;
  const rows = [...Array.from({ length: 40 }, (_, index) => candidate(`short${index}`)), candidate(long)];
  expect(withRows(rows, 64, 24).press('G').frame()).toMatch(new RegExp(`${long} +1\\.0\\.0 → 2\\.0\\.0`));
});
