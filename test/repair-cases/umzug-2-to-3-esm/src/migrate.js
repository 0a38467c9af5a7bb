import Umzug from 'umzug';
import { tableStorage } from './storage.js';

export async function migrate(database) {
  const migrations = { path: 'migrations', pattern: /\.cjs$/, params: [database] };
  const umzug = new Umzug({ storage: tableStorage(database), migrations });
  await umzug.up();
}
