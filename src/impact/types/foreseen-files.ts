import { posix } from 'node:path';
import { type CompilerOptions, ModuleKind } from 'typescript/sync';
import { typesPackageOf } from '../../candidates/flags.ts';
import { ancestorsOf, packageScope } from '../../modules/file-tree.ts';
import { entriesOf, pathOf } from '../../modules/resolve.ts';
import type { Rules } from '../../modules/rules.ts';
import { isRelative, packageNameOf } from '../../modules/specifiers.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';

export type Import = [importer: string, specifier: string];

interface Request {
  importer: string;
  name: string;
  subpath: string;
}

export interface Downloads {
  /** Starts those that would otherwise wait for each other. */
  prefetch(packages: MountedPackage[]): void;
  /** Waits for one. A package that can't be had does not count as missing for this. */
  isAvailable(mounted: MountedPackage): boolean;
}

/** The compiler's own questions to an install. */
interface LookUps extends Downloads {
  isDirectory(path: string): boolean;
  isFile(path: string): boolean;
  /** False for a file that an earlier walk has taken. */
  take(path: string): boolean;
}

/** Statements only. An example in a comment must not have a package fetched. */
const IMPORT = /\/\*[^]*?\*\/|^[ \t]*(?:import|export|\})(?:[^'"\n]*(?:\bfrom|\brequire\())? ?['"]([^'"\n]+)['"]/gm;
const DECLARATIONS = ['.d.ts', '.d.mts', '.d.cts'];

/**
 * Walks the declarations that some imports lead to, and asks what the compiler is about to ask. The packages of each
 * level are fetched side by side, and the answers can be sent at once. A wrong guess only costs time.
 */
export function foreseeFiles(mount: Mount, imports: Import[], options: CompilerOptions, lookUps: LookUps): void {
  const seen = new Set<string>();
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  const homeOf = (importer: string): string => mount.folderOf(mount.packageAt(importer) as MountedPackage);

  const besideIt = (path: string): string | undefined => {
    const [, stem, format] = /^(.*?)(?:\.([cm]?)js)?$/.exec(path) as string[];
    const endings = format ? [`.${format}ts`, `.d.${format}ts`] : ['.ts', '.tsx', '.d.ts'];
    const behind = (start: string): string | undefined => endings.map((ending) => start + ending).find(lookUps.isFile);
    return behind(stem ?? path) ?? (lookUps.isDirectory(path) ? behind(`${path}/index`) : undefined);
  };

  for (let level = imports; level.length > 0;) {
    const unseen = level.filter(([importer, specifier]) => isNew(`${posix.dirname(importer)} ${specifier}`));
    const files = new Set(declarationsFor(mount, unseen, options, lookUps));
    level = [];
    for (const file of files) {
      if (!isNew(file) || !lookUps.take(file)) continue;
      for (const specifier of mount.derived(file, importsIn)) {
        if (!isRelative(specifier)) level.push([file, specifier]);
        const path = isRelative(specifier) ? pathOf(file, specifier).replace(/\/$/, '') : '';
        const next = path.startsWith(homeOf(file)) && isNew(`${path} .`) ? besideIt(path) : undefined;
        if (next && isDeclarationFile(next)) files.add(next);
      }
    }
  }
}

/** The declaration files that some imports of packages lead to. Those packages are fetched side by side. */
export function declarationsFor(
  mount: Mount,
  imports: Import[],
  options: CompilerOptions,
  lookUps: Omit<LookUps, 'isFile'>,
): string[] {
  const inPackage = ({ importer, name, subpath }: Request): string | undefined => {
    const rules = rulesFor(mount, importer, options);
    for (const folder of ancestorsOf(posix.dirname(importer))) {
      if (folder.endsWith('/node_modules') || !lookUps.isDirectory(`${folder}/node_modules`)) continue;
      for (const link of [name, typesPackageOf(name)].map((one) => `${folder}/node_modules/${one}`)) {
        const home = lookUps.isDirectory(link) ? mount.realpath(link) : '';
        if (!mount.packageAt(home)) continue;
        lookUps.take(`${home}/package.json`);
        const [entry] = [rules, { ...rules, ignoresExports: false }].flatMap(
          (each) => entriesOf(mount, home, subpath, each)?.filter(isDeclarationFile) ?? [],
        );
        if (entry) return entry;
      }
    }
    return undefined;
  };
  const requests = imports.flatMap(([importer, specifier]): Request[] => {
    const name = packageNameOf(specifier);
    return name ? [{ importer, name, subpath: `.${specifier.slice(name.length)}` }] : [];
  });
  const linked = requests.map((one) => linkedPackages(mount, one));
  lookUps.prefetch([...new Set(linked.flat())]);
  // Only the compiler can tell whether a package that is missing is needed.
  return requests.flatMap((one, index) => (linked[index]?.every(lookUps.isAvailable) && inPackage(one)) || []);
}

function linkedPackages(mount: Mount, { importer, name }: Request): MountedPackage[] {
  const owner = mount.packageAt(importer);
  return [name, typesPackageOf(name)].flatMap(
    (one) =>
      mount.layout.packages[owner?.links[one] ?? -1] ?? mount.packageSeenFrom(posix.dirname(importer), one) ?? [],
  );
}

export function rulesFor(mount: Mount, importer: string, options: CompilerOptions): Rules {
  const { module, resolvePackageJsonExports, customConditions = [] } = options;
  const followsNode = module !== undefined && module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext;
  const isByDefault = followsNode
    ? packageScope(mount, importer)?.manifest.type === 'module'
    : module !== ModuleKind.CommonJS;
  const isModule = /\.m[jt]s$/.test(importer) || (isByDefault && !/\.c[jt]s$/.test(importer));
  return {
    conditions: [['types', isModule ? 'import' : 'require', ...(followsNode ? ['node'] : []), ...customConditions]],
    extensions: DECLARATIONS,
    mainFields: ['types', 'typings', 'main'],
    findsAll: true,
    ignoresExports: resolvePackageJsonExports === false,
  };
}

function importsIn(text: string): string[] {
  return structuredClone([...new Set([...text.matchAll(IMPORT)].flatMap(([, specifier]) => specifier ?? []))]);
}
