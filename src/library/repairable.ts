import { cluesFor } from '../apply/fix/clues.ts';
import type { Bench } from '../apply/fix/hearing.ts';
import { lostPackages } from '../apply/fix/lost-packages.ts';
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

/** An answer, and the means to ask its question again about edited text. */
export interface Asked extends Pick<Bench, 'ask'> {
  answer: Answer;
  evidence: Evidence;
}

/**
 * The broken lines of an answer that `fix` would repair unasked. With `isInPlace` the lock has moved already, so no
 * package can join it. A failure here must not cost the verdict.
 */
export async function repairableIn(
  { project, registryOf, task }: Context,
  upgrade: Upgrade,
  { answer, evidence, ask }: Asked,
  { overlay, isInPlace }: { overlay?: Map<string, string>; isInPlace?: boolean } = {},
): Promise<Pick<CheckReport, 'repairable' | 'warnings'>> {
  const registry = await registryOf(upgrade.root);
  const clues = cluesFor(project, upgrade, registry, evidence.records);
  const read = (path: string): TextFile | null => {
    const text = overlay?.get(path) ?? readableText(project, path);
    return text === '' ? null : { path, text };
  };
  try {
    const bench = { signal: task.signal, clues, read, ask, first: answer, isOfBranch: isInPlace === true };
    const lines = new Set(await repairableLines(bench));
    for (const { standing, file, lines: own } of isInPlace ? [] : await lostPackages(answer, registry))
      if (standing === 'proved') for (const line of own) lines.add(lineOf({ file, line }));
    const broken = answer.findings.flatMap(({ level, sites }) => (level === 'breaking' ? sites : []));
    const sites = broken.filter((site) => lines.has(lineOf(site)));
    return { repairable: uniqueBy(bySite(sites), lineOf).map(({ file, line }) => ({ file, line })), warnings: [] };
  } catch (error) {
    task.signal?.throwIfAborted();
    const message = `It is unknown which lines apm can repair. ${messageOf(error)}`;
    return { repairable: [], warnings: [{ code: 'repairs-unknown', message }] };
  }
}
