import { vi } from 'vitest';
import { plan as makePlan, verify } from '../../src/index.ts';
import { execute } from '../support/execute.ts';
import { lockedFiles, registryFiles } from '../support/locked-project.ts';
import { MANAGERS, pathWith } from '../support/managers.ts';
import { makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const script = (postinstall) => ({ hasInstallScript: true, scripts: { postinstall } });

/** It loads only once its script has run. */
export const native = (version, fields = {}) => ({
  ...script('sh build.sh'),
  files: {
    'index.js': "module.exports = require('./built.js');",
    'build.sh': `echo "module.exports = '${version}'" > built.js`,
  },
  ...fields,
});

/** Its script leaves nothing in its folder. */
export const TRACELESS = script('test -f package.json');

const plain = (version) => ({ files: { 'index.js': `module.exports = 'plain ${version}';` } });

const OLD = {
  anvil: { '1.0.0': native('1.0.0') },
  banned: { '1.0.0': TRACELESS },
  banner: { '1.0.0': TRACELESS },
  // Like a database client, it generates a folder beside itself. A new lamp gives it a new peer variant.
  client: {
    '1.0.0': {
      ...script('mkdir -p ../.client && echo "module.exports = 1" > ../.client/index.js'),
      peerDependencies: { lamp: '*' },
      files: { 'index.js': "module.exports = require('../.client');" },
    },
  },
  lamp: { '1.0.0': plain('1.0.0') },
  rope: { '1.0.0': plain('1.0.0') },
};

const NEWER = {
  anvil: { '1.1.0': native('1.1.0'), '1.2.0': script('false') },
  banned: { '1.1.0': TRACELESS },
  banner: { '1.1.0': TRACELESS },
  lamp: { '1.0.1': plain('1.0.1'), '1.1.0': native('1.1.0') },
  rope: { '1.1.0': plain('1.1.0') },
};

/** Edits rope as patch-package does, and generates a package. */
const SETUP = `const fs = require('fs');
const rope = require.resolve('rope');
const text = fs.readFileSync(rope, 'utf8').replace('plain', 'patched');
fs.rmSync(rope);
fs.writeFileSync(rope, text);
fs.mkdirSync('node_modules/@made/here', { recursive: true });
fs.writeFileSync('node_modules/@made/here/index.js', '');
fs.appendFileSync('runs.log', 'x');`;

const APP = `require('client');
if (!process.versions.pnp) require('@made/here');
console.log([require('anvil'), require('lamp'), require('rope')].join(', '));`;

const INSTALL = {
  npm: 'ci --no-audit',
  yarn: 'install',
  pnpm: 'install --frozen-lockfile',
  bun: 'install --frozen-lockfile',
};

/** A project whose app starts only where its packages are built and its own script has run, under a real manager. */
export async function forge(manager, linker = '') {
  const registry = await startRegistry(OLD);
  const { command } = MANAGERS[manager];
  const allowed = ['anvil', 'banner', 'client', 'lamp'];
  const settings = registryFiles(manager, registry);
  const isPnp = linker === 'pnp';
  // Without inline builds, Yarn now and then starts a script before its log file is open, and the install fails.
  if (manager === 'yarn4')
    settings['.yarnrc.yml'] =
      `${settings['.yarnrc.yml'].replace('node-modules', linker || 'node-modules')}enableScripts: true\nenableInlineBuilds: true\n${isPnp ? 'pnpEnableInlining: false\n' : ''}`;
  if (manager === 'bun') settings['bunfig.toml'] = `[install]\nlinker = "${linker || 'hoisted'}"\n`;
  if (command === 'pnpm')
    settings['pnpm-workspace.yaml'] =
      `packages: [web]\nsideEffectsCache: false\n${linker && `nodeLinker: ${linker}\n`}allowBuilds:\n  banned: false\n${allowed.map((name) => `  ${name}: true\n`).join('')}`;
  const policy = {
    npm: { allowScripts: { ...Object.fromEntries(allowed.map((name) => [name, true])), banned: false } },
    yarn: manager === 'yarn4' && { dependenciesMeta: { banned: { built: false }, rope: { unplugged: true } } },
    bun: { trustedDependencies: allowed },
  }[command];
  const { 'package.json': manifest, ...locked } = await lockedFiles(manager, {
    ...settings,
    'package.json': {
      name: 'forge',
      private: true,
      workspaces: ['web'],
      dependencies: Object.fromEntries(Object.keys(OLD).map((name) => [name, '^1.0.0'])),
      ...policy,
    },
    'web/package.json': { name: 'web', version: '1.0.0', dependencies: { anvil: '^1.0.0' } },
  });
  const own = { ...JSON.parse(manifest), scripts: { postinstall: 'node setup.js' } };
  const files = { ...locked, 'package.json': own, 'setup.js': SETUP, 'app.js': APP };
  registry.publish(NEWER);
  const env = { PATH: pathWith(manager), HOME: makeProject() };
  const enter = () => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value));
  const plans = new Map();

  async function shell(cwd, line) {
    const { status, stdout, stderr } = await execute('sh', ['-c', line], { cwd, env });
    if (status !== 0) throw new Error(`${line} failed:\n${stdout}${stderr}`);
    return stdout.trim();
  }
  return {
    registry,
    files,
    enter,
    shell,
    async plan(...selections) {
      enter();
      const key = String(selections);
      if (!plans.has(key)) plans.set(key, await makePlan({ cwd: makeProject(files), selections }));
      return plans.get(key);
    },
    /** A checkout that the user has installed, with the plan's files where one is given. */
    async installed(plan = { files: [] }, skipsScripts = false) {
      const cwd = makeProject({
        ...files,
        ...Object.fromEntries(plan.files.map(({ path, content }) => [path, content])),
      });
      const skip = manager === 'yarn4' ? '--mode=skip-build' : '--ignore-scripts';
      await shell(cwd, `${command} ${INSTALL[command]} ${skipsScripts ? skip : ''}`);
      return cwd;
    },
    /** What the app prints. */
    start: (cwd) => shell(cwd, `node ${isPnp ? '-r ./.pnp.cjs ' : ''}app.js`).catch(() => 'it does not start'),
  };
}

export async function installedCheck(plan, cwd) {
  return (await verify(plan, { cwd })).checks.find(({ name }) => name === 'installed');
}
