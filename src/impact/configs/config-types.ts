import {
  type Checker,
  ModuleKind,
  ModuleResolutionKind,
  SymbolFlags,
  type Symbol as TypeSymbol,
  type Type,
  TypeFlags,
} from 'typescript/sync';
import type { JsonObject } from '../../host/json.ts';
import { entriesOf } from '../../modules/resolve.ts';
import { ANY_TOOL } from '../../modules/rules.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import { looseSettings } from '../source/compiler-options.ts';
import type { Workspace } from '../workspace.ts';
import type { Outline } from './outline.ts';
import { PackageText } from './package-text.ts';

const CONFIG_TYPE = /(?:Config|Configuration|Options)$/;
const OPTIONS = { strict: true, types: [], module: ModuleKind.ESNext, moduleResolution: ModuleResolutionKind.Bundler };
const PRIMITIVES: [TypeFlags, string][] = [
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.Null, 'null'],
];

/** What the declarations of these subpaths export. It lasts until the compiler's programs are released. */
function exportedTypesOf(
  { compiler }: Workspace,
  { mount, folder }: PackageText,
  subpaths: string[],
): { checker: Checker; symbols: TypeSymbol[] } | undefined {
  const files = subpaths.flatMap((one) => entriesOf(mount, folder, one, ANY_TOOL)?.filter(isDeclarationFile) ?? []);
  if (files.length === 0) return undefined;
  const settings = { ...looseSettings(undefined), options: OPTIONS, files: new Set<string>() };
  const { checker } = compiler.createProgram(mount, files, settings).getProject();
  const modules = files.flatMap((file) => checker.getSymbolOfSourceFile(file) ?? []);
  return { checker, symbols: modules.flatMap((module) => checker.getExportsOfModule(module)) };
}

/** The types that a package exports for configs and options. */
export function configTypesOf(workspace: Workspace, text: PackageText): Outline[] {
  const types = exportedTypesOf(workspace, text, ['.', './config']);
  if (!types) return [];
  const { checker, symbols } = types;
  return symbols
    .filter(({ name }) => CONFIG_TYPE.test(name) && !name.includes('Resolved'))
    .map((symbol) => {
      const declared = symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return {
        source: `the type ${symbol.name} of ${text.root.name}`,
        schema: schemaOf(checker, checker.getDeclaredTypeOfSymbol(declared)),
      };
    });
}

/** Members are worked out as they are asked for, since types can be endless. */
function schemaOf(checker: Checker, type: Type): JsonObject {
  const inner = (one: Type | undefined): JsonObject | boolean =>
    one === undefined ? false : one.flags & (TypeFlags.Any | TypeFlags.Unknown) ? true : schemaOf(checker, one);
  const { flags } = type;
  if (type.isUnionType()) return { anyOf: type.getTypes().map(inner) };
  if (flags & TypeFlags.BooleanLiteral) return { const: checker.typeToString(type) === 'true' };
  if (type.isStringLiteralType() || type.isNumberLiteralType()) return { const: type.value };
  // `string & {}` is any string.
  const parts = type.isIntersectionType() ? type.getTypes() : [type];
  const [, primitive] = PRIMITIVES.find(([flag]) => parts.some((part) => part.flags & flag)) ?? [];
  if (primitive) return { type: primitive };
  if (flags & TypeFlags.NonPrimitive) return { type: ['object', 'array'] };
  if (!(flags & (TypeFlags.Object | TypeFlags.Intersection))) return { type: 'none' };

  const indexed = (): JsonObject | boolean => inner(checker.getIndexInfosOfType(type)[0]?.valueType);
  if (checker.isArrayLikeType(type)) return lazily({ type: 'array' }, { items: indexed });
  // A `RegExp`, a promise and the like are never written as an object.
  const members = checker.getPropertiesOfType(type);
  if (members.some(({ name }) => name.startsWith('__@'))) return { type: 'instance' };
  const typed = members.map((member) => [member.name, () => inner(checker.getTypeOfSymbol(member))] as const);
  return lazily(
    { type: 'object', properties: lazily({}, Object.fromEntries(typed)) },
    { additionalProperties: indexed },
  );
}

function lazily(object: JsonObject, members: Record<string, () => unknown>): JsonObject {
  for (const [key, make] of Object.entries(members)) {
    let made: unknown;
    Object.defineProperty(object, key, { enumerable: true, get: () => (made ??= make()) });
  }
  return object;
}

/** The types that are exported by one of the packages that a tool is made of. */
export function typesOfPart(workspace: Workspace, tool: PackageText, name: string): ReturnType<typeof exportedTypesOf> {
  const part = tool.reached(() => true).find((one) => one.name === name);
  return part && exportedTypesOf(workspace, new PackageText(tool.mount, part), ['.']);
}
