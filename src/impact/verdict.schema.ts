import * as z from 'zod';

const reason = z.object({
  code: z.enum([
    'broken-lines',
    'not-analysed',
    'unread-script',
    'unread-config',
    'unread-template',
    'unread-style',
    'nothing-checked',
    'no-use-found',
    'unread-package',
    'earlier-release',
    'out-of-date',
    'leads',
    'unchecked-uses',
    'unread-notes',
    'unread-advisories',
    'node-floor-raised',
    'new-install-script',
    'stricter-licence',
    'lost-trust',
    'new-remote-dependency',
    'young-release',
    'unloadable-dependency',
    'new-advisory',
    'all-checked',
    'types-only',
    'accepted-by-dependents',
    'uses-removed',
    'newly-added',
    'unread-minor-notes',
  ]),
  message: z.string(),
});
export type Reason = z.infer<typeof reason>;

export const verdict = z.object({
  name: z.string(),
  from: z.string(),
  to: z.string(),
  verdict: z.enum(['breaks', 'unknown', 'review', 'clear']),
  installs: z.boolean().nullable().describe('Null where the package manager could not be asked'),
  needs: z.array(z.string()).describe('The names of the packages that must move with it before it installs'),
  reasons: z.array(reason).describe('The one that decides comes first'),
});
export type Verdict = z.infer<typeof verdict>;
