import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import type { Reason } from '../verdict.schema.ts';
import { weightOf } from '../verdicts.ts';
import type { ImpactMap } from './impact-map.schema.ts';
import type { MapInputs } from './map-inputs.ts';
import { migrationsOf } from './migrations.ts';
import { modulesOf } from './modules.ts';
import { movedAlong } from './moved-along.ts';
import { bySeverity } from './severity.ts';
import { sourceRisks } from './source-risks.ts';
import { fileStates, linesAt } from './source-state.ts';
import { type Spread, spreadOf } from './spread.ts';

/** How far an upgrade reaches. The project's source is read again only where something breaks. */
export async function buildImpactMap(inputs: MapInputs, task: Task): Promise<ImpactMap> {
  const { project, upgrade, findings, evidence, risks } = inputs;
  const states = fileStates(inputs);
  const broken = states.filter((state) => linesAt([state], 'breaking') > 0).map(({ file }) => file);
  const spread = await spreadOf(project, broken, task);
  const ofPackages = risks.map(({ code, severity, description, mitigation }) => ({
    code,
    severity,
    description,
    mitigation,
  }));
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

/** The verdicts in the map's terms. A proved cascade is reported even if something else is unknown. */
function triageOf({ verdicts }: MapInputs, spread: Spread): ImpactMap['triage'] {
  if (spread.leavesWorkspace) return 'cascading';
  const reasons = verdicts.flatMap((verdict) => verdict.reasons);
  const has = (code: Reason['code']): boolean => reasons.some((reason) => reason.code === code);
  if (spread.gaps.length > 0 || has('unchecked-uses') || reasons.some((one) => weightOf(one) === 'unknown'))
    return 'unknown';
  return has('broken-lines') ? 'contained' : has('leads') ? 'unknown' : 'cosmetic';
}
