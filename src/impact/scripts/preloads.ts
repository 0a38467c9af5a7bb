import { posix } from 'node:path';
import { resolveModule } from '../../modules/resolve.ts';
import type { Preload } from '../../usage/usage-index.ts';
import type { Change } from '../change.ts';
import type { Sides } from '../job.ts';
import { isEsModule } from '../runtime/node-rules.ts';
import { type Installed, failureOf } from './installed.ts';
import type { ScriptOutcome } from './outcome.ts';

/** Checks a package file that a command loads or reads, in both versions. It is resolved from `importer`. */
export function judgePreload(
  { specifier, how }: Preload,
  name: string,
  { before, after }: Sides<Installed>,
  importer: string,
): ScriptOutcome {
  const change: Change = { kind: 'module-unloadable', name: specifier };
  if (how === 'written') {
    const writes = (one: Installed): boolean =>
      one.files.some((file) => posix.basename(file) === specifier || one.read(file)?.includes(specifier));
    if (writes(after)) return null;
    const proof = `${before.label} writes ${specifier}, and no file of ${after.label} names it.`;
    return writes(before) ? { level: 'possible', change, proof } : { doubt: `Neither version names ${specifier}.` };
  }

  // For a glob, only its leading folder can be checked.
  const inner = specifier.slice(name.length).replace(/\/[^/]*[*?{$[].*/, '');
  const find = ({ mount, folder }: Installed): string | undefined => {
    if (how === 'path')
      return [inner, `${inner}.js`].map((path) => posix.join(folder, path)).find((path) => mount.kindOf(path));
    const loaders = how === 'tool' ? (['require', 'import', 'bundler'] as const) : [how];
    return loaders.map((loader) => resolveModule(mount, importer, specifier, loader)).find((one) => one.kind === 'file')
      ?.path;
  };
  const [old, fresh] = [find(before), find(after)];
  if (fresh === undefined) {
    if (old === undefined) return { doubt: `Neither version has ${specifier}.` };
    return {
      level: 'breaking',
      change,
      proof: `${specifier} leads to a file in ${before.label}, and to none in ${after.label}.`,
    };
  }
  if (how === 'path')
    return name + inner === specifier ? null : { doubt: `What ${specifier} matches was not compared.` };
  const failure = old && !failureOf(before.mount, old) && failureOf(after.mount, fresh);
  if (failure)
    return { level: 'breaking', change, proof: `In ${after.label} it only comes to \`${failure.statement}\`.` };
  const isNewlyEsm = how !== 'import' && isEsModule(after.mount, fresh) && !(old && isEsModule(before.mount, old));
  return isNewlyEsm ? { doubt: `${specifier} is now an ES module, which its loader may not take.` } : null;
}
