import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { appRouter } from './router';

export function statusOfMissing() {
  return getHTTPStatusCodeFromError(new TRPCError({ code: 'NOT_FOUND' }));
}

export function refusal(path: string) {
  const error = new TRPCError({ code: 'FORBIDDEN', message: 'Not yours' });
  return appRouter.getErrorShape({ error, type: 'query', path, input: undefined, ctx: undefined });
}
