import * as z from 'zod';
import { dependencyAdvisories } from '../advisories/advisories.schema.ts';
import { diagnostic } from '../host/diagnostic.schema.ts';
import { verdict } from '../impact/verdict.schema.ts';
import { freshness } from '../registry/freshness.schema.ts';

const move = z.object({ name: z.string(), from: z.string(), to: z.string(), workspaces: z.array(z.string()) });

const members = z.object({
  id: z.string().describe('The name of the package that leads it, after its install root where that is not the first'),
  root: z.string(),
  targets: z.array(move),
  selections: z.array(z.string()).describe('Those that `check` and `plan` take for it'),
  after: z.array(z.string()).describe('The ids of the groups that must land first'),
});
export type GroupMembers = z.infer<typeof members>;

const group = members.extend({
  verdict: verdict.shape.verdict.describe('The worst that `check` gives for its selections alone'),
  installs: z.boolean().nullable().describe('By itself, as published metadata shows. Null where that is unknown'),
  reasons: z
    .array(
      diagnostic.extend({
        package: z.string(),
        blocks: z.literal(true).optional(),
        remedy: z.array(z.string()).optional().describe('Of a block: the selections that lift it'),
      }),
    )
    .describe('The reasons of its verdicts, the gravest first, and then what blocks its install or holds it'),
  held: z.boolean().describe('A hold, a patch or an override keeps apm from taking all of it by itself'),
  breakingLines: z.number(),
  repairableLines: z.number().describe('The broken lines that `fix` repairs'),
  leads: z.number().describe('The lines that it may break'),
  files: z.number().describe('The files with a broken line or a lead'),
  highestClear: z.array(z.string()).describe('Selections. Empty where no newer version is clear'),
});
export type SurveyGroup = z.infer<typeof group>;

export const surveyReport = z.object({
  schemaVersion: z.literal(1),
  target: z.enum(['range', 'patch', 'minor', 'latest']),
  groups: z.array(group),
  waiting: z.array(members).describe('The groups with no verdict yet. Empty once a survey has ended'),
  searching: z.array(z.string()).describe('The ids of the groups whose highest clear version is not known yet'),
  advisories: dependencyAdvisories
    .omit({ freshness: true })
    .nullable()
    .describe('On what is locked today. Null until a survey has ended'),
  unknown: z.array(diagnostic.extend({ name: z.string() })).describe('Packages that could not be looked up'),
  warnings: z.array(diagnostic).describe("Other tools' holds that could not be read"),
  freshness,
});
export type SurveyReport = z.infer<typeof surveyReport>;

export const documents = { survey: surveyReport };
