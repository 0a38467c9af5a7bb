import { posix } from 'node:path';
import { objectOf, stringOf } from '../../host/json.ts';
import { packageScope } from '../../modules/file-tree.ts';
import { isApplicationCode } from '../../usage/analyzers.ts';
import { otherBuildsOf } from '../build/other-builds.ts';
import type { Workspace } from '../workspace.ts';

/**
 * What shows that a file which imports a package is also built as CommonJS, as libraries are that ship both forms.
 * That build loads the package with `require`.
 */
export function commonJsBuildOf(workspace: Workspace, path: string, name: string): string | undefined {
  const scope = packageScope(workspace.mounts.before, path);
  const file = scope && posix.relative(scope.folder, path);
  if (!scope || !file || !isApplicationCode(file) || /\.m[jt]s$/.test(file)) return undefined;
  const { exports = null, main, module, type, dependencies, peerDependencies } = scope.manifest;
  // A bundler copies any other package into its output.
  const isLeftOut = [dependencies, peerDependencies].some((field) => Object.hasOwn(objectOf(field), name));
  const hasBothEntries = stringOf(main) && stringOf(module) && main !== module && type !== 'module';
  if (isLeftOut && (hasBothEntries || JSON.stringify(exports).includes('"require":')))
    return 'package.json offers a CommonJS build';
  const build = otherBuildsOf(workspace).find(
    ({ config, files }) => config.emits === 'commonjs' && files.includes(path),
  );
  return build && `\`${build.label}\` also compiles this to CommonJS`;
}
