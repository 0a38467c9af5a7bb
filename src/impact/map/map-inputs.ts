import type { Evidence } from '../../evidence/evidence.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Project } from '../../project/project.ts';
import type { Registry } from '../../registry/registry.ts';
import type { UsageIndex } from '../../usage/usage-index.ts';
import type { Coverage, Finding } from '../findings.schema.ts';

export interface MapInputs {
  project: Project;
  registry: Registry;
  upgrade: Upgrade;
  usage: UsageIndex;
  evidence: Evidence;
  findings: Finding[];
  coverage: Coverage;
}
