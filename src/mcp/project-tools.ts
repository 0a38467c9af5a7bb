import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import { listReport } from '../candidates/list.schema.ts';
import { statusReport } from '../candidates/status.schema.ts';
import { check } from '../library/check.ts';
import type { ProjectOptions } from '../library/context.ts';
import { list } from '../library/list.ts';
import { plan } from '../library/plan.ts';
import { status } from '../library/status.ts';
import { usage } from '../library/usage.ts';
import { checkReport } from '../plan-file/check.schema.ts';
import { plan as planDocument } from '../plan-file/plan.schema.ts';
import { usageReport } from '../usage/usage.schema.ts';
import { type Call, success, taskOf, thrown } from './calls.ts';

// No argument names a folder, a file, a registry or an endpoint, and none lets the project's code run.
const scope = { workspace: z.string().optional().describe('Only this workspace, by path or by name') };
const moves = {
  ...scope,
  keepOperator: z.boolean().optional().describe('Keep the declared ^ or ~ on a version outside the range'),
  withCompanions: z.boolean().optional().describe('Accept the further selections that a blocker offers'),
};
const selections = z.array(z.string()).describe('Such as react, react@19.1.0, react@^19 or apps/web:react@latest');

/** The tools that give what the command of the same name prints with `--json`. */
export function addProjectTools(server: McpServer, options: ProjectOptions): void {
  function add<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    [input, outputSchema]: [Shape, z.ZodObject],
    run: (options: ProjectOptions & z.infer<z.ZodObject<Shape>>) => Promise<object>,
  ): void {
    const inputSchema: z.ZodObject = z.strictObject(input);
    server.registerTool(
      name,
      { description, inputSchema, outputSchema, annotations: { readOnlyHint: true } },
      (args, call: Call) =>
        run({ ...options, ...(args as z.infer<z.ZodObject<Shape>>), ...taskOf(call) }).then(success, thrown),
    );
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
    [{ ...scope, names: z.array(z.string()).optional().describe('Only these dependencies') }, usageReport],
    usage,
  );
  add(
    'check',
    'A verdict for each upgrade (breaks, unknown, review or clear), and the lines that it breaks. A name alone means its latest version.',
    [
      {
        ...moves,
        selections,
        highestClean: z.boolean().optional().describe('Also find the highest version that breaks nothing'),
      },
      checkReport,
    ],
    check,
  );
  add(
    'plan',
    'Resolve upgrades in staging, and give the plan without saving or applying it. A name alone means the newest version in its range, and no selection means all of those.',
    [
      { ...moves, selections: selections.optional(), withCheck: z.boolean().optional().describe('Run a check too') },
      planDocument,
    ],
    plan,
  );
}
