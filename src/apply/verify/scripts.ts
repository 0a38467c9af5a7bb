import { resolve } from 'node:path';
import { ApmError } from '../../host/errors.ts';
import { stringEntriesOf } from '../../host/json.ts';
import { didYouMean } from '../../host/suggestion.ts';
import type { Workspace } from '../../project/install-root.ts';
import type { Checkout } from '../checkout.ts';
import { Installer } from '../installer.ts';
import type { ScriptRun } from './verify.schema.ts';

/** `run` would also start a program of that name, or take a leading `-` for a flag. */
export function refuseUnknownScripts({ path, manifest }: Workspace, names: string[]): void {
  const known = stringEntriesOf(manifest.data.scripts).map(([name]) => name);
  const unknown = names.find((name) => !known.includes(name) || name.startsWith('-'));
  if (unknown === undefined) return;
  throw new ApmError('unknown-script', `${path === '.' ? 'The project' : path} has no script "${unknown}".`, {
    hint: didYouMean(unknown, known) ?? "Name one from its package.json, or pass --workspace for a member's.",
  });
}

/** Runs every script in turn, after a failed one too. */
export async function runScripts(checkout: Checkout, { path }: Workspace, names: string[]): Promise<ScriptRun[]> {
  if (names.length === 0) return [];
  const installer = await Installer.open(checkout);
  const runs: ScriptRun[] = [];
  for (const name of names) {
    const { status, output } = await installer.run(
      { args: ['run', name] },
      resolve(checkout.directory, path),
      'script',
    );
    checkout.signal?.throwIfAborted();
    const outcome =
      status === 0 ? ({ status: 'passed', output: null } as const) : ({ status: 'failed', output } as const);
    runs.push({ name, workspace: path, exitStatus: status, ...outcome });
  }
  return runs;
}
