import type { ManagedRoot } from '../manager.ts';
import type { Resolver } from '../resolver.ts';
import { berryResolver } from './berry/resolver.ts';
import { classicResolver } from './classic/resolver.ts';
import { LOCKFILE, generationOf } from './generation.ts';

export const yarnResolver: Resolver = {
  defaultLockfile: LOCKFILE,
  requirement: (root, lock) => resolverOf(root).requirement(root, lock),
  untrustedCode: (root, lock) => resolverOf(root).untrustedCode(root, lock),
  resolve: (stage, moves) => resolverOf(stage.root).resolve(stage, moves),
  offlineMiss: /in our cache|request in offline mode|\bYN0080\b/,
  frozenInstall: (options) => resolverOf(options.root).frozenInstall(options),
  buildRules: (options) => resolverOf(options.root).buildRules(options),
};

function resolverOf({ directory, pinnedVersion }: ManagedRoot): Omit<Resolver, 'defaultLockfile' | 'offlineMiss'> {
  return generationOf(directory, pinnedVersion) === 'berry' ? berryResolver : classicResolver;
}
