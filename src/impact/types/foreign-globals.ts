// A program of the affected files alone misses the globals of packages that only other files import. A name that it
// lacks becomes `any`, which would hide a break.
import { sortedUnique } from '../../host/collections.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Config } from '../source/configs.ts';
import { namelessImportsIn } from '../source/global-syntax.ts';
import type { Workspace } from '../workspace.ts';
import type { Compilation } from './compilation.ts';
import { type Import, declarationsFor } from './foreseen-files.ts';
import type { TypedProgram } from './typed-program.ts';

/** A comment, a string, or else a namespace or a name with a capital, which is neither a member nor a key. */
const TYPE_NAME =
  /\/\*[^]*?\*\/|\/\/.*|(['"`])(?:\\.|(?!\1)[^\\\n])*\1|(?<![\w$.])([A-Z][\w$]+|[a-z][\w$]*(?=\.\w))\b(?!\??:)/g;
const DECLARED = /\b(?:interface|type|class|enum|namespace|const|function|as|infer)\s+([\w$]+)|\bimport\b([^'"(]*)/g;
const JSDOC_TYPE = /@(?:param|returns?|type|typedef|property)\s*\{[^}]*/g;

/** The declarations that these files import only for their globals. */
export function namelessEntriesOf(workspace: Workspace, { options }: Config, files: string[]): string[] {
  const { prefetch, isAvailable, mounts } = workspace;
  const imports = files.flatMap((file) =>
    namelessImportsIn(mounts.before.skim(file) ?? '').map((specifier): Import => [file, specifier]),
  );
  const isDirectory = (path: string): boolean => mounts.after.kindOf(path) === 'directory';
  return declarationsFor(mounts.after, imports, options, { prefetch, isAvailable, isDirectory, take: () => true });
}

/** Whether the program lacks a name, which a package that one of the `others` imports may declare. */
export function lacksGlobals(compilation: Compilation, ambient: string[], others: string[]): boolean {
  const { workspace, config, files, programs } = compilation;
  const { before, after } = programs;
  const loaded = new Set(after.files);
  if (config.path === undefined || others.every((file) => loaded.has(file))) return false;
  const own = sortedUnique([...files, ...workspace.withImported(files), ...ambient]).filter((file) => loaded.has(file));
  const isChecked = (file: string): boolean => isTypeScriptFile(file) && !isDeclarationFile(file);

  // The compiler reports nothing in declarations, or in JavaScript that it does not check.
  const isOfTarget = (file: string): boolean =>
    workspace.moverOf(after.mount.packageAt(file)?.name)?.relation === 'itself';
  const silent = [...own.filter((file) => !isChecked(file)), ...after.files.filter(isOfTarget)];
  if (silent.some((file) => namesUnknownType(after, file))) return true;

  // What is lacking can also be a key, an overload or a module, so any error that both versions have counts.
  const now = after.errorsIn(own.filter(isChecked));
  const today = before.errorsIn(sortedUnique(now.map(({ fileName }) => String(fileName))));
  return now.some(({ fileName, pos }) => today.some((one) => one.fileName === fileName && one.pos === pos));
}

function namesUnknownType({ mount, checker }: TypedProgram, file: string): boolean {
  const positions = mount.derived(file, isDeclarationFile(file) ? freeNamesIn : freeNamesInComments);
  return positions.length > 0 && checker.getSymbolAtPosition(file, positions).some((one) => !one?.declarations.length);
}

/** Where each name of a type first stands, of those that the text neither declares nor imports. */
function freeNamesIn(text: string, code: string = text): number[] {
  const known = new Set([...text.matchAll(DECLARED)].flatMap(([, name, list]) => name ?? list?.match(/[\w$]+/g) ?? []));
  return [...code.matchAll(TYPE_NAME)].flatMap(({ 2: name, index }) =>
    name === undefined || known.has(name) || !known.add(name) ? [] : index,
  );
}

function freeNamesInComments(text: string): number[] {
  return [...text.matchAll(JSDOC_TYPE)].flatMap(({ 0: type, index }) =>
    freeNamesIn(text, type).map((at) => index + at),
  );
}
