import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathWith, runManager, type TestManager } from '../support/managers.ts';
import { registryFiles } from '../support/locked-project.ts';
import { type Files, makeProject } from '../support/project.ts';
import { type Packages, type TestRegistry } from '../support/registry.ts';

export const OTHER_OS = process.platform === 'win32' ? 'linux' : 'win32';

export const PACKAGES: Packages = {
  web: {
    '1.0.0': {
      dependencies: { log: '^1.0.0', tiny: '1.0.0', 'web-cli': '1.0.0' },
      files: {
        'index.js':
          "const log = require('log');\nrequire('tiny');\nexports.serve = () => require('./late');\nfunction stop() {\n  return 0;\n}\nexports.stop = stop;\n",
        'late.js': 'module.exports = 1;\n',
        'README.md': 'Héllo 🌍\n',
        'logo.bin': '\0\0\0',
      },
    },
  },
  'web-cli': { '1.0.0': { bin: 'index.js' } },
  log: { '1.0.0': {} },
  tiny: { '1.0.0': {}, '2.0.0': { files: { 'index.js': 'exports.two = 2;\n' } } },
  chart: {
    '1.0.0': {
      exports: { browser: './browser.js', default: './node.js' },
      dependencies: { log: '^1.0.0', tiny: '1.0.0', canvas: '1.0.0' },
      files: { 'node.js': "require('log');\n", 'browser.js': "require('canvas');\n" },
    },
  },
  canvas: { '1.0.0': {} },
  native: { '1.0.0': { os: [OTHER_OS] } },
  shapes: { '1.0.0': { types: 'index.d.ts', files: { 'index.d.ts': 'export interface Shape {}\n' } } },
  tool: {
    '1.0.0': {
      bundleDependencies: ['inner'],
      dependencies: { inner: '1.0.0' },
      files: { 'index.js': '', 'node_modules/inner/package.json': '{"name":"inner","version":"1.0.0"}' },
    },
  },
  inner: { '1.0.0': {} },
};

export const SHOP: Files = {
  'package.json': {
    name: 'shop',
    dependencies: { web: '^1.0.0', chart: '^1.0.0', tiny: '^2.0.0' },
    devDependencies: { shapes: '1.0.0', tool: '1.0.0' },
    optionalDependencies: { native: '1.0.0' },
  },
  'src/main.ts':
    "import { stop } from 'web';\nimport { Shape } from 'shapes';\nexport const open = () => import('./page.js');\nstop();\n",
  'src/page.ts': "import 'chart';\n",
};

/** The manager stays first on PATH, for the commands that follow. */
export async function installed(manager: TestManager, registry: TestRegistry, files: Files = SHOP) {
  process.env.PATH = pathWith(manager);
  const directory = makeProject({ ...registryFiles(manager, registry), ...files });
  await runManager(manager, directory, manager === 'npm11' ? ['install', '--no-audit'] : ['install']);
  return directory;
}

const BOOKKEEPING = /\/node_modules\/(?:\.pnpm\/lock\.yaml|\.[^/]+|\.bin\/.*)$/;

/** The bytes of every regular file below a folder, but for what managers write for themselves. It knows nothing of apm. */
export function bytesIn(folder: string): number {
  return readdirSync(folder).reduce((sum, name) => {
    const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
    return sum + (stats.isDirectory() ? bytesIn(path) : stats.isFile() && !BOOKKEEPING.test(path) ? stats.size : 0);
  }, 0);
}

/** The bytes of these published packages, from their definitions. */
export function published(packages: Packages, ...labels: string[]) {
  return labels.reduce((sum, label) => {
    const [name, version] = label.split('@');
    const { files = { 'index.js': `exports.version = '${version}';\n` }, ...fields } = packages[name][version];
    return sum + Buffer.byteLength(JSON.stringify({ name, version, ...fields }) + Object.values(files).join(''));
  }, 0);
}

export const exact = (value: number) => ({ value, quality: 'exact' });
export const UNAVAILABLE = { value: null, quality: 'unavailable' };
