import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { type Node, isImportDeclaration, isNamedImports, isVariableStatement } from 'typescript/ast';
import { typedPackageOf, typesPackageOf } from '../../candidates/flags.ts';
import { remembered } from '../../host/collections.ts';
import { packageNameOf, quotedSpecifiers } from '../../modules/specifiers.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';
import type { TypedProgram } from './typed-program.ts';

const WORD = /[\p{ID_Continue}$]+/gu;
const NO_SUCH_MODULE = new Set([2307, 2882, 7016]);

/**
 * Whether a package that could not be fetched may hide a break. Its types all become `any`. That only matters where
 * they meet an upgraded package: inside a package, or in statements of one file that share names.
 */
export function mayHideBreak(compilation: Compilation, ambient: string[], missing: MountedPackage): boolean {
  return Object.values(compilation.programs).some((typed) => {
    const { workspace, config, files } = compilation;
    const { mount } = typed;
    const described = typedPackageOf(missing.name);
    const quotesIt = (file: string): boolean =>
      mount.specifiersIn(file).some((specifier) => packageNameOf(specifier) === described);
    // Declaration files can import undeclared dependencies, and can use Node's types without importing them.
    const users = new Set(typed.files.filter(quotesIt).map((file) => mount.packageAt(file)));
    if (ambient.some(quotesIt) || described === 'node') return true;
    const mayHaveGlobals = described !== missing.name || config.options.types?.some((one) => one.startsWith(described));
    if (mayHaveGlobals && typed.errorsIn(files).some(({ code }) => !NO_SUCH_MODULE.has(code))) return true;

    const lacks = (one: MountedPackage): boolean => one.name === missing.name || users.has(one);
    const moves = (one: MountedPackage): boolean => workspace.moverOf(one.name)?.relation === 'itself';
    const meetIn = (packages: MountedPackage[]): boolean => {
      const all = withDependencies(mount, packages);
      return all.some(lacks) && all.some(moves);
    };
    return files.some((file) => packagesTiedIn(compilation, typed, file).some(meetIn));
  });
}

function withDependencies(mount: Mount, packages: MountedPackage[]): MountedPackage[] {
  const reached = new Set(packages);
  for (const owner of reached) for (const one of mount.linkedBy(owner)) reached.add(one);
  return [...reached];
}

/** For each group of statements that share names, the packages that it may use. */
function packagesTiedIn(
  { workspace }: Compilation,
  { mount, program }: TypedProgram,
  file: string,
): MountedPackage[][] {
  const source = sourcePathOf(file, mount);
  const seenFrom = (path: string, names: string[]): MountedPackage[] =>
    names
      .flatMap((name) => [name, typesPackageOf(name)])
      .flatMap((name) => mount.packageSeenFrom(posix.dirname(path), name) ?? []);
  const namesIn = (text: string): (string | null)[] =>
    [...quotedSpecifiers(text)].filter((specifier) => !isBuiltin(specifier)).map(packageNameOf);

  const behind = workspace.withImported(workspace.imports.files.get(source) ?? []);
  const throughFiles = behind.flatMap((path) => {
    const requests = workspace.configs.leads.get(path)?.flatMap((lead) => lead.requests) ?? [];
    return requests.flatMap(({ name }) => seenFrom(path, [name]));
  });
  const imported = workspace.imports.packages.get(source) ?? [];
  const tree = source === file ? program.getSourceFile(file) : undefined;
  // A component counts as one group, since its markup can combine any of its names.
  if (!tree) return [[...seenFrom(source, imported), ...throughFiles]];

  const named = new Set(namesIn(tree.text));
  const unsaid = imported.filter((name) => !named.has(name));
  return tiedTexts([...tree.statements], tree.text).map((text) => {
    const names = namesIn(text);
    const packages = imported.filter((name) => names.includes(name));
    const leadsElsewhere = names.some((name) => name === null || !packages.includes(name));
    return [...seenFrom(source, [...packages, ...unsaid]), ...(leadsElsewhere ? throughFiles : [])];
  });
}

/** Joins each statement with those that use a name which it declares. */
function tiedTexts(statements: Node[], text: string): string[] {
  const textOf = ({ pos, end }: Node): string => text.slice(pos, end);
  const wordsOf = (node: Node): string[] => textOf(node).match(WORD) ?? [];
  const declared = new Set(statements.flatMap(namingPartsOf).flatMap(wordsOf));
  const byName = new Map<string, Node[]>();
  const namesOf = new Map(statements.map((one) => [one, new Set(wordsOf(one).filter((word) => declared.has(word)))]));
  for (const [statement, names] of namesOf)
    for (const name of names) remembered(byName, name, () => []).push(statement);

  const left = new Set(statements);
  return statements.flatMap((first) => {
    const tied = left.delete(first) ? [first] : [];
    for (const statement of tied)
      for (const name of namesOf.get(statement) ?? [])
        tied.push(...(byName.get(name) ?? []).filter((other) => left.delete(other)));
    return tied.length > 0 ? tied.map(textOf).join('\n') : [];
  });
}

function namingPartsOf(statement: Node): Node[] {
  if (isVariableStatement(statement)) return statement.declarationList.declarations.map(({ name }) => name);
  if (isImportDeclaration(statement)) {
    const { name, namedBindings: bindings } = statement.importClause ?? {};
    const others = bindings && isNamedImports(bindings) ? [...bindings.elements] : [bindings];
    return [name, ...others.map((one) => one?.name)].filter((one) => one !== undefined);
  }
  return 'name' in statement && statement.name ? [statement.name as Node] : [];
}
