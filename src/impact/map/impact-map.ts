import type { Evidence } from '../../evidence/evidence.ts';
import type { Task } from '../../host/task.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Project } from '../../project/project.ts';
import type { Registry } from '../../registry/registry.ts';
import type { UsageIndex } from '../../usage/usage-index.ts';
import type { Coverage, Finding } from '../findings.schema.ts';
import type { ImpactMap } from './impact-map.schema.ts';

export interface MapInputs {
  project: Project;
  registry: Registry;
  upgrade: Upgrade;
  usage: UsageIndex;
  evidence: Evidence;
  findings: Finding[];
  coverage: Coverage;
}

export async function buildImpactMap(_inputs: MapInputs, _task: Task): Promise<ImpactMap> {
  const migrations = { breakingChanges: [], dataMigrations: [], schemaChanges: [], compatibilityNotes: [] };
  return { triage: 'unknown', modules: [], cascadingEffects: [], riskAreas: [], migrations };
}
