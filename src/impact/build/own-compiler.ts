import { constants, createContext, runInContext } from 'node:vm';
import { remembered } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import { messageOf } from '../../host/errors.ts';
import type { Mount } from '../mount/mount.ts';
import { connectInside } from './inside-context.ts';
import { CompilerCrash, type Tsc, type TscOutcome, treeForCompiler } from './tsc.ts';
import releases from './typescript-releases.json' with { type: 'json' };

const DIGESTS = new Map(Object.entries(releases));
const loaded = new Map<string, typeof connectInside>();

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
  const code = home.read(`${libraries}/typescript.js`);
  if (code === undefined || sha256Hex(code) !== digest) return undefined;

  const connect = remembered(loaded, digest, () => evaluated(code));
  const run = connect((method, path, isLoading) => {
    try {
      const tree = treeForCompiler(path.startsWith(libraries) ? home : mount, () => isLoading);
      return JSON.stringify(tree[method](path));
    } catch (error) {
      return JSON.stringify({ failure: messageOf(error) });
    }
  }, libraries);
  return {
    run: (request) => {
      try {
        return JSON.parse(run(JSON.stringify(request))) as TscOutcome;
      } catch (error) {
        if ((error as Error).name !== 'RangeError') throw error;
        // The files that it keeps for the next run may be half done.
        loaded.delete(digest);
        throw new CompilerCrash(`TypeScript ${locked.version} runs out of stack on these types`);
      }
    },
  };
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
