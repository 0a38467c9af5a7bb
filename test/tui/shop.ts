import { onTestFinished } from 'vitest';
import { BIN } from '../support/apm.ts';
import { pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { openTerminal } from '../support/terminal.ts';

const routekit = (names, changelog = '') => ({
  types: 'index.d.ts',
  files: {
    'index.js': names.map((name) => `exports.${name} = function () {};\n`).join(''),
    'index.d.ts': names.map((name) => `export declare function ${name}(): void;\n`).join(''),
    'CHANGELOG.md': changelog,
  },
});

const CHANGELOG =
  '# Changelog\n\n## 2.0.0\n\n### Breaking changes\n\n- Replace `useHistory` with `useNavigate`.\n\n## 1.1.0\n\n- Links are faster.\n';

/** A project in which `viewlib` is held back by `datepick`, and `routekit` 2 drops an export that is in use. */
export async function shop(locked = pnpmProject) {
  const registry = await startRegistry({
    viewlib: { '1.0.0': {}, '2.0.0': {}, '3.0.0': {} },
    datepick: {
      '1.0.0': { peerDependencies: { viewlib: '^1 || ^2' }, dependencies: { tick: '^1.0.0' } },
      '2.0.0': { peerDependencies: { viewlib: '^3' }, dependencies: { tick: '^1.0.0' } },
    },
    tick: { '1.0.0': {} },
    routekit: {
      '1.0.0': routekit(['Link', 'useHistory']),
      '1.1.0': routekit(['Link', 'useHistory']),
      '2.0.0': routekit(['Link', 'useNavigate'], CHANGELOG),
    },
  });
  const directory = await locked(registry, {
    'package.json': { name: 'shop', dependencies: { datepick: '^1.0.0', routekit: '^1.0.0', viewlib: '^1.0.0' } },
    'src/app.ts': "import { Link, useHistory } from 'routekit';\n\nLink();\nuseHistory();\n",
  });
  registry.publish({ tick: { '1.1.0': {} } });
  return { registry, directory };
}

/** The built program in a terminal that closes with the test. */
export function session(cwd: string, args: string[] = [], options = {}) {
  const terminal = openTerminal(process.execPath, [BIN, ...args], { cwd, ...options });
  onTestFinished(terminal.close);
  return terminal;
}
