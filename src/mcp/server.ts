import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { ownVersion } from '../host/own-version.ts';
import { queryRequest } from '../inspect/protocol.schema.ts';
import type { ProjectOptions } from '../library/context.ts';
import { Inspector } from '../library/inspector.ts';
import { QuerySession } from '../library/query-session.ts';
import { failure, success, taskOf } from './calls.ts';
import { addProjectTools } from './project-tools.ts';
import { addRepairTools } from './repair-tools.ts';

const QUERY = [
  'The cost inspector: what each dependency weighs, why it is installed, when it is loaded, and what a change would do.',
  'Start with {"request":{"op":"capture"}}. Later requests use that snapshot, and the element ids that it, `tree` and `list` give.',
  "Only `prepare` and `preview` use the network, and they write to apm's cache alone.",
].join(' ');

/** Serves one project on stdin and stdout, until stdin ends. */
export async function serveMcp(options: ProjectOptions): Promise<void> {
  const server = new McpServer({ name: 'apm', version: ownVersion() });
  addProjectTools(server, options);
  addRepairTools(server, options, process.stdin);
  addQueryTool(server, new QuerySession(await Inspector.open(options)));
  await server.connect(new StdioServerTransport());
}

function addQueryTool(server: McpServer, session: QuerySession): void {
  const inputSchema = z.strictObject({ request: queryRequest });
  const outputSchema = z.looseObject({
    op: z.string(),
    result: z.looseObject({}).describe('As in schemas/query-response.schema.json'),
  });
  const config = { description: QUERY, inputSchema, outputSchema, annotations: { readOnlyHint: true } };
  server.registerTool('query', config, async ({ request }, call) => {
    const { signal, onProgress } = taskOf(call);
    const response = await session.answer(request, {
      signal,
      onResponse: (event) => event.type === 'progress' && onProgress?.(event.progress),
    });
    return response.type === 'result' ? success(response) : failure(response);
  });
}
