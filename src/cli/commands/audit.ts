import type { Command } from 'commander';
import { action } from '../action.ts';

export function defineAudit(program: Command): void {
  program
    .command('audit')
    .description('list known vulnerabilities, each with the smallest upgrade that clears it')
    .option('--no-check', "leave out each cure's verdict, which is most of the work")
    .action(
      action<{ check?: boolean }>(async (options) => {
        const { audit } = await import('../../library/audit.ts');
        const report = await audit(options);
        return {
          document: report,
          text: async () => (await import('../text/audit.ts')).auditText(report),
          exitStatus: report.advisories.length > 0 ? 1 : report.availability === 'known' ? 0 : 3,
        };
      }),
    );
}
