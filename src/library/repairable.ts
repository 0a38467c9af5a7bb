import { cluesFor } from '../apply/fix/clues.ts';
import { repairableLines } from '../apply/fix/repairable.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../host/collections.ts';
import { messageOf } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import type { Answer } from '../impact/analysis.ts';
import { bySite, lineOf } from '../impact/detection.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { readableText } from '../project/readable-text.ts';
import type { Context } from './context.ts';

/** The broken lines of an answer that `fix` would edit unasked. A failure here must not cost the verdict. */
export async function repairableIn(
  { project, registryOf, task }: Context,
  upgrade: Upgrade,
  { answer, evidence }: { answer: Answer; evidence: Evidence },
  overlay?: Map<string, string>,
): Promise<Pick<CheckReport, 'repairable' | 'warnings'>> {
  const clues = cluesFor(project, upgrade, await registryOf(upgrade.root), evidence.records);
  const read = (path: string): TextFile | null => {
    const text = overlay?.get(path) ?? readableText(project, path);
    return text === '' ? null : { path, text };
  };
  try {
    const lines = new Set(await repairableLines(answer, clues, read));
    const sites = answer.findings.flatMap((finding) => finding.sites).filter((site) => lines.has(lineOf(site)));
    return { repairable: uniqueBy(bySite(sites), lineOf).map(({ file, line }) => ({ file, line })), warnings: [] };
  } catch (error) {
    task.signal?.throwIfAborted();
    const message = `It is unknown which lines apm can repair. ${messageOf(error)}`;
    return { repairable: [], warnings: [{ code: 'repairs-unknown', message }] };
  }
}
