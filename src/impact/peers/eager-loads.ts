import { posix } from 'node:path';
import type { Program } from '@babel/types';
import { objectOf, stringsOf } from '../../host/json.ts';
import { resolveModule } from '../../modules/resolve.ts';
import type { Loader } from '../../modules/rules.ts';
import { isRelative, packageNameOf } from '../../modules/specifiers.ts';
import { isDeclarationFile, scriptsIn } from '../../usage/analyzers.ts';
import { closest, constantText, isFunction, walk } from '../../usage/syntax/tree.ts';
import type { Workspace } from '../workspace.ts';

const MOST_FILES = 300;
const MAY_NOT_RUN = /^(?:Try|If|Switch)Statement$|^(?:Conditional|Logical)Expression$|^ClassBody$/;

export interface EagerLoad {
  specifier: string;
  loader: Loader;
  /** The file that asks for it. */
  file: string;
}

/** The other packages that these files load unconditionally in the new install. */
export function loadedAtOnce(workspace: Workspace, entries: string[]): EagerLoad[] {
  const mount = workspace.mounts.after;
  const loaded: EagerLoad[] = [];
  const files = new Set(entries);
  for (const file of files) {
    for (const [specifier, loader] of eagerSpecifiers(workspace.treeOf(mount.read(file) ?? ''))) {
      if (packageNameOf(specifier)) loaded.push({ specifier, loader, file });
      const found = isRelative(specifier) && files.size < MOST_FILES && fileOf(workspace, file, specifier, loader);
      if (found) files.add(found);
    }
  }
  return loaded;
}

/** The files through which the project enters a package. */
export function entriesInUse(workspace: Workspace, folder: string, name: string): string[] {
  const { mounts, configs, job } = workspace;
  const imported = job.files.flatMap((file) => {
    const requests = configs.leads.get(file)?.flatMap((lead) => lead.requests.filter((one) => one.name === name)) ?? [];
    if (requests.length === 0 || isDeclarationFile(file)) return [];
    const [script] = scriptsIn(file, mounts.after.read(file) ?? '');
    const loads = eagerSpecifiers(script ? workspace.treeOfOwn(file, script) : null);
    return requests.flatMap(({ specifier }) => {
      const loader = loads.get(specifier);
      return (loader && fileOf(workspace, file, specifier, loader)) || [];
    });
  });
  const mounted = mounts.after.packageSeenFrom(folder, name);
  const home = mounted ? mounts.after.folderOf(mounted) : '';
  const { bin } = mounts.after.manifestIn(home) ?? {};
  const run = job.tooling.flatMap((use) => {
    if (use.name !== name || !use.command) return [];
    const paths = stringsOf(typeof bin === 'string' ? bin : objectOf(bin)[use.command.program]);
    return paths.map((path) => posix.join(home, path));
  });
  return [...imported, ...run];
}

export function fileOf({ mounts }: Workspace, importer: string, specifier: string, loader: Loader): string | undefined {
  return [loader, 'bundler' as const]
    .map((how) => resolveModule(mounts.after, importer, specifier, how))
    .find((found) => found.kind === 'file')?.path;
}

/** What a file imports, and what it requires under no condition. */
function eagerSpecifiers(program: Program | null): Map<string, Loader> {
  const found = new Map<string, Loader>();
  if (!program) return found;
  walk(program, (path) => {
    const { node } = path;
    if (/^(?:Import|Export\w+)Declaration$/.test(node.type) && 'source' in node) {
      const isType =
        ('importKind' in node && node.importKind === 'type') || ('exportKind' in node && node.exportKind === 'type');
      const specifier = constantText(node.source);
      if (specifier && !isType) found.set(specifier, 'import');
    }
    if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'require') return;
    const specifier = constantText(node.arguments[0]);
    if (specifier && !closest(path, (outer) => isFunction(outer.node) || MAY_NOT_RUN.test(outer.node.type)))
      found.set(specifier, 'require');
  });
  return found;
}
