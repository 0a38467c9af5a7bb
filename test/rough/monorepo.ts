import { lockedAgainst } from '../support/managed-project.ts';
import type { TestManager } from '../support/managers.ts';

const PACKAGES = {
  lamp: { '1.0.0': { dependencies: { nail: '^1.0.0' }, peerDependencies: { '@acme/view': '^1.0.0' } } },
  '@acme/view': { '1.0.0': { optionalDependencies: { native: '1.0.0' }, bin: { view: 'index.js' } } },
  native: { '1.0.0': { os: ['linux'] } },
  nail: { '1.0.0': {}, '2.0.0': {} },
};

/** A locked project with a member, an alias, a peer, a second copy, an override, a local folder, and a catalog if it can. */
export function monorepo(manager: TestManager) {
  const isPnpm = manager.startsWith('pnpm');
  const catalog = { nail: '^2.0.0' };
  const overrides = { native: '1.0.0' };
  const files = {
    'package.json': {
      name: 'shop',
      private: true,
      workspaces: isPnpm ? undefined : manager === 'bun' ? { packages: ['web'], catalog } : ['web'],
      dependencies: { '@acme/view': '^1.0.0', lamp: '^1.0.0', local: 'file:./local' },
      ...(!isPnpm && { [manager.startsWith('yarn') ? 'resolutions' : 'overrides']: overrides }),
    },
    'web/package.json': {
      name: 'web',
      version: '1.0.0',
      dependencies: { nail: isPnpm || manager === 'bun' ? 'catalog:' : '^2.0.0', tack: 'npm:nail@^1.0.0' },
    },
    'local/package.json': { name: 'local', version: '1.0.0' },
    ...(isPnpm && {
      'pnpm-workspace.yaml': 'packages:\n  - web\ncatalog:\n  nail: ^2.0.0\noverrides:\n  native: 1.0.0\n',
    }),
  };
  return lockedAgainst(manager, PACKAGES, files, { lamp: { '2.0.0': {} }, nail: { '1.1.0': {} } });
}
