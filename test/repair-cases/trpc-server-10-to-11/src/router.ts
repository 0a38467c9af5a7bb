import { initTRPC, TRPCError } from '@trpc/server';

export interface Context {
  user?: string;
  audit: string[];
}

export const t = initTRPC.context<Context>().create({ isDev: false });

const audited = t.procedure.use(async (opts) => {
  opts.ctx.audit.push(opts.path + ' ' + JSON.stringify(opts.rawInput));
  return opts.next();
});

export const appRouter = t.router({
  whoami: t.procedure.query(({ ctx }) => {
    if (!ctx.user) throw new TRPCError({ code: 'UNAUTHORIZED' });
    return ctx.user;
  }),
  addNote: audited.input(String).mutation(({ input }) => ({ text: input.trim() })),
});

export const callerFor = t.createCallerFactory(appRouter);
