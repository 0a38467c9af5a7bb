import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import type { ImpactMap } from './impact-map.schema.ts';
import type { MapInputs } from './map-inputs.ts';
import { migrationsOf } from './migrations.ts';
import { modulesOf } from './modules.ts';
import { movedAlong } from './moved-along.ts';
import { packageRisks } from './package-risks.ts';
import { bySeverity } from './severity.ts';
import { sourceRisks } from './source-risks.ts';
import { fileStates, linesAt } from './source-state.ts';
import { type Spread, spreadOf } from './spread.ts';

/** How far an upgrade reaches. The project's source is read again only where something breaks. */
export async function buildImpactMap(inputs: MapInputs, task: Task): Promise<ImpactMap> {
  const { project, registry, upgrade, findings, evidence } = inputs;
  const states = fileStates(inputs);
  const broken = states.filter((state) => linesAt([state], 'breaking') > 0).map(({ file }) => file);
  const [spread, ofPackages] = await Promise.all([spreadOf(project, broken, task), packageRisks(registry, upgrade)]);
  return {
    triage: triageOf(inputs, spread),
    modules: modulesOf(inputs, states),
    cascadingEffects: sortedBy(
      [...spread.effects, ...movedAlong(upgrade)],
      ({ kind }) => ['workspace', 'file', 'test', 'package'].indexOf(kind),
      ({ source }) => source,
    ),
    riskAreas: sortedBy(
      uniqueBy([...sourceRisks(inputs, spread), ...ofPackages], ({ description }) => description),
      bySeverity,
      ({ code }) => code,
      ({ description }) => description,
    ),
    migrations: migrationsOf(findings, evidence),
  };
}

/** A cascade that is proved stands whatever else is unknown. The two milder verdicts need complete coverage. */
function triageOf({ findings, coverage }: MapInputs, spread: Spread): ImpactMap['triage'] {
  if (spread.leavesWorkspace) return 'cascading';
  if (coverage.skipped.length + coverage.unchecked.length + spread.gaps.length > 0) return 'unknown';
  if (findings.some(({ level }) => level === 'breaking')) return 'contained';
  return findings.some(({ level, impacted }) => level === 'possible' && impacted) ? 'unknown' : 'cosmetic';
}
