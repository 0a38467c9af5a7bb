import type { Task } from '../host/task.ts';
import type { Target } from '../plan/resolution.schema.ts';
import type { Registry } from '../registry/registry.ts';
import type { EvidenceRecord, NotesGap } from './evidence.schema.ts';

/** One entry of the notes that announces a breaking change, such as a bullet under "Breaking changes". */
export interface BreakingNote {
  package: string;
  version: string | null;
  evidenceRef: string;
  /** An exact part of the record's text. */
  text: string;
}

/** What is known about exactly the releases that the targets cross. */
export interface Evidence {
  records: EvidenceRecord[];
  breakingNotes: BreakingNote[];
  gaps: NotesGap[];
}

export interface EvidenceOptions extends Task {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
}

export async function gatherEvidence(
  _registry: Registry,
  _targets: Pick<Target, 'name' | 'packageName' | 'from' | 'to'>[],
  _options: EvidenceOptions,
): Promise<Evidence> {
  return { records: [], breakingNotes: [], gaps: [] };
}
