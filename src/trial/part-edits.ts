import type { Plan } from '../plan-file/plan.schema.ts';
import type { PlannedEdit, PlannedRepairs } from '../plan-file/repairs.schema.ts';

export interface EditsOfPart extends PlannedRepairs {
  /** The edits that the part calls for in files which the other targets' edits change too. `files` lacks those. */
  entangled: PlannedEdit[];
}

/** Those of a plan's source edits that are still called for when only these of its packages move. */
export function editsOfPart({ targets, repairs }: Plan, names: string[]): EditsOfPart {
  const stays = (name: string): boolean => !names.includes(name) && targets.some((target) => target.name === name);
  const wanted = repairs.edits.filter((edit) => !edit.targets.some(stays));
  const spoilt = new Set(repairs.edits.filter((edit) => !wanted.includes(edit)).flatMap(({ files }) => files));
  // An edit of several files is made whole or not at all.
  for (const path of spoilt)
    for (const edit of wanted) if (edit.files.includes(path)) for (const other of edit.files) spoilt.add(other);
  const isEntangled = (edit: PlannedEdit): boolean => edit.files.some((path) => spoilt.has(path));
  const files = repairs.files.filter(({ path }) => !spoilt.has(path));
  return {
    files,
    edits: wanted.filter((edit) => !isEntangled(edit)),
    packages: repairs.packages.filter(({ name }) => files.some(({ after }) => after?.includes(name))),
    entangled: wanted.filter(isEntangled),
  };
}
