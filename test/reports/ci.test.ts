import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { branchOf, git, locked, shelf } from '../branch/repository.ts';
import { BIN } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { makeProject, read } from '../support/project.ts';

const [github, gitlab] = [...read('docs', 'ci.md').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text));
const registry = await shelf();
const source = { 'a.js': "require('kit').make();\n" };
const origin = branchOf(
  await locked(registry, { kit: '1.0.0' }, source),
  await locked(registry, { kit: '2.0.0' }, source),
);

/** Runs commands in a fresh clone, as a runner does. `npm` and `gh` only note their arguments, and apm is this build. */
async function run(commands, variablesIn) {
  const [cwd, temporary] = [makeProject(), makeProject()];
  git(cwd, 'clone', '-q', `file://${origin}`, '.');
  const standIns = `apm() { '${process.execPath}' '${BIN}' "$@"; }; npm() { echo npm "$@"; }; gh() { echo gh "$@"; }`;
  const env = { APM_PACKAGE: 'apm.tgz', ...variablesIn(cwd, temporary) };
  const results = [];
  for (const command of commands) results.push(await execute('bash', ['-ec', `${standIns}\n${command}`], { cwd, env }));
  return { results, cwd, temporary };
}

test("the GitHub workflow's commands annotate, write both reports, and fill the cache", async () => {
  const { env, steps } = github.jobs.check;
  const variables = (temporary) => ({
    APM_CACHE_DIR: join(temporary, 'cache'),
    BASE: 'origin/main',
    PULL_REQUEST: '7',
  });
  expect(Object.keys(env)).toEqual(expect.arrayContaining(Object.keys(variables(''))));
  const { results, temporary } = await run(
    steps.flatMap((step) => step.run ?? []),
    (_cwd, folder) => ({ ...variables(folder), RUNNER_TEMP: folder, GITHUB_STEP_SUMMARY: join(folder, 'summary') }),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 1, 0, 0]);
  expect(results[1].stdout).toMatch(/^::error file=a.js,line=1,/);
  expect(results[3].stdout).toContain(`--body-file ${temporary}/apm.md`);
  expect(read(temporary, 'summary')).toMatch(/^## kit 1 to 2\n.*`a.js:1`/s);
  expect(JSON.parse(read(temporary, 'apm.sarif')).runs[0].results).toHaveLength(1);
  expect(readdirSync(join(temporary, 'cache'))).toContain('apm-store');
});

test("the GitLab job's commands write the report, and its cache in the project changes no answer", async () => {
  const { script, variables, cache, artifacts } = gitlab.apm;
  const { results, cwd } = await run(script, (folder) => ({
    APM_CACHE_DIR: variables.APM_CACHE_DIR.replace('$CI_PROJECT_DIR', folder),
    CI_MERGE_REQUEST_DIFF_BASE_SHA: git(origin, 'rev-parse', 'main'),
  }));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 1]);
  expect(results[2].stdout).toMatch(/^✗ kit 1.0.0 → 2.0.0 breaks 1 line in 1 file\./);
  expect(read(cwd, artifacts.paths[0])).toContain('Breaks 1 line in 1 file');
  expect(readdirSync(join(cwd, cache.paths[0]))).toContain('apm-store');
});
