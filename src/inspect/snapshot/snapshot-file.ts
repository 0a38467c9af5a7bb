import { resolve } from 'node:path';
import { ApmError } from '../../host/errors.ts';
import { writeFileAtomically } from '../../host/files.ts';
import { readDocument, refuseToReplace } from '../../plan-file/documents.ts';
import { contentIdOf, snapshotIdOf } from './draft.ts';
import { type Snapshot, snapshot as snapshotSchema } from './snapshot.schema.ts';

export function readSnapshot(path: string): Snapshot {
  const snapshot = readDocument(path, snapshotSchema, 'snapshot');
  const isIntact =
    snapshotIdOf(snapshot) === snapshot.snapshotId &&
    snapshot.packages.every(({ content }) => content === null || Object.hasOwn(snapshot.contents, content)) &&
    Object.entries(snapshot.contents).every(([id, files]) => contentIdOf(files) === id);
  if (isIntact) return snapshot;
  throw new ApmError('invalid-document', `The content of ${path} does not match its snapshot id.`, {
    hint: 'The file was edited or damaged. Make it again with `apm inspect --out`.',
  });
}

/** Writes it in one step. It replaces another snapshot, and no other kind of file. */
export async function saveSnapshot(snapshot: Snapshot, path: string): Promise<void> {
  refuseToReplace(path, 'snapshotId', 'snapshot');
  await writeFileAtomically(resolve(path), `${JSON.stringify(snapshot)}\n`);
}
