import type { Readable } from 'node:stream';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { fixSummary } from '../apply/fix/fix.schema.ts';
import type { ProjectOptions } from '../library/context.ts';
import { KeptWorkbench } from '../library/kept-workbench.ts';
import { addTool, base, moves, selections } from './tools.ts';

const FIX = [
  'Preview the repair of an upgrade. It writes nothing. Give selections, where a name alone means its latest version, or else a base.',
  '`files` has the whole new text of each file that apm can edit, for you to write.',
  '`added` lists the packages that the upgrade needs besides. They count as added, here and in `recheck`.',
  '`remaining` is the work list that those edits leave: each line, the old and new signature, and what the maintainers say.',
  'Call `recheck` after you have edited.',
].join(' ');

const RECHECK = [
  'Judge the source as it is now against the new versions, and list the lines that are still broken in `remaining`.',
  'The work is done when `result` is "fixed". Where it is "incomplete", `impact.details` says what could not be checked.',
  'Pass the same arguments as to `fix`: it then reuses that analysis, and is quick.',
].join(' ');

/** The tools with which a coding agent mends what an upgrade breaks. The agent writes the files, and apm judges them. */
export function addRepairTools(server: McpServer, options: ProjectOptions, requests: Readable): void {
  const bench = new KeptWorkbench(options);
  let running = 0;
  // The kept analysis has workers, which would hold the process open after its last answer.
  const closeIfDone = (): unknown => requests.readableEnded && running === 0 && bench.close();
  requests.once('end', closeIfDone);

  function add(name: string, description: string, method: 'preview' | 'recheck'): void {
    const input = { ...moves, selections: selections.optional(), base };
    addTool(server, { name, description, input, output: fixSummary }, async (request, task) => {
      running++;
      try {
        return await bench[method](request, task);
      } finally {
        running--;
        closeIfDone();
      }
    });
  }
  add('fix', FIX, 'preview');
  add('recheck', RECHECK, 'recheck');
}
