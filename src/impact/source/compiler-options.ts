import lt from 'semver/functions/lt.js';
import {
  type CompilerOptions,
  JsxEmit,
  ModuleDetectionKind,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
} from 'typescript/sync';
import { type JsonObject, stringOf } from '../../host/json.ts';
import type { Aliases } from '../../modules/aliases.ts';
import type { Tsconfig } from '../../modules/tsconfigs.ts';

/** How a group of the project's files is compiled. */
export interface Settings {
  options: CompilerOptions;
  aliases: Aliases;
  /** `node`: by the nearest package.json. `bundler`: imports are left for another tool. */
  emits: 'commonjs' | 'node' | 'bundler';
  /** Without `esModuleInterop`, `import * as x` is the module itself and `import x` is its `default`. */
  interop: boolean;
  /** The project's own build reports errors in JavaScript. */
  checksJs: boolean;
  /** The build only writes files, and reports no type error. */
  skipsChecks?: boolean;
  /** The build lets an object literal have keys that its type lacks. */
  allowsUnknownKeys?: boolean;
  /** The build reports the errors of writing declaration files. */
  writesDeclarations?: boolean;
  /** Of the project's own TypeScript, after the upgrade. */
  version: string;
}

/** Where the project locks no TypeScript, its tsconfig is most likely written for this one. */
const ASSUMED_VERSION = '5.9.0';

const ANALYSIS: CompilerOptions = {
  noEmit: true,
  noCheck: false,
  noErrorTruncation: false,
  composite: false,
  incremental: false,
  declaration: false,
  isolatedDeclarations: false,
  traceResolution: false,
  maxNodeModuleJsDepth: 0,
  preserveSymlinks: false,
};

const NODE_16: CompilerOptions = { module: ModuleKind.Node16, moduleResolution: ModuleResolutionKind.Node16 };

/** These are on with `strict`, unless they are set. */
const STRICT = ['strictNullChecks', 'noImplicitAny', 'strictFunctionTypes', 'strictBindCallApply'] as const;
const STRICTER = [
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noPropertyAccessFromIndexSignature',
] as const;

/** Whether the first settings refuse a use of a type that the second accept. */
export function isStricter({ options: first }: Settings, { options: second }: Settings): boolean {
  const checksOf = (options: CompilerOptions): boolean[] => [
    ...STRICT.map((name) => options[name] ?? options.strict ?? true),
    ...STRICTER.map((name) => options[name] ?? false),
  ];
  const others = checksOf(second);
  return checksOf(first).some((isOn, index) => isOn && !others[index]);
}

/** For files that no tsconfig includes. */
export function looseSettings(aliases: Aliases = {}): Settings {
  const options: CompilerOptions = {
    ...ANALYSIS,
    allowJs: true,
    checkJs: true,
    strict: false,
    jsx: JsxEmit.Preserve,
    module: ModuleKind.Preserve,
    moduleResolution: ModuleResolutionKind.Bundler,
    moduleDetection: ModuleDetectionKind.Force,
    target: ScriptTarget.ESNext,
    experimentalDecorators: true,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    types: ['*'],
    paths: aliases,
  };
  return { options, aliases, emits: 'bundler', interop: true, checksJs: false, version: ASSUMED_VERSION };
}

/**
 * For TypeScript files that the nearby config does not compile. A runner or a bundler loads them, with its own rules.
 */
export function runnerSettings(nearest: Settings): Settings {
  const options: CompilerOptions = {
    ...nearest.options,
    module: ModuleKind.Preserve,
    moduleResolution: ModuleResolutionKind.Bundler,
    resolvePackageJsonExports: true,
    allowImportingTsExtensions: true,
  };
  return { ...nearest, options, emits: 'bundler', interop: true, checksJs: false };
}

/**
 * The options that make apm's compiler read a project as the project's own would. TypeScript 6 changed several
 * defaults, and 7 dropped several options. Without adjustment, either would turn types into `any` and hide breaks.
 *
 * If TypeScript itself moves, the checks stay those of `today`. Errors from a new default are reported for that upgrade
 * instead.
 */
export function settingsOf(
  parsed: CompilerOptions,
  { options: written, aliases }: Tsconfig,
  version = ASSUMED_VERSION,
  today = version,
): Settings {
  const lower = (key: string): string | undefined => stringOf(written[key])?.toLowerCase();
  const isOld = parseInt(version) < 6;
  const isEs5 = /^es[35]$/.test(lower('target') ?? (isOld ? 'es5' : ''));
  const module = lower('module') ?? (isEs5 ? 'commonjs' : 'esnext');
  const followsNode = module.startsWith('node');
  const resolution = lower('moduleResolution') ?? (isOld && !followsNode && module !== 'preserve' ? 'node10' : '');
  const ignoresExports = parseInt(version) < 7 && ['node', 'node10', 'classic'].includes(resolution);
  const interop =
    written.esModuleInterop === true ||
    (written.esModuleInterop !== false && (!isOld || followsNode || module === 'preserve'));

  const options: CompilerOptions = {
    ...(parseInt(today) < 6 ? { strict: false, types: ['*'], noUncheckedSideEffectImports: false } : {}),
    ...parsed,
    ...ANALYSIS,
    ...(isEs5 ? { target: ScriptTarget.ES2015 } : {}),
    ...(/^(commonjs|amd|umd|system|none)$/.test(module) ? { module: ModuleKind.CommonJS } : {}),
    // Before 5.8, `nodenext` refuses to require an ES module, as `node16` still does.
    ...(module === 'nodenext' && lt(version, '5.8.0-0') ? NODE_16 : {}),
    // Before 5.2, Node's resolution went with any `module`, and alone decided which files are ES modules.
    ...(!followsNode && /^node(?:16|next)$/.test(resolution) ? NODE_16 : {}),
    ...(ignoresExports ? { moduleResolution: ModuleResolutionKind.Bundler, resolvePackageJsonExports: false } : {}),
    checkJs: parsed.allowJs ?? parsed.checkJs,
    // A JSX file that no config includes gets the nearest config, which may not set this.
    jsx: parsed.jsx ?? JsxEmit.Preserve,
    paths: aliases,
  };
  const emits = followsNode ? 'node' : module === 'commonjs' ? 'commonjs' : 'bundler';
  return {
    options,
    aliases,
    emits,
    interop: interop || emits === 'bundler',
    checksJs: parsed.checkJs === true,
    skipsChecks: parsed.noCheck === true,
    allowsUnknownKeys: written.suppressExcessPropertyErrors === true && lt(version, '5.5.0-0'),
    // Before TypeScript 5.6, `noEmit` hides those errors.
    writesDeclarations: Boolean(parsed.declaration || parsed.composite) && !(parsed.noEmit && lt(version, '5.6.0-0')),
    version,
  };
}

/** The options among `tsc`'s flags that decide the defaults of others, as a tsconfig would have them. */
export function writtenOptionsOf(flags: string[]): JsonObject {
  const valueOf = (...forms: string[]): string | undefined => {
    const index = flags.findLastIndex((flag) => forms.includes(flag.toLowerCase()));
    return index < 0 ? undefined : (flags[index + 1] ?? '');
  };
  const interop = valueOf('--esmoduleinterop');
  const options = {
    target: valueOf('--target', '-t'),
    module: valueOf('--module', '-m'),
    moduleResolution: valueOf('--moduleresolution'),
    esModuleInterop: interop === undefined ? undefined : interop !== 'false',
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
