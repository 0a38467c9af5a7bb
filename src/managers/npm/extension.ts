import { exists, readTextFile } from '../../host/files.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import type { RootFolder } from '../manager.ts';
import type { Stage } from '../resolver.ts';
import { EXTENSION_FILES } from './lock.ts';
import { projectNpmrc } from './settings.ts';

/** The project's code that rewrites manifests for npm 12, where a valid lock needs it. Such a lock has its hash. */
export function neededExtension({ directory, lockfile }: RootFolder): string | null {
  const lock = lockfile && readTextFile(directory, lockfile, LIMITS.lockBytes);
  if (lock && !lock.text.includes('"npmExtensionHash"')) return null;
  const configured = stringOf(projectNpmrc(directory)['extension-file']);
  return (configured ? [configured] : EXTENSION_FILES).find((file) => exists(directory, file)) ?? null;
}

/** Gives the flags that let a trusted extension run. npm runs none with scripts off, so the root's are made idle. */
export async function stageExtension(stage: Stage): Promise<string[]> {
  const file = stage.trustProject ? neededExtension(stage.root) : null;
  if (file === null) return [];
  stage.copy(file);
  for (const script of Object.keys(objectOf(stage.root.manifests.get('.')?.data.scripts)))
    await stage.setSpecifier({ file: 'package.json', keys: ['scripts', script] }, 'exit 0');
  return ['--no-ignore-scripts', '--no-ignore-extension', `--extension-file=${file}`];
}
