import type { Resolver } from '../resolver.ts';

export const bunResolver = {} as Resolver;
