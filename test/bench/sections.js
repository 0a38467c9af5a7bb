import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { GENERATED_PREFIX, generateMonorepo } from './generated.js';
import { compare, forgetAnswers, median, percentile, report, runOnce } from './measure.js';
import { repairs } from './repairs.js';
import { inspectorLatencies, keyLatencies, runSession, timeToOutput } from './session.js';
import { survey, surveyScaling } from './survey.js';
import { APM, copyOfDemo } from './tools.js';
import { check } from './upgrade.js';

const MONOREPO = { workspaces: 300, names: 1000, files: 10_000 };
const listsDemo = (output) => ['react-redux', 'typescript', 'vitest', 'zod'].every((name) => output.includes(name));
const listsGenerated = (output) => output.includes(`${GENERATED_PREFIX}99`) && output.includes('3.19.0');
const apmList = (cwd, lists, label = 'apm list') => ({
  label,
  command: [...APM, 'list'],
  cwd,
  isRight: (output) => lists(output) && !output.includes('unknown'),
});

const generated = ({ scratch }, size) => generateMonorepo(mkdtempSync(join(scratch, 'generated-')), size);

function list(bench) {
  const { peers, newEnvironment } = bench;
  const cwd = copyOfDemo(bench);
  const peer = ({ label, start }, args, directory = cwd) => ({
    label: `${label} ${args.join(' ')}`.trim(),
    command: [...start, ...args],
    cwd: directory,
    isRight: listsDemo,
  });
  // pnpm and Bun list only from a lock of their own.
  const lockedBy = ({ start: [file] }, args) => {
    const copy = copyOfDemo(bench);
    execFileSync(file, args, { cwd: copy, env: newEnvironment(), stdio: 'ignore' });
    rmSync(join(copy, 'package-lock.json'));
    return copy;
  };
  const managers = [
    peer(peers.npm, ['outdated', '--include=dev']),
    peer(peers.pnpm, ['outdated'], lockedBy(peers.pnpm, ['import'])),
    peer(peers.bun, ['outdated'], lockedBy(peers.bun, ['install', '--lockfile-only'])),
  ];
  // Without node_modules, npm lists no devDependencies.
  managers[0].isRight = (output) => output.includes('react-redux');
  const taze = peer(peers.taze, ['major', '--request-timeout', '60000']);
  report(
    'list, cold cache',
    compare([apmList(cwd, listsDemo), peer(peers.ncu, []), taze, ...managers], { ...bench, warm: false }),
  );
  report(
    'list, warm cache',
    compare([apmList(cwd, listsDemo), peer(peers.ncu, ['--cache']), taze, ...managers], { ...bench, warm: true }),
  );
}

async function firstFrame({ runs, newEnvironment }, title, cwd, text) {
  const samples = { apm: [], first: [], node: [] };
  // apm saves its bytecode as its second run ends.
  const used = newEnvironment();
  for (let run = 0; run < 2; run++) await runSession(APM, cwd, used, text);
  for (let run = 0; run < runs; run++) {
    samples.apm.push(await timeToOutput(APM, cwd, used, text));
    samples.first.push(await timeToOutput(APM, cwd, newEnvironment(), text));
    samples.node.push(
      await timeToOutput([process.execPath, '-e', 'process.stdout.write("started")'], cwd, newEnvironment(), 'started'),
    );
  }
  report(title, [
    { label: 'apm', ms: median(samples.apm) },
    { label: 'apm, the very first time', ms: median(samples.first) },
    { label: 'bare Node', ms: median(samples.node) },
  ]);
}

async function session(bench) {
  await firstFrame(bench, 'first frame with rows', copyOfDemo(bench), '@types/node');
  const cwd = generated(bench, { ...MONOREPO, names: 2000 });
  const latencies = [];
  for (let run = 0; run < Math.min(bench.runs, 3); run++)
    latencies.push(...(await keyLatencies(APM, cwd, bench.newEnvironment(), GENERATED_PREFIX)));
  report('a key, 2,000 rows, during look-ups and the scan', [
    { label: '95th percentile', ms: percentile(latencies, 0.95) },
    { label: 'median', ms: median(latencies) },
  ]);
}

function plan(bench) {
  const cwd = copyOfDemo(bench);
  const shims = mkdtempSync(join(bench.scratch, 'path-'));
  const log = join(shims, 'nanoseconds');
  const npm = bench.peers.npm.start.map((word) => `'${word}'`).join(' ');
  const timed = `s=$(date +%s%N); ${npm} "$@"; status=$?; [ "$1" = --version ] || echo $(($(date +%s%N) - s)) >> '${log}'; exit $status`;
  writeFileSync(join(shims, 'npm'), `#!/bin/sh\n${timed}\n`, { mode: 0o755 });
  const env = { ...bench.newEnvironment(), PATH: shims + delimiter + process.env.PATH };

  for (const args of [[], ['react@latest', '--with-companions']]) {
    const samples = Array.from({ length: bench.runs + 1 }, () => {
      writeFileSync(log, '');
      const whole = runOnce(
        { label: 'apm plan', command: [...APM, 'plan', ...args], cwd, isRight: (output) => output.startsWith('Ready') },
        env,
      );
      const resolver = readFileSync(log, 'utf8')
        .split('\n')
        .reduce((sum, line) => sum + Number(line) / 1e6, 0);
      return { whole: whole.ms, needed: resolver + runOnce(apmList(cwd, listsDemo), env).ms };
    }).slice(1);
    report(`plan ${args.join(' ')}`.trim(), [
      { label: 'apm plan', ms: median(samples.map(({ whole }) => whole)) },
      { label: 'its runs of npm, plus a warm list', ms: median(samples.map(({ needed }) => needed)) },
    ]);
  }
}

async function monorepo(bench) {
  const cwd = generated(bench, MONOREPO);
  const peer = ({ label, start }, args) => ({
    label,
    command: [...start, ...args, '--concurrency', '8'],
    cwd,
    isRight: listsGenerated,
  });
  const tools = [
    apmList(cwd, listsGenerated),
    peer(bench.peers.ncu, ['--workspaces']),
    peer(bench.peers.taze, ['major', '--recursive', '--request-timeout', '60000']),
  ];
  report('monorepo list, cold cache', compare(tools, { ...bench, runs: Math.min(bench.runs, 3), warm: false }));
  await firstFrame(bench, 'monorepo first frame', cwd, GENERATED_PREFIX);
}

function scaling(bench) {
  const base = { workspaces: 100, names: 200, files: 3000, transitive: 5000 };
  const listOf = (size, label) => apmList(generated(bench, size), listsGenerated, label);
  const small = listOf(base, 'the base size');
  for (const dimension of ['files', 'workspaces', 'transitive']) {
    const large = listOf({ ...base, [dimension]: base[dimension] * 10 }, 'ten times');
    report(
      `warm list, by ${dimension === 'transitive' ? 'lock size' : dimension}`,
      compare([large, small], { ...bench, runs: Math.min(bench.runs, 3), warm: true }),
    );
  }
}

const typeCheck = ({ label, start }, cwd) => ({
  label: `${label} --noEmit`,
  command: [...start, '--noEmit', '--incremental', '--tsBuildInfoFile', devNull, '--diagnostics'],
  cwd,
  // A fault in the config stops the compiler before it checks anything.
  isRight: (output) => output.includes('Check time') && !/error TS[56]\d{3}:/.test(output),
});

/** Needs an installed TypeScript project of your own, on a branch that bumps a dependency. */
function branch(bench) {
  const { project: cwd, base } = bench;
  if (!cwd || !base) return console.log('\nbranch: skipped. Pass --project DIR --base REF.');
  const command = [...APM, 'check', '--base', base, '--json'];
  const isRight = (output) => JSON.parse(output).coverage?.checked > 0;
  const own = { label: "the project's tsc", start: [process.execPath, 'node_modules/typescript/bin/tsc'] };
  const tools = [
    { label: 'apm check --base, the first time', command, cwd, isRight, before: forgetAnswers },
    { label: 'apm check --base, again', command, cwd, isRight },
    typeCheck(own, cwd),
  ];
  report('a branch, warm cache', compare(tools, { ...bench, warm: true }));
}

/** Needs a large project of your own. */
async function inspector({ project, runs, newEnvironment }) {
  if (!project) return console.log('\ninspector: skipped. Pass --project DIR.');
  const samples = [];
  for (let run = 0; run < runs; run++) samples.push(await inspectorLatencies(APM, project, newEnvironment()));
  const latencies = samples.flatMap((sample) => sample.latencies);
  report('inspector, cold cache', [
    { label: 'first rows', ms: median(samples.map(({ opened }) => opened)) },
    { label: 'a key, 95th percentile', ms: percentile(latencies, 0.95) },
    { label: 'a key, median', ms: median(latencies) },
  ]);
}

export const SECTIONS = {
  list,
  session,
  plan,
  monorepo,
  scaling,
  survey,
  'survey-scaling': surveyScaling,
  check,
  branch,
  inspector,
  repairs,
};
