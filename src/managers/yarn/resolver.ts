import type { Resolver } from '../resolver.ts';

export const yarnResolver = {} as Resolver;
