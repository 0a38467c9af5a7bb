import { constants, createContext, runInContext } from 'node:vm';
import { remembered } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { Mount } from '../mount/mount.ts';
import { connectInside } from './inside-context.ts';
import { CompilerCrash, type Tsc, type TscOutcome, treeForCompiler } from './tsc.ts';
import releases from './typescript-releases.json' with { type: 'json' };

const DIGESTS = new Map(Object.entries(releases));
const loaded = new Map<string, typeof connectInside>();
/** The packages whose code had the right digest. Reading and hashing it again would take longer than many a run. */
const genuine = new Set<string>();

/**
 * The TypeScript that a folder of the project uses, if it is a public release before 7. A project could install
 * anything under that name, so the code is only run if it has the digest of that release. The compiler is taken from
 * the install `home`, and reads its files from `mount`.
 */
export function ownCompiler(mount: Mount, folder: string, home: Mount = mount): Tsc | undefined {
  const locked = home.packageSeenFrom(folder, 'typescript');
  const digest = DIGESTS.get(locked?.version ?? '');
  if (!locked || !digest) return undefined;
  const libraries = `${home.folderOf(locked)}/lib`;
  const connect = releaseAt(home, `${libraries}/typescript.js`, `${labelOf(locked)} ${locked.integrity}`, digest);
  if (!connect) return undefined;
  // An error of this realm must not get into the context, so it is kept here until the run ends.
  let failure: unknown;
  const run = connect((method, path, isLoading) => {
    try {
      const install = path.startsWith(libraries) ? home : mount;
      if (method === 'identify') return install.packageAt(install.realpath(path))?.integrity ?? undefined;
      const tree = treeForCompiler(install, () => isLoading);
      return method === 'read' ? tree.read(path) : JSON.stringify(tree[method](path));
    } catch (error) {
      failure ??= error;
      return undefined;
    }
  }, libraries);
  return {
    run: (request) => {
      try {
        const outcome = run(JSON.stringify(request));
        if (failure) throw failure;
        return JSON.parse(outcome) as TscOutcome;
      } catch (error) {
        if (failure) throw failure;
        if ((error as Error).name !== 'RangeError') throw error;
        // The files that it keeps for the next run may be half done.
        loaded.delete(digest);
        throw new CompilerCrash(`TypeScript ${locked.version} runs out of stack on these types`);
      }
    },
  };
}

function releaseAt(mount: Mount, file: string, identity: string, digest: string): typeof connectInside | undefined {
  if (genuine.has(identity) && loaded.has(digest) && mount.kindOf(file)) return loaded.get(digest);
  const code = mount.read(file);
  if (code === undefined || sha256Hex(code) !== digest) return undefined;
  genuine.add(identity);
  return remembered(loaded, digest, () => evaluated(code));
}

/** The context has no `require` and no `process`, so no plugin can load. Only text passes in and out. */
function evaluated(code: string): typeof connectInside {
  const context = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false, wasm: false } });
  runInContext(
    `globalThis.compiler = (function (module) {${code}\n;return typeof ts === 'object' ? ts : module.exports;})({ exports: {} });`,
    context,
  );
  return runInContext(`'use strict'; (${connectInside})`, context) as typeof connectInside;
}
