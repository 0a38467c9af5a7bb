import type { Evidence } from '../../evidence/evidence.ts';
import type { Project } from '../../project/project.ts';
import type { Answer } from '../analysis.ts';

export interface MapInputs extends Answer {
  project: Project;
  evidence: Evidence;
}
