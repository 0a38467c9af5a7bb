import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { Task } from '../host/task.ts';
import { type ToolCall, success, taskOf, thrown } from './calls.ts';

// No argument names a folder, a file, a registry or an endpoint, and none lets the project's code run.
export const scope = { workspace: z.string().optional().describe('Only this workspace, by path or by name') };
export const moves = {
  ...scope,
  keepOperator: z.boolean().optional().describe('Keep the declared ^ or ~ on a version outside the range'),
  withCompanions: z.boolean().optional().describe('Accept the further selections that a blocker offers'),
};
export const selections = z
  .array(z.string())
  .describe('Such as react, react@19.1.0, react@^19 or apps/web:react@latest');
export const base = z
  .string()
  .optional()
  .describe('Take the upgrades from what the lock has changed since the merge base with this git revision');

/** A tool that only reads, and refuses any argument that it does not name. */
export function addTool<Shape extends z.ZodRawShape>(
  server: McpServer,
  tool: { name: string; description: string; input: Shape; output: z.ZodObject },
  run: (args: z.infer<z.ZodObject<Shape>>, task: Task) => Promise<object>,
): void {
  const { name, description, input, output } = tool;
  const inputSchema: z.ZodObject = z.strictObject(input);
  server.registerTool(
    name,
    { description, inputSchema, outputSchema: outlineOf(output), annotations: { readOnlyHint: true } },
    (args, call: ToolCall) => run(args as z.infer<z.ZodObject<Shape>>, taskOf(call)).then(success, thrown),
  );
}

/** A document's top level. The whole schemas would take over 100 kB of an agent's context before its first call. */
function outlineOf({ shape }: z.ZodObject): z.ZodObject {
  const fields = Object.entries<z.ZodType>(shape).map(([name, field]) => {
    const isPlain = field instanceof z.ZodEnum || field instanceof z.ZodBoolean || field instanceof z.ZodString;
    return [name, isPlain ? field : z.unknown().optional()];
  });
  return z.looseObject(Object.fromEntries(fields));
}
