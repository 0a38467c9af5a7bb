import { realpathSync } from 'node:fs';
import { normalize } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import { objectOf, stringOf } from '../../host/json.ts';
import { type Program, run } from '../../host/processes.ts';
import { withScratchFolder } from '../../host/scratch.ts';
import type { Task } from '../../host/task.ts';
import { readManifest } from '../../managers/manifest.ts';
import type { ProgramRequirement } from '../../managers/resolver.ts';

type Distribution = ProgramRequirement['distribution'];

/** Null if the program does not start. It is only run if its package.json can't give the version. */
export async function versionOf(
  program: Program,
  distribution: Distribution,
  { env, signal }: Task & { env: NodeJS.ProcessEnv },
): Promise<string | null> {
  const stated = statedVersion(program.args[0] ?? program.file, distribution);
  if (stated) return stated;
  const result = await withScratchFolder((cwd) =>
    run(program, ['--version'], { cwd, env, signal, timeoutMs: 60_000 }).catch(() => null),
  );
  signal?.throwIfAborted();
  return valid(result?.stdout.trim());
}

/** The version of a script that lies in the manager's own package, and that is made for this Node. A shim has none. */
function statedVersion(file: string, { packageName, entry, native }: Distribution): string | null {
  try {
    const script = realpathSync(file);
    if (native || !script.endsWith(normalize(`/${entry}`))) return null;
    const manifest = readManifest(script.slice(0, -entry.length), 'package.json');
    const node = stringOf(objectOf(manifest?.data.engines).node);
    const isSupported = manifest?.name === packageName && node !== null && satisfies(process.versions.node, node);
    return isSupported ? valid(manifest.version) : null;
  } catch {
    return null;
  }
}
