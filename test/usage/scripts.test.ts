import { describe, expect, test } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { scanUsage } from '../../src/usage/scan.ts';
import { makeProject } from '../support/project.ts';
import { declaring, lines, usesIn } from './uses-in.ts';

describe('a command line', () => {
  const commands = new Map([
    ['lint', ['lint']],
    ['@corp/compiler', ['cc']],
    ['runner', ['runner']],
    ...['debug', 'express', 'hook', 'runner-reporter-dots'].map((name) => [name, []]),
  ]);

  test.each([
    ['lint src && cc -p .', 'lint @corp/compiler'],
    ['A=1 B="x y" lint | tee log; (cd x && cc) || true', 'lint @corp/compiler'],
    ['if [ -f x ]; then lint; fi; echo "$(cc --version)" `runner`', 'lint @corp/compiler runner'],
    ['npx --yes lint; npm exec -- cc; bunx runner', 'lint @corp/compiler runner'],
    ['npx @corp/compiler', '@corp/compiler'],
    ['npx -c "lint && cc"', 'lint @corp/compiler'],
    ['pnpm --filter web exec lint; pnpm cc; yarn run runner', 'lint @corp/compiler runner'],
    ['yarn workspace web lint; yarn workspaces foreach -A exec cc; bun run runner', 'lint @corp/compiler runner'],
    ['cross-env A=1 NODE_OPTIONS="--import hook/esm" dotenv -e .env -- lint', 'hook lint'],
    ['concurrently -n lint,cc "runner -w" "npm:lint" cc', 'runner @corp/compiler'],
    ['nodemon --watch lint --exec "cc && runner"', '@corp/compiler runner'],
    ['nodemon -x node -r hook app.js', 'hook'],
    [`sh -c 'bash -c "lint"'`, 'lint'],
    ['secrets run -- lint; find . -exec cc {} +; ls | xargs -n 1 runner', 'lint @corp/compiler runner'],
    ['./node_modules/.bin/lint; node node_modules/runner/cli.js; $(npm bin)/cc', 'lint runner @corp/compiler'],
    ['cp -r ../node_modules/express/lib out', 'express'],
    ['node -r hook/register --loader=debug app.js', 'hook debug'],
    ['runner --reporter dots --compilers ts:hook/ts,js:debug', 'runner runner-reporter-dots hook debug'],
    [`node -e "require('express').x // require('debug')"`, 'express'],
    ['pnpm with-env lint; npm run with-env -- cc; yarn go go runner', 'lint @corp/compiler'],
    ['node --inspect node_modules/.bin/runner --reporter dots', 'runner runner-reporter-dots'],
    ['DEBUG=express:* node debug.js', ''],
    ['npm run debug && npm run lint && run-s lint cc', ''],
    ['yarn taken; pnpm run lint; yarn add lint; npm i -g runner; pnpm -r debug', ''],
    ['npx lint@9; npx -p runner@2 runner; pnpm dlx lint; yarn dlx cc', ''],
    ['echo lint node_modules/express # runner', ''],
    ['rm -r debug node_modules/express; cp -r debug out; git checkout -- lint', ''],
    ['./bin/lint; /usr/bin/cc; command -v runner; express', ''],
    ['lint() { true; }; lint', ''],
    ['runner --external express --ignore node_modules/debug hook', 'runner'],
  ])('%s', async (line, expected) => {
    const manifest = {
      scripts: { go: line, taken: 'true', 'with-env': 'dotenv -e .env --' },
      ...declaring([...commands.keys(), 'taken'].join(' ')),
    };
    const { tooling } = await scanUsage(await openProject(makeProject({ 'package.json': manifest })), { commands });
    expect(tooling.map(({ name }) => name).join(' ')).toBe(expected);
    expect(tooling.filter(({ by, script }) => by !== 'script' || script !== 'go')).toEqual([]);
  });
});

test.each([
  ['cross-env A=1 lint --fix "a b"', 'lint --fix a b'],
  ['npm run base --silent -- migrate', 'lint -q migrate'],
  ['npm run base --silent', ''],
  ['runner -p x ./node_modules/lint/cli.js migrate -n', 'runner -p x, lint/cli.js migrate -n'],
  ['node -r lint/bin/hook node_modules/runner/main.js -w', 'lint/bin/hook require, runner/main.js -w'],
  ['webpack serve --inline', 'webpack serve --inline, webpack --inline'],
])('the words of %s go to the package that takes them', async (go, expected) => {
  const scripts = { go, base: 'lint -q' };
  const cwd = makeProject({ 'package.json': { scripts, ...declaring('lint runner webpack webpack-dev-server') } });
  const { tooling } = await scanUsage(await openProject(cwd));
  const said = tooling
    .filter(({ script }) => script === 'go')
    .map(({ command, preload }) =>
      command ? [command.program, ...command.words.map(({ text }) => text)] : [preload.specifier, preload.how],
    );
  expect(said.map((words) => words.join(' ')).join(', ')).toBe(expected);
});

test('hooks, pipelines, Makefiles and containers are read as the shell reads them', async () => {
  expect(
    await usesIn('lint fmt serve debug', {
      'package.json': { 'simple-git-hooks': { 'pre-commit': 'npx lint' }, 'lint-staged': { '*.debug': ['fmt -w'] } },
      '.github/workflows/ci.yml': lines(
        'jobs:',
        '  debug:',
        '    name: lint',
        '    env: { run: debug }',
        '    steps:',
        '      - run: |',
        '          # npx debug',
        '          echo ${{ matrix.debug }}',
        '          npx lint',
        '      - run: >',
        '          npx',
        '          fmt',
      ),
      '.gitlab-ci.yml': lines(
        '.steps: &steps',
        '  - yarn fmt',
        'lint:',
        '  script:',
        '    - *steps',
        '    - yarn lint',
      ),
      '.husky/pre-push': '\uFEFF# debug\r\nnpx lint\r\n',
      Dockerfile: lines('FROM debug', 'RUN --mount=type=cache npm ci && \\', '  npx lint', 'CMD ["npx", "serve"]'),
      Makefile: lines(
        'BIN := ./node_modules/.bin',
        'debug: lint',
        '\t@$(BIN)/lint \\',
        '\t  debug',
        '\t-npx fmt $$HOME',
      ),
      Procfile: 'debug: serve dist',
      'bin/deploy': '#!/usr/bin/env bash\ncat <<END\ndebug\nEND\nRUN="npx fmt"\n$RUN .',
      'compose.yaml': lines('services:', '  debug:', '    command: [npx, serve, debug]'),
      'lefthook.yml': lines('pre-commit:', '  commands:', '    debug:', '      run: fmt {staged_files}'),
      'netlify.toml': lines('# npx lint', '[build]', 'publish = "debug"', 'command = "npx lint"'),
      NOTES: 'lint',
    }),
  ).toEqual([
    'lint script .github/workflows/ci.yml:9 lint',
    'fmt script .github/workflows/ci.yml:12 fmt',
    'fmt script .gitlab-ci.yml:2 fmt',
    'lint script .gitlab-ci.yml:6 lint',
    'lint script .husky/pre-push:2 lint',
    'lint script Dockerfile:3 lint',
    'serve script Dockerfile:4 serve',
    'lint script Makefile:3 $',
    'fmt script Makefile:5 fmt',
    'serve script Procfile:1 serve',
    'fmt script bin/deploy:6 $RUN',
    'serve script compose.yaml:3 serve',
    'fmt script lefthook.yml:4 fmt',
    'lint script netlify.toml:4 lint',
    'lint script package.json:3 lint',
    'fmt script package.json:7 fmt',
  ]);
});

test('in a pipeline that does not parse, any line may be a command', async () => {
  const files = { '.travis.yml': 'script: [\r  - npx lint\r# fmt', 'netlify.toml': '[build\ncommand = "fmt"' };
  const { tooling } = await scanUsage(
    await openProject(makeProject({ 'package.json': declaring('lint fmt'), ...files })),
  );
  expect(tooling.map(({ name, file, line }) => `${name} ${file}:${line}`)).toEqual([
    'lint .travis.yml:2',
    'fmt netlify.toml:2',
  ]);
});
