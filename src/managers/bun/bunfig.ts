import { homedir } from 'node:os';
import { join } from 'node:path';
import { exists, readTextFile } from '../../host/files.ts';
import { type JsonObject, malformed, objectOf, refuseConflictMarkers } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';

export const BUNFIG = 'bunfig.toml';

function userBunfig(): string {
  return join(process.env.XDG_CONFIG_HOME || homedir(), `.${BUNFIG}`);
}

export function hasUserBunfig(): boolean {
  return exists('.', userBunfig());
}

/** The `[install]` table: the project's keys over the user's. */
export async function readInstallTable(directory: string): Promise<JsonObject> {
  const [user, project] = [await installTableIn(directory, userBunfig()), await installTableIn(directory, BUNFIG)];
  return { ...user, ...project, scopes: { ...objectOf(user.scopes), ...objectOf(project.scopes) } };
}

async function installTableIn(directory: string, path: string): Promise<JsonObject> {
  const file = readTextFile(directory, path);
  if (!file) return {};
  const { TomlError, parse } = await import('smol-toml');
  try {
    return objectOf(parse(withoutBom(file.text)).install);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    refuseConflictMarkers(file);
    // The rest of the library's message quotes the lines around the fault, which can hold a token.
    const cause = error.message.replace(/^Invalid TOML document: |\n.*/gs, '');
    throw malformed(path, `it is not valid TOML (${cause} at line ${error.line})`);
  }
}
