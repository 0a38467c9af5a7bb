// node bin/dev/score.js FOLDER [CASE…] scores the built `apm check` on a folder of upgrade cases. It needs the registry.
// A whole folder that test/cases/floors.json names must reach its floors.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { belowFloor, scoreCase, sumOf } from './case-score.js';
import { repository } from './repository.js';

const TRUTH = 'truth.json';
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function stop(message) {
  console.error(message);
  process.exit(2);
}

/** Checks a writable copy of the case that lacks the answer. */
function check(source, upgrade) {
  const cwd = mkdtempSync(join(tmpdir(), 'apm-score-'));
  try {
    for (const path of readdirSync(source, { recursive: true })) {
      if (path === TRUTH || !statSync(join(source, path)).isFile()) continue;
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), readFileSync(join(source, path)));
    }
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [join(repository, 'bin/apm.js'), 'check', ...upgrade, '--json'],
      { cwd, env: { ...process.env, APM_REMOTE_NOTES: '0' }, encoding: 'utf8', maxBuffer: Infinity, timeout: 600_000 },
    );
    const document = stdout.startsWith('{') ? JSON.parse(stdout) : {};
    if (!document.findings) console.error(document.error?.message ?? stderr);
    return { status, report: document.findings ? document : null };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function floorsOf(folder) {
  const isSame = (path) => existsSync(path) && realpathSync(path) === realpathSync(folder);
  const sets = Object.entries(readJson(repository, 'test/cases/floors.json'));
  return sets.find(([path]) => isSame(join(repository, path)))?.[1] ?? {};
}

const [folder, ...chosen] = process.argv.slice(2);
if (!folder || !existsSync(folder)) stop('Usage: node bin/dev/score.js FOLDER [CASE…]');
const cases = readdirSync(folder).filter((name) => existsSync(join(folder, name, TRUTH)));
const stranger = chosen.find((name) => !cases.includes(name));
if (stranger || cases.length === 0) stop(`${folder} has no case${stranger ? ` named ${stranger}` : 's'}.`);

const scores = (chosen.length > 0 ? chosen : cases).map((name) => {
  const truth = readJson(folder, name, TRUTH);
  const score = scoreCase(truth, check(join(folder, name), truth.upgrade));
  console.log([`${name}: ${score.figures['breaks proved'].join(' of ')} proved`, ...score.faults].join('\n  '));
  return score;
});

const figures = sumOf(scores);
const floors = chosen.length > 0 ? {} : floorsOf(folder);
const low = belowFloor(figures, floors);
console.log(`\n${folder}`);
for (const name of new Set([...Object.keys(figures), ...low])) {
  const floor = floors[name]
    ? ` (${low.includes(name) ? 'BELOW its floor of' : 'floor'} ${floors[name].join(' of ')})`
    : '';
  console.log(`  ${name}: ${figures[name]?.join(' of ') ?? 'not measured'}${floor}`);
}
process.exitCode = low.length > 0 ? 1 : 0;
