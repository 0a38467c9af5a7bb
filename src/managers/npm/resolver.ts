import type { Resolver } from '../resolver.ts';

export const npmResolver = {} as Resolver;
