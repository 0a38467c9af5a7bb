import { cpSync, mkdtempSync, rmSync, appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { generateTypedProject } from './generated.js';
import { compare, forgetAnswers, median, report, runOnce } from './measure.js';
import { APM, PACKAGE, copyOfDemo } from './tools.js';

const hasVerdicts = (output) => output.includes('"verdict": "clear"') && !output.includes('not-analysed');
const surveyOf = (cwd, label, before) => ({
  label,
  command: [...APM, 'survey', '--json'],
  cwd,
  isRight: hasVerdicts,
  before,
});

const summary = (label, samples) => ({
  label,
  ms: median(samples.map(({ ms }) => ms)),
  megabytes: samples[0].megabytes,
});

const FIRST_VERDICT = `
  const { survey } = await import('${pathToFileURL(join(PACKAGE, 'dist/index.js'))}');
  await survey({ onUpdate: ({ groups }) => groups.length > 0 && process.exit(0) });`;

/** The packages are in every tool's cache, and no earlier analysis or resolution is. */
export function survey(bench) {
  const { peers, newEnvironment } = bench;
  const [cwd, env, runs] = [copyOfDemo(bench), newEnvironment(), Math.min(bench.runs, 3)];
  const timed = (tool) =>
    summary(
      tool.label,
      Array.from({ length: runs }, () => runOnce(tool, env)),
    );
  const { stdout } = runOnce(surveyOf(cwd, 'apm survey'), env);
  const moves = JSON.parse(stdout).groups.flatMap(({ targets }) => targets.map(({ name, to }) => `${name}@${to}`));

  const list = { label: 'a warm list', command: [...APM, 'list'], cwd, isRight: (output) => output.includes('zod') };
  runOnce(list, env);
  report('survey again', [timed(surveyOf(cwd, 'with nothing changed')), timed(list)]);
  const edit = () => appendFileSync(join(cwd, 'src/server.ts'), '// edited\n');
  const edited = timed(surveyOf(cwd, 'again, with one of its two files changed', edit));
  const command = [process.execPath, '--input-type=module', '-e', FIRST_VERDICT];
  const first = { label: 'its first verdict', command, cwd, isRight: () => true, before: forgetAnswers };

  const npm = (...args) => [...peers.npm.start, ...args, '--force', '--ignore-scripts', '--no-audit', '--no-fund'];
  const installed = copyOfDemo(bench);
  const inCopy = (label, words, isRight) => runOnce({ label, command: words, cwd: installed, isRight }, env).ms;
  const install = (...args) =>
    inCopy('npm install', npm('install', ...args), (output) => /packages?|up to date/.test(output));
  const restore = () => {
    for (const file of ['package.json', 'package-lock.json']) cpSync(join(cwd, file), join(installed, file));
    install();
  };
  const tsc = [process.execPath, 'node_modules/typescript/bin/tsc', '--noEmit', '--diagnostics'];
  const ways = {
    'one check for each package': (move) => {
      const isRight = (output) => JSON.parse(output).verdicts.length > 0;
      return runOnce(
        { label: move, command: [...APM, 'check', move, '--json'], cwd, isRight, before: forgetAnswers },
        env,
      ).ms;
    },
    'installing each upgrade and running tsc': (move) => {
      restore();
      return install(move) + inCopy('tsc', tsc, (output) => /Check time|error TS/.test(output));
    },
  };
  // With --every N, every Nth package stands for the others. The first round fills the caches.
  const sample = moves.filter((_, index) => index % Number(bench.every ?? 1) === 0);
  const timers = Object.values(ways);
  for (const time of timers) sample.forEach(time);
  // A machine's speed drifts, so the surveys are spread among the runs that they are compared with.
  const spread = [surveyOf(cwd, 'apm survey', forgetAnswers), first];
  const surveys = [];
  const times = sample.map((move, index) => {
    if (index % Math.ceil(sample.length / bench.runs) === 0) surveys.push(spread.map((tool) => runOnce(tool, env)));
    return timers.map((time) => time(move));
  });
  const [whole, firstVerdict] = spread.map(({ label }, index) =>
    summary(
      label,
      surveys.map((both) => both[index]),
    ),
  );
  const totals = Object.keys(ways).map((label, index) => ({
    label,
    ms: (times.reduce((sum, both) => sum + both[index], 0) * moves.length) / sample.length,
  }));
  report(`survey of ${moves.length} packages`, [whole, ...totals, firstVerdict, edited]);
  rmSync(installed, { recursive: true });
}

export function surveyScaling(bench) {
  const base = { names: 10, files: 50 };
  const sized = (size, label) => {
    const cwd = generateTypedProject(mkdtempSync(join(bench.scratch, 'typed-')), size);
    const lock = [...bench.peers.npm.start, 'install', '--package-lock-only', '--no-audit'];
    runOnce(
      { label: 'npm', command: lock, cwd, isRight: (output) => output.includes('up to date') },
      bench.newEnvironment(),
    );
    return surveyOf(cwd, label, forgetAnswers);
  };
  const tools = [
    sized(base, 'the base size'),
    sized({ ...base, names: base.names * 10 }, 'ten times the packages'),
    sized({ ...base, files: base.files * 10 }, 'ten times the source'),
  ];
  report('survey, by size', compare(tools, { ...bench, runs: Math.min(bench.runs, 3), warm: true }));
}
