import { digestOfValue } from '../../host/digest.ts';
import { configDirectory } from '../../host/directories.ts';
import { ApmError } from '../../host/errors.ts';
import { readTextFile, writeFileAtomically } from '../../host/files.ts';
import { parseJsonObject } from '../../host/json.ts';
import type { Selector } from '../selectors/selector.ts';
import { selectorIdentityOf } from './identity.ts';
import { type Qualification, qualification } from './qualification.schema.ts';

export async function storeQualification(record: Qualification): Promise<void> {
  await writeFileAtomically(pathOf(record.id), `${JSON.stringify(record, null, 2)}\n`);
}

/** A damaged record is an error and not a missing one: it may have said NOT_QUALIFIED. */
export function storedVerdict(selector: Selector): Qualification['status'] | 'NOT_AVAILABLE' {
  const id = digestOfValue(selectorIdentityOf(selector));
  const file = readTextFile(configDirectory(), pathOf(id));
  if (!file) return 'NOT_AVAILABLE';
  const record = qualification.safeParse(parseJsonObject(file)).data;
  if (record && digestOfValue(record.identity) === id) return record.status;
  throw new ApmError('malformed-file', `Can't read ${file.path}: it is not this selector's qualification record.`, {
    hint: 'Run `apm qualify` for the selector again.',
  });
}

function pathOf(id: string): string {
  return configDirectory('qualifications', `${id.replace('sha256:', '')}.json`);
}
