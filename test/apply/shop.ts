import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { plan as makePlan } from '../../src/index.ts';
import { BIN } from '../support/apm.ts';
import { contentsOf, makeProject, npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

/** A two-workspace npm project and a plan that moves `lamp` in both. `checkout` makes a fresh copy of the project. */
export async function plannedShop() {
  const registry = await startRegistry({ lamp: { '1.0.0': {} }, rope: { '1.0.0': {} }, thief: { '2.0.0': {} } });
  const origin = await npmProject(registry, {
    'package.json': { name: 'shop', workspaces: ['web'], dependencies: { lamp: '^1.0.0', rope: '^1.0.0' } },
    'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lamp: '^1.0.0' } },
    'web/main.js': "console.log('open');\n",
  });
  registry.publish({ lamp: { '2.0.0': { hasInstallScript: true, scripts: { install: 'touch ../../lit' } } } });
  const plan = await makePlan({ cwd: origin, selections: ['lamp@2.0.0'] });
  const before = contentsOf(origin);
  const after = { ...before, ...Object.fromEntries(plan.files.map(({ path, content }) => [path, content])) };
  return {
    registry,
    plan,
    file: saved(plan),
    before,
    after,
    checkout: (more = {}) => makeProject({ ...before, ...more }),
  };
}

export function saved(plan: object) {
  return join(makeProject({ 'plan.json': plan }), 'plan.json');
}

/** The project's own files. */
export function ownFiles(directory: string) {
  const installed = /node_modules|^\.yarn\/|^\.pnp/;
  return Object.fromEntries(Object.entries(contentsOf(directory)).filter(([path]) => !installed.test(path)));
}

/** Types each answer when its question comes. */
export function onTerminal(cwd, args, answers, env = {}) {
  const terminal = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env }, cols: 200 });
  let [screen, asked] = ['', 0];
  terminal.onData((text) => {
    screen += text;
    if (new Set(screen.match(/\w+\? \[y\/n\]/gi)).size > asked) terminal.write(answers[asked++]);
  });
  return new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve({ status: exitCode, screen })));
}

/** An environment whose `npm` runs this shell script in place of an install. */
export function managerThatRuns(script: string, version = '11.0.0', command = 'npm') {
  const folder = makeProject();
  const text = `#!/bin/sh\n[ "$1" = --version ] && echo ${version} && exit\n${script}\n`;
  writeFileSync(join(folder, command), text, { mode: 0o755 });
  return { PATH: folder + delimiter + process.env.PATH };
}
