import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import type { Finding, Site } from './findings.schema.ts';
import { type Symptom, lineOf } from './job.ts';

export const LEVELS: Finding['level'][] = ['breaking', 'possible', 'deprecated'];

/** One finding for each cause. Its id depends on the cause alone, so that it outlasts edits to the source. */
export function findingsOf(symptoms: Symptom[], workspaceOf: (file: string) => string): Finding[] {
  const ordered = sortedBy(
    symptoms,
    ({ sites }) => sites[0]?.file ?? '',
    ({ sites }) => sites[0]?.line ?? 0,
  );
  const causes = groupBy(ordered, ({ target, level, cause }) => stableId(target, level, cause));
  return [...causes].map(([id, group]): Finding => {
    const [{ target, level, summary, proof, symbol, deprecation }] = group;
    const sites = onePerLine(group.flatMap((symptom) => symptom.sites));
    return {
      id,
      package: target,
      workspaces: sortedUnique(sites.map(({ file }) => workspaceOf(file))),
      level,
      summary,
      proof,
      impacted: true,
      sites,
      symbol,
      declaration: group.find(({ declaration }) => declaration)?.declaration ?? null,
      note: deprecation ? { evidenceRef: null, version: null, text: deprecation } : null,
    };
  });
}

export function onePerLine(sites: Site[]): Site[] {
  const ordered = sortedBy(
    sites,
    ({ file }) => file,
    ({ line }) => line,
    ({ column }) => column,
  );
  return uniqueBy(ordered, lineOf).map(({ file, line, column }) => ({ file, line, column }));
}

export function sortFindings(findings: Finding[]): Finding[] {
  return sortedBy(
    findings,
    ({ level }) => LEVELS.indexOf(level),
    ({ impacted }) => Number(!impacted),
    (finding) => finding.package,
    ({ sites }) => sites[0]?.file ?? '',
    ({ sites }) => sites[0]?.line ?? 0,
    ({ summary }) => summary,
    ({ id }) => id,
  );
}
