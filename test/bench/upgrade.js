// The way of one major upgrade through a real project, beside installing it and running tsc.
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median, report, runOnce } from './measure.js';
import { APM, PACKAGE } from './tools.js';

const AN_HOUR_LATER = `
  const Real = Date;
  globalThis.Date = class extends Real {
    constructor(...args) { args.length > 0 ? super(...args) : super(Date.now()); }
    static now() { return Real.now() + 3_600_000; }
  };`;

/** Prints the times of a plan's first check in the session, and of the one after an edit. */
const IN_SESSION = `
  import { appendFileSync } from 'node:fs';
  const { Workbench, plan } = await import('${pathToFileURL(join(PACKAGE, 'dist/index.js'))}');
  const [file, ...selections] = process.argv.slice(1);
  const timed = async (work) => { const start = performance.now(); return [await work(), performance.now() - start]; };
  const planned = await plan({ selections, withCompanions: true });
  const bench = await Workbench.open(planned);
  const [checked, first] = await timed(() => bench.check(planned));
  appendFileSync(file, '// edited\\n');
  const [, again] = await timed(() => bench.recheck(checked));
  await bench.close();
  console.log(JSON.stringify({ first, again }));`;

/** Needs a TypeScript project of your own with npm's or pnpm's lock, and that manager on the PATH. */
export function check(bench) {
  const { project, upgrade, tsconfig = 'tsconfig.json' } = bench;
  if (!project || !upgrade) return console.log('\ncheck: skipped. Pass --project DIR --upgrade NAME@VERSION,….');
  const samples = Array.from({ length: Math.min(bench.runs, 3) }, () => oneWay(bench, upgrade.split(','), tsconfig));
  const rows = (...labels) => labels.map((label) => ({ label, ms: median(samples.map((sample) => sample[label])) }));
  report(`${basename(project)}: ${upgrade}`, rows('a first check, all caches empty', 'installing it and running tsc'));
  report('the same again', rows('the same check, an hour later', 'tsc --noEmit'));
  report('in the session', rows('a re-check after one edit', 'the first check'));
  report('after that check', rows('plan', 'fix --dry-run', 'fix --dry-run, again'));
}

function oneWay({ project, scratch, newEnvironment }, selections, tsconfig) {
  const cwd = mkdtempSync(join(scratch, 'project-'));
  cpSync(project, cwd, { recursive: true, filter: (path) => !['node_modules', '.git'].includes(basename(path)) });
  const run = (command, env, isRight = () => true) => runOnce({ label: command.join(' '), command, cwd, isRight }, env);
  const isPnpm = existsSync(join(cwd, 'pnpm-lock.yaml'));
  const [install, add] = isPnpm
    ? [
        ['pnpm', 'install', '--frozen-lockfile'],
        ['pnpm', 'add'],
      ]
    : [
        ['npm', 'ci', '--no-audit'],
        ['npm', 'install', '--force', '--no-audit'],
      ];
  const isInstalled = (output) => /Done in|packages?\b/.test(output);
  const managers = newEnvironment();
  run([...install, '--ignore-scripts'], managers, isInstalled);
  // The installed packages stay in pnpm's store, which it needs. What either manager knows of the registry goes.
  for (const folder of ['.cache', '.npm', 'Library/Caches'])
    rmSync(join(managers.HOME, folder), { recursive: true, force: true });

  const tsc = () => {
    const args = [
      '-p',
      tsconfig,
      '--noEmit',
      '--incremental',
      '--tsBuildInfoFile',
      join(mkdtempSync(join(scratch, 'tsc-')), 'info'),
    ];
    const command = [process.execPath, 'node_modules/typescript/bin/tsc', ...args, '--diagnostics'];
    return run(command, managers, (output) => output.includes('Check time')).ms;
  };
  const env = newEnvironment();
  const apm = (args, more = {}) =>
    run([...APM, ...args, ...selections, '--json'], { ...env, ...more }, (output) => !JSON.parse(output).error);
  const first = apm(['check']);
  const { coverage, findings, sources } = JSON.parse(first.stdout);
  if (!(coverage.checked > 0)) throw new Error(`The check of ${selections} checked nothing.`);
  const clock = join(env.HOME, 'an-hour-later.cjs');
  writeFileSync(clock, AN_HOUR_LATER);
  const later = { NODE_OPTIONS: `--require ${clock}` };
  const times = {
    'a first check, all caches empty': first.ms,
    'the same check, an hour later': apm(['check'], later).ms,
    plan: apm(['plan'], later).ms,
    'fix --dry-run': apm(['fix', '--dry-run'], later).ms,
    'fix --dry-run, again': apm(['fix', '--dry-run'], later).ms,
    'tsc --noEmit': tsc(),
  };

  // The session's first check, too, starts with no packages in apm's cache.
  const edited = findings[0]?.sites[0].file ?? sources.find(({ path }) => /\.tsx?$/.test(path)).path;
  const script = [process.execPath, '--input-type=module', '-e', IN_SESSION, edited, ...selections];
  const session = JSON.parse(run(script, newEnvironment(), (output) => output.includes('again')).stdout);
  const installed = run([...add, ...selections, '--ignore-scripts'], managers, isInstalled).ms + tsc();
  rmSync(cwd, { recursive: true });
  return {
    ...times,
    'the first check': session.first,
    'a re-check after one edit': session.again,
    'installing it and running tsc': installed,
  };
}
