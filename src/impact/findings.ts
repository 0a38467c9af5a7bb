import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import { stableId } from '../host/digest.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { identityOf } from './change.ts';
import { type Symptom, bySite, failsBuild, lineOf } from './detection.ts';
import type { Finding } from './findings.schema.ts';
import { summaryOf } from './summaries.ts';

export const LEVELS: Finding['level'][] = ['breaking', 'possible', 'deprecated'];

/** The id depends on the cause alone, so that a review mark survives a moved line or a new wording. */
export function idOf({ target, level, change }: Symptom): string {
  return stableId(target, level, ...identityOf(change));
}

/** One finding for each cause, the gravest first. */
export function findingsOf(symptoms: Symptom[], targets: Target[], workspaceOf: (file: string) => string): Finding[] {
  const ordered = sortedBy(
    symptoms,
    ({ sites }) => Number(sites.length === 0),
    ({ sites }) => sites[0]?.file ?? '',
    ({ sites }) => sites[0]?.line ?? 0,
  );
  const findings = [...groupBy(ordered, idOf)].map(([id, group]): Finding => {
    const [{ target, level, change, proof }] = group;
    const sites = uniqueBy(bySite(group.flatMap((symptom) => symptom.sites)), lineOf);
    const moves = targets.filter(({ name }) => name === target);
    const homes =
      sites.length > 0 ? sites.map(({ file }) => workspaceOf(file)) : moves.flatMap((move) => move.workspaces);
    const move = moves.find(({ workspaces }) => workspaces.includes(homes[0] ?? '')) ?? moves[0];
    return {
      id,
      kind: change.kind,
      package: target,
      workspaces: sortedUnique(homes),
      level,
      failsBuild: group.some(failsBuild),
      ...summaryOf(change, target, move?.to ?? ''),
      proof,
      impacted: sites.length > 0,
      sites,
      symbol: change.name,
      declaration: group.find(({ declaration }) => declaration)?.declaration ?? null,
      note: group.find(({ note }) => note)?.note ?? null,
    };
  });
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
