import * as z from 'zod';

const imported = z.object({
  specifier: z.string(),
  name: z.string().describe('An export, `default`, or `*` for the module as a whole'),
});
export type Imported = z.infer<typeof imported>;

const edit = z.object({
  splices: z
    .array(z.object({ start: z.number(), end: z.number(), text: z.string() }))
    .describe('By offsets in the unedited file, with its byte-order mark'),
  moves: z.array(z.object({ from: imported, to: imported })).describe('What the file imports from a new place'),
  imports: z
    .array(
      imported.extend({
        local: z.string().optional(),
        isType: z.boolean(),
        declaration: z
          .string()
          .optional()
          .describe('Of a type that the package dropped, which the file then declares itself'),
      }),
    )
    .describe('What the new text needs imported'),
});
export type Edit = z.infer<typeof edit>;

/** What a person takes or leaves. Edits that only work together are one repair. */
export const repair = edit.extend({
  id: z.string().describe('It stays the same when other lines of the file change'),
  file: z.string(),
  standing: z
    .enum(['proved', 'suggested', 'deprecation'])
    .describe(
      '`proved`: it keeps behaviour, and a new check bears it out. `deprecation`: so too, but nothing breaks yet',
    ),
  findings: z.array(z.string()).describe('The ids of the findings that it mends'),
  lines: z.array(z.number()).describe('Where those show in the unedited file'),
  evidence: z.array(z.string()),
  doubt: z.string().nullable().describe('Why it is only suggested'),
  packages: z
    .array(z.object({ name: z.string(), range: z.string() }))
    .describe('Those that it needs, and that the project does not declare yet'),
});
export type Repair = z.infer<typeof repair>;
