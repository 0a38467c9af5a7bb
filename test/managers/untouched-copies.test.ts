import { cpSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readInventory } from '../../src/inventory/inventory.ts';
import { UntouchedCopies } from '../../src/managers/untouched-copies.ts';
import { readInstallRoot } from '../../src/project/install-root.ts';
import { registryFiles } from '../support/locked-project.ts';
import { runManager } from '../support/managers.ts';
import { makeProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const NAMES = ['built', 'edited', 'linked', 'patched', 'plain', 'thinned'];
const release = (name, more) => ({
  '1.0.0': { files: { 'index.js': `// ${name}`, 'lib/a.js': `// in ${name}` }, ...more },
});
const registry = await startRegistry({
  ...Object.fromEntries(NAMES.map((name) => [name, release(name)])),
  plain: release('plain', { dependencies: { inner: '1.0.0' } }),
  inner: release('inner'),
  built: release('built', { scripts: { postinstall: 'exit 0' } }),
});

async function installed(manager) {
  const dependencies = Object.fromEntries(NAMES.map((name) => [name, '1.0.0']));
  const cwd = makeProject({ ...registryFiles(manager, registry), 'package.json': { name: 'app', dependencies } });
  const args = manager === 'yarn4' ? ['install', '--no-immutable'] : ['install', '--ignore-scripts'];
  await runManager(manager, cwd, args, { HOME: makeProject() });
  return cwd;
}

async function untouchedIn(cwd, projectFiles = []) {
  const root = await readInstallRoot(cwd, '.');
  const { graph } = (await readInventory(root)).lock;
  const copies = new UntouchedCopies(root, graph, projectFiles);
  return [...graph.instances.values()].flatMap((instance) => (copies.folderOf(instance) ? instance.name : [])).sort();
}

test.each(['npm11', 'pnpm10', 'pnpm12', 'yarn1', 'yarn4'])(
  'of what %s installed, only the packages that nothing has changed count',
  async (manager) => {
    const cwd = await installed(manager);
    expect(await untouchedIn(cwd)).toEqual(['edited', 'inner', 'linked', 'patched', 'plain', 'thinned']);

    const edited = join(cwd, 'node_modules/edited/lib/a.js');
    const { atime, mtime } = statSync(edited);
    writeFiles(cwd, { 'node_modules/edited/lib/a.js': '// in EDITED' });
    utimesSync(edited, atime, mtime);
    rmSync(join(cwd, 'node_modules/thinned/lib/a.js'));
    renameSync(join(cwd, 'node_modules/linked'), join(cwd, 'node_modules/.aside'));
    cpSync(join(cwd, 'node_modules/.aside'), join(cwd, 'fork'), { recursive: true, dereference: true });
    symlinkSync(join(cwd, 'fork'), join(cwd, 'node_modules/linked'));
    expect(await untouchedIn(cwd, ['patches/patched+1.0.0.patch'])).toEqual(['inner', 'plain']);
  },
);

test('an edit still shows after a later install, and other bytes in the lock are not what is installed', async () => {
  const cwd = await installed('npm11');
  await setTimeout(600);
  writeFiles(cwd, { 'node_modules/edited/index.js': '' });
  await runManager('npm11', cwd, ['install', '--ignore-scripts', '--no-audit']);
  const lock = JSON.parse(read(cwd, 'package-lock.json'));
  lock.packages['node_modules/plain'].integrity = `sha512-${'A'.repeat(86)}==`;
  writeFiles(cwd, { 'package-lock.json': lock });
  expect(await untouchedIn(cwd)).toEqual(['inner', 'linked', 'patched', 'thinned']);
});
