import Umzug from 'umzug';
import { tableStorage } from './storage.js';

export async function pendingFiles(database) {
  const umzug = new Umzug({ storage: tableStorage(database), migrations: { path: 'migrations', pattern: /\.cjs$/ } });
  return (await umzug.pending()).map((migration) => migration.file);
}
