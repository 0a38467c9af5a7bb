import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, contentsOf, makeProject, npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A repository whose `main` has the first files, on a branch that has the second in their place. */
export function branchOf(base: Files, head: Files, folder = '.') {
  const top = makeProject();
  const cwd = writeFiles(join(top, folder), base);
  const commit = () => git(top, 'add', '-A') + git(top, 'commit', '--allow-empty', '-qm', 'Work');
  git(top, 'init', '-qb', 'main');
  commit();
  git(top, 'checkout', '-qb', 'bot');
  for (const path of Object.keys(base)) rmSync(join(cwd, path));
  writeFiles(cwd, head);
  commit();
  return cwd;
}

const kit = (make: string, stop: string, more = '') => ({
  files: {
    'index.js': `exports.${make} = function () { return { ${stop}() {} }; };\nexports.keep = function (n) { return n; };\n`,
    'index.d.ts': `export function ${make}(): { ${stop}(): void };\nexport function keep(n: number): number;\n${more}`,
  },
});

/** `kit` 2 renames `make` to `create`, and `stop` to `close`. `wrap` hands on all of `inner`, whose 1.1 loses `old`. */
export function shelf() {
  const inner = (name) => ({
    files: { 'index.js': `exports.${name} = function () {};\n`, 'index.d.ts': `export function ${name}(): void;\n` },
  });
  return startRegistry({
    kit: { '1.0.0': kit('make', 'stop'), '1.1.0': kit('make', 'stop', '// 1.1'), '2.0.0': kit('create', 'close') },
    inner: { '1.0.0': inner('old'), '1.0.1': inner('old'), '1.1.0': inner('renamed') },
    wrap: {
      '1.0.0': {
        dependencies: { inner: '^1.0.0' },
        files: { 'index.js': "module.exports = require('inner');\n", 'index.d.ts': "export * from 'inner';\n" },
      },
    },
    both: {
      '1.0.0': {
        dependencies: { inner: '^1.0.0', kit: '*' },
        files: { 'index.js': "module.exports = { ...require('inner'), ...require('kit') };\n" },
      },
    },
    tool: { '1.0.0': { bin: { tool: 'index.js' }, dependencies: { inner: '^1.0.0', kit: '^1.0.0' } } },
    pad: { '1.0.0': { bin: { pad: 'index.js' } } },
    native: { '1.0.0': { scripts: { install: 'node index.js' }, hasInstallScript: true } },
    plugin: { '1.0.0': { peerDependencies: { kit: '^1.0.0' } } },
  });
}

/** The files of a project that npm has locked at these dependencies. */
export async function locked(registry, dependencies, files: Files = {}, options = {}) {
  const manifest = { name: 'app', dependencies, ...files['package.json'] };
  return contentsOf(await npmProject(registry, { ...files, 'package.json': manifest }, options));
}

export const verdictsIn = ({ verdicts }) =>
  verdicts.map(({ name, from, to, verdict }) => `${name} ${from}>${to} ${verdict}`);
