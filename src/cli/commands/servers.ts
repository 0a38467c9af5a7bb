import type { Command } from 'commander';
import type { CommonFlags } from '../options.ts';

export function defineServers(program: Command): void {
  program
    .command('query')
    .description("speak the inspector's protocol, as JSON lines on stdin and stdout")
    .action(async function () {
      const { serveJsonLines } = await import('../json-lines.ts');
      await serveJsonLines(this.optsWithGlobals<CommonFlags>());
    });
  program
    .command('mcp')
    .description('serve surveys, checks, plans, audits and work lists over MCP, on stdin and stdout')
    .action(async function () {
      const { serveMcp } = await import('../../mcp/server.ts');
      await serveMcp(this.optsWithGlobals<CommonFlags>());
    });
}
