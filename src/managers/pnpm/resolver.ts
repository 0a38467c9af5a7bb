import type { Resolver } from '../resolver.ts';

export const pnpmResolver = {} as Resolver;
