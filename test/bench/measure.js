import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

const GNU_TIME = '/usr/bin/time';

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export const median = (values) => percentile(values, 0.5);

/** A home and caches of its own, and nothing from this machine's environment that a tool would read. */
export function freshEnvironment(scratch, registry) {
  const home = mkdtempSync(join(scratch, 'home-'));
  return {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    npm_config_registry: registry,
    APM_REMOTE_NOTES: '0',
    npm_config_update_notifier: 'false',
  };
}

/** Leaves the packages in apm's cache, and takes out what it has analysed and resolved. */
export function forgetAnswers({ HOME }) {
  const options = { cwd: HOME, dot: true, onlyDirectories: true, absolute: true, expandDirectories: false };
  for (const folder of globSync(
    '{.cache,Library/Caches}/*/apm-store/{detections,proposals,resolutions,surveys,work}-*',
    options,
  ))
    rmSync(folder, { recursive: true });
}

/** Runs a command once. It throws unless `isRight` accepts the output, so that a tool can't win by failing. */
export function runOnce({ label, command, cwd, isRight, before }, env) {
  before?.(env);
  const memoryFile = join(env.HOME, 'peak-memory');
  const [file, ...args] =
    process.platform === 'linux' && existsSync(GNU_TIME)
      ? [GNU_TIME, '-qf', '%M', '-o', memoryFile, ...command]
      : command;
  const started = performance.now();
  const { stdout, stderr } = spawnSync(file, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 30 });
  const ms = performance.now() - started;
  if (!isRight(stdout))
    throw new Error(`${label} did not give the expected result:\n${stdout.slice(0, 1500)}${stderr.slice(0, 1500)}`);
  return { stdout, ms, megabytes: existsSync(memoryFile) ? Number(readFileSync(memoryFile, 'utf8')) / 1024 : NaN };
}

/** Runs the tools in turn, after runs that are not counted. Cold, every run gets a new home. */
export function compare(tools, { runs, warm, newEnvironment }) {
  const homes = tools.map(newEnvironment);
  // The server records and compresses what it is asked for the first time, which can outlast a tool's patience.
  for (const tool of tools) runOnce({ ...tool, isRight: () => true }, newEnvironment());
  // apm saves its bytecode as its second run ends.
  const uncounted = warm ? 2 : 1;
  const rounds = Array.from({ length: runs + uncounted }, () =>
    tools.map((tool, index) => runOnce(tool, warm ? homes[index] : newEnvironment())),
  );
  return tools.map(({ label }, index) => {
    const samples = rounds.slice(uncounted).map((round) => round[index]);
    return {
      label,
      ms: median(samples.map(({ ms }) => ms)),
      megabytes: median(samples.map(({ megabytes }) => megabytes)),
    };
  });
}

/** Prints a Markdown table, with the first row's time as a share of each row's. */
export function report(title, rows) {
  const line = ({ label, ms, megabytes }) =>
    `| ${label} | ${ms.toFixed(ms < 100 ? 1 : 0)} | ${(rows[0].ms / ms).toFixed(2)} | ${megabytes ? megabytes.toFixed(0) : ''} |`;
  console.log(
    [`\n| ${title} | ms | first ÷ this | peak MB |`, '| --- | --: | --: | --: |', ...rows.map(line)].join('\n'),
  );
}
