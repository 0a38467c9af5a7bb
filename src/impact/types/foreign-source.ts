import { posix } from 'node:path';
import { oncePer, remembered } from '../../host/collections.ts';
import { wholeName } from '../../host/plain-text.ts';
import type { Aliases } from '../../modules/aliases.ts';
import { ancestorsOf } from '../../modules/file-tree.ts';
import { leadOf } from '../../modules/resolve.ts';
import { ANY_TOOL } from '../../modules/rules.ts';
import { Tsconfigs } from '../../modules/tsconfigs.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import { declaresGlobals, isScript } from '../source/global-syntax.ts';

/** What the configs of one folder give their files. */
interface Home {
  folder: string;
  aliases: Aliases;
  /** Its declaration files with globals, and the names that they declare. */
  ambient(): { file: string; names: RegExp[] }[];
}

const IMPORTED = /(?<=\b(?:from|import)\s*\(?\s*['"])[^.'"\n][^'"\n]*(?=['"])/g;
const DECLARED = /\b(?:interface|type|class|enum|namespace|const|let|var|function)\s+([\w$]+)/g;
/** This would hide a package's own types from the importing files too. */
const SHIM = /\bdeclare\s+module\s+['"][^'"*]+['"]/;
const SKIPPED_FOLDER = /^(?:\.|node_modules$|dist$|build$|out$)/;

const tsconfigsIn = oncePer((mount: Mount) => new Tsconfigs(mount, (path) => path));
const homesIn = oncePer((_mount: Mount) => new Map<string, Home | undefined>());

/**
 * A file of another tsconfig is compiled with the options of the one that imports it, which lacks its aliases and its
 * globals. All that depends on those would become `any`, so this writes them into its text.
 */
export function withOwnSurroundings(
  mount: Mount,
  path: string,
  text: string,
  importing: { path?: string; aliases: Aliases },
): string {
  const home = isTypeScriptFile(path) && !mount.isInModules(path) ? homeOf(mount, posix.dirname(path)) : undefined;
  if (!home || importing.path === undefined || home.folder === posix.dirname(importing.path)) return text;
  const source = mount.realpath(path);
  const resolved = text.replace(IMPORTED, (specifier) => {
    const [own, other] = [home.aliases, importing.aliases].map(
      (aliases) => leadOf(mount, source, specifier, ANY_TOOL, aliases).files[0],
    );
    return own === undefined || own === other ? specifier : specifierOf(own);
  });
  const needed = isScript(text) ? [] : home.ambient().filter(({ names }) => names.some((name) => name.test(text)));
  return [resolved, ...needed.map(({ file }) => `import ${JSON.stringify(specifierOf(file))};`)].join('\n');
}

function specifierOf(file: string): string {
  return file.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js').replace(/['"]/g, '\\$&');
}

function homeOf(mount: Mount, start: string): Home | undefined {
  const tsconfigs = tsconfigsIn(mount);
  const inside = ancestorsOf(start).filter(({ length }) => length >= mount.layout.root.length);
  const folder = inside.find((one) => mount.kindOf(`${one}/tsconfig.json`) === 'file');
  if (folder === undefined) return undefined;
  return remembered(homesIn(mount), folder, () => {
    let ambient: ReturnType<Home['ambient']> | undefined;
    const all = tsconfigs.pathsIn(folder).map((path) => tsconfigs.at(path).aliases);
    return {
      folder,
      aliases: Object.assign({}, ...all.toReversed()),
      ambient: () => (ambient ??= ambientIn(mount, folder)),
    };
  });
}

function ambientIn(mount: Mount, folder: string): ReturnType<Home['ambient']> {
  const { files, directories } = mount.list(folder);
  const own = files.filter(isDeclarationFile).flatMap((name) => {
    const text = mount.skim(`${folder}/${name}`) ?? '';
    const names =
      declaresGlobals(text) && !SHIM.test(text)
        ? [...text.matchAll(DECLARED)].map(([, one = '']) => wholeName(one))
        : [];
    return { file: `${folder}/${name}`, names };
  });
  const below = directories
    .filter((name) => !SKIPPED_FOLDER.test(name) && !mount.kindOf(`${folder}/${name}/tsconfig.json`))
    .flatMap((name) => ambientIn(mount, `${folder}/${name}`));
  return [...own, ...below];
}
