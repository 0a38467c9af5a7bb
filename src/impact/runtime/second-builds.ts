import { posix } from 'node:path';
import { objectOf, stringOf } from '../../host/json.ts';
import { packageScope } from '../../modules/file-tree.ts';
import { isTestFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Workspace } from '../workspace.ts';

const COMMONJS_FLAG = /\btsc\b[^&|;]* (?:--module|-m) commonjs\b/i;
const NEVER_BUILT = /(?:^|\/)(?:scripts|examples?|docs?|bench\w*)\/|\.(?:config|stories)\.\w+$|\.m[jt]s$/;

/**
 * What shows that a file which imports a package is also built as CommonJS, as libraries are that ship both forms.
 * That build loads the package with `require`.
 */
export function commonJsBuildOf({ mounts, configs }: Workspace, path: string, name: string): string | undefined {
  const scope = packageScope(mounts.before, path);
  const file = scope && posix.relative(scope.folder, path);
  if (!scope || !file || isTestFile(file) || NEVER_BUILT.test(file)) return undefined;
  const { exports = null, main, module, type, dependencies, peerDependencies } = scope.manifest;
  // A bundler copies any other package into its output.
  const isLeftOut = [dependencies, peerDependencies].some((field) => Object.hasOwn(objectOf(field), name));
  const hasBothEntries = stringOf(main) && stringOf(module) && main !== module && type !== 'module';
  if (isLeftOut && (hasBothEntries || JSON.stringify(exports).includes('"require":')))
    return 'package.json offers a CommonJS build';

  const scripts = isTypeScriptFile(path) ? Object.values(objectOf(scope.manifest.scripts)).join(';') : '';
  if (COMMONJS_FLAG.test(scripts)) return 'A script also compiles this to CommonJS';
  const own = configs.of(path).path;
  const isVariant = (config: string): boolean => {
    const { options, chain } = configs.tsconfigs.at(config);
    const keepsFiles = chain.some((link) => link.path === own) && !('include' in objectOf(chain.at(-1)?.data));
    return (
      keepsFiles && scripts.includes(posix.basename(config)) && stringOf(options.module)?.toLowerCase() === 'commonjs'
    );
  };
  const variant = configs.tsconfigs.pathsIn(scope.folder).find(isVariant);
  return variant && `${posix.basename(variant)} also compiles this to CommonJS`;
}
