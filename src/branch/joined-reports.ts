import { sortedBy, uniqueBy } from '../host/collections.ts';
import { joinedCoverage } from '../impact/coverage.ts';
import { LEVELS } from '../impact/findings.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import { merged } from './edited-findings.ts';
import type { BranchUpgrade } from './upgrades.ts';

const TRIAGES = ['cascading', 'unknown', 'contained'] as const;

/** In a report, a package that is added comes from no version, and one that is removed goes to none. */
export function withFates(report: CheckReport, targets: BranchUpgrade['targets']): CheckReport {
  const endsAt = (index: number): { from?: string; to?: string } => {
    const fate = targets[index]?.fate;
    return fate === 'added' ? { from: '' } : fate === 'removed' ? { to: '' } : {};
  };
  return {
    ...report,
    targets: targets.map(({ edits: _edits, fate: _fate, ...target }, index) => ({ ...target, ...endsAt(index) })),
    verdicts: report.verdicts.map((verdict, index) => ({ ...verdict, ...endsAt(index) })),
  };
}

/** Joins the reports of several install roots. The caller adds the fields that are the same for all. */
export function joinedReports(reports: CheckReport[]): Omit<CheckReport, 'repository' | 'base' | 'freshness'> {
  const all = <T>(of: (report: CheckReport) => T[]): T[] => reports.flatMap(of);
  const distinct = <T>(of: (report: CheckReport) => T[]): T[] => uniqueBy(all(of), (item) => JSON.stringify(item));
  const byName = <T extends { name: string }>(items: T[]): T[] => sortedBy(items, ({ name }) => name);
  return {
    schemaVersion: 1,
    sources: sortedBy(
      distinct(({ sources }) => sources),
      ({ path }) => path,
    ),
    targets: byName(all(({ targets }) => targets)),
    changes: byName(distinct(({ changes }) => changes)),
    verdicts: byName(all(({ verdicts }) => verdicts)),
    findings: sortedBy(merged(all(({ findings }) => findings)), ({ level }) => LEVELS.indexOf(level)),
    repairable: all(({ repairable }) => repairable),
    coverage: joinedCoverage(reports.map(({ coverage }) => coverage)),
    impactMap: {
      triage: TRIAGES.find((word) => reports.some(({ impactMap }) => impactMap.triage === word)) ?? 'cosmetic',
      modules: all(({ impactMap }) => impactMap.modules),
      cascadingEffects: distinct(({ impactMap }) => impactMap.cascadingEffects),
      riskAreas: distinct(({ impactMap }) => impactMap.riskAreas),
      migrations: {
        breakingChanges: distinct(({ impactMap }) => impactMap.migrations.breakingChanges),
        dataMigrations: distinct(({ impactMap }) => impactMap.migrations.dataMigrations),
        schemaChanges: distinct(({ impactMap }) => impactMap.migrations.schemaChanges),
        compatibilityNotes: distinct(({ impactMap }) => impactMap.migrations.compatibilityNotes),
      },
    },
    checklist: uniqueBy(
      all(({ checklist }) => checklist),
      ({ id }) => id,
    ),
    evidence: distinct(({ evidence }) => evidence),
    highestClean: {},
    blockers: distinct(({ blockers }) => blockers),
    warnings: distinct(({ warnings }) => warnings),
  };
}
