import * as z from 'zod';
import { diagnostic } from '../host/diagnostic.schema.ts';

const move = z.object({ name: z.string(), from: z.string(), to: z.string() });
export type TriedMove = z.infer<typeof move>;

const failure = z.object({
  script: z.string().describe('`install` where the install itself failed'),
  output: z.string().describe('The end of what it printed, without credentials'),
  timedOut: z.boolean(),
});
export type ScriptFailure = z.infer<typeof failure>;

const culprit = failure.extend({
  targets: z.array(move),
  groups: z.array(z.array(z.string())).describe("Each group's names. Several groups fail only together"),
});

const unreliable = failure.extend({
  behaviour: z
    .enum(['fails', 'flakes', 'flakes-with-plan'])
    .describe('The first two were seen without the plan. A flake passed and failed on the same packages'),
});
export type Unreliable = z.infer<typeof unreliable>;

const tryReport = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(['passed', 'failed', 'baseline-failed']),
  fingerprint: z.string().describe('Of the plan that was tried'),
  scripts: z.array(z.string()).describe('In the order in which they ran'),
  culprits: z.array(culprit),
  kept: z.array(move).nullable().describe('The targets that passed together. Null where the scripts vouch for none'),
  leftOut: z.array(move).describe("Targets that can't be planned without a culprit"),
  unreliable: z.array(unreliable).describe('Scripts by which nothing was blamed'),
  runs: z.number().describe('How many times the project was installed and its scripts were run'),
  warnings: z.array(diagnostic),
});
export type TryReport = z.infer<typeof tryReport>;

export const documents = { try: tryReport };
