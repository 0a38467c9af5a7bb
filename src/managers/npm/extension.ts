import { exists, readTextFile } from '../../host/files.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import type { RootFolder } from '../manager.ts';
import type { Stage } from '../resolver.ts';
import { EXTENSION_FILES } from './lock.ts';
import { projectNpmrc } from './settings.ts';

/** The project's npm 12 extension file, if a valid lock needs it. Such a lock records the file's hash. */
export function neededExtension({ directory, lockfile }: RootFolder): string | null {
  const lock = lockfile && readTextFile(directory, lockfile, LIMITS.lockBytes);
  if (lock && !lock.text.includes('"npmExtensionHash"')) return null;
  const configured = stringOf(projectNpmrc(directory)['extension-file']);
  return (configured ? [configured] : EXTENSION_FILES).find((file) => exists(directory, file)) ?? null;
}

/**
 * Returns the flags that let a trusted extension run. npm needs scripts on for that, so the root's scripts are replaced
 * with no-ops.
 */
export async function stageExtension(stage: Stage): Promise<string[]> {
  const file = stage.trustProject ? neededExtension(stage.root) : null;
  if (file === null) return [];
  stage.copy(file);
  for (const script of Object.keys(objectOf(stage.root.manifests.get('.')?.data.scripts)))
    await stage.setSpecifier({ file: 'package.json', keys: ['scripts', script] }, 'exit 0');
  return ['--no-ignore-scripts', '--no-ignore-extension', `--extension-file=${file}`];
}
