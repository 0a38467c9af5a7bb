import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import { listReport } from '../candidates/list.schema.ts';
import { statusReport } from '../candidates/status.schema.ts';
import { audit as auditReport } from '../library/audit.schema.ts';
import { audit } from '../library/audit.ts';
import { check } from '../library/check.ts';
import type { ProjectOptions } from '../library/context.ts';
import { holds } from '../library/hold.ts';
import { list } from '../library/list.ts';
import { plan } from '../library/plan.ts';
import { status } from '../library/status.ts';
import { survey } from '../library/survey.ts';
import { usage } from '../library/usage.ts';
import { checkReport } from '../plan-file/check.schema.ts';
import { plan as planDocument } from '../plan-file/plan.schema.ts';
import { holdsReport } from '../project/holds/holds.schema.ts';
import { surveyReport } from '../survey/survey.schema.ts';
import { usageReport } from '../usage/usage.schema.ts';
import { addTool, base, moves, scope, selections } from './tools.ts';

const names = z.array(z.string()).optional();
const level = surveyReport.shape.target.optional();
const flag = z.boolean().optional();

/** The tools that give what a command prints with `--json`. */
export function addProjectTools(server: McpServer, options: ProjectOptions): void {
  function add<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    [input, output]: [Shape, z.ZodObject],
    run: (options: ProjectOptions & z.infer<z.ZodObject<Shape>>) => Promise<object>,
  ): void {
    addTool(server, { name, description, input, output }, (args, task) => run({ ...options, ...args, ...task }));
  }

  add(
    'status',
    'Install roots, their package managers, and whether the dependencies are current.',
    [scope, statusReport],
    status,
  );
  add('list', 'Upgrade candidates, the furthest behind and most used first.', [scope, listReport], list);
  add(
    'usage',
    "Where the project's source uses each dependency.",
    [{ ...scope, names: names.describe('Only these dependencies') }, usageReport],
    usage,
  );
  add(
    'survey',
    'A verdict for every outdated package, in groups that must move together. Each group has the selections that `check`, `plan` and `fix` take.',
    [
      {
        ...scope,
        names: names.describe('Only the groups of these packages'),
        target: level.describe('How far each package moves; latest by default'),
        vulnerable: flag.describe('Only the groups that have an advisory today'),
      },
      surveyReport,
    ],
    survey,
  );
  add(
    'audit',
    'Known vulnerabilities in the lock, each with the smallest upgrade that clears it. Where `availability` is unknown, an empty list proves nothing.',
    [{ ...scope, check: flag.describe("False leaves out each cure's verdict, which is quicker") }, auditReport],
    audit,
  );
  add(
    'holds',
    'The packages that the project keeps back, each with its reason and source.',
    [scope, holdsReport],
    holds,
  );
  add(
    'check',
    'A verdict for each upgrade (breaks, unknown, review or clear), and the lines that it breaks. Give selections, where a name alone means its latest version, or else a base.',
    [
      {
        ...moves,
        selections: selections.optional(),
        base,
        highestClean: flag.describe('Also find the highest version that breaks nothing'),
      },
      checkReport,
    ],
    check,
  );
  add(
    'plan',
    'Resolve upgrades in staging, and give the plan without saving or applying it. A name alone means the newest version in its range, and no selection means all of those.',
    [
      {
        ...moves,
        selections: selections.optional(),
        target: level.describe(
          'With no selection, how far every package moves; range by default, and latest with `clear`',
        ),
        without: selections.optional().describe('With no selection, the names to leave out'),
        clear: flag.describe('Take all that a survey calls clear, and check it as a whole'),
        secure: flag.describe('Take the cures for advisories that stay inside the declared ranges'),
        withCheck: flag.describe('Run a check too'),
      },
      planDocument,
    ],
    plan,
  );
}
