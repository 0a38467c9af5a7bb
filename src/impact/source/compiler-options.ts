import {
  type CompilerOptions,
  JsxEmit,
  ModuleDetectionKind,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
} from 'typescript/sync';
import { stringOf } from '../../host/json.ts';
import type { Aliases } from '../mount/resolution.ts';
import type { WrittenOptions } from './tsconfig-chain.ts';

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
}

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
  return { options, aliases, emits: 'bundler', interop: true, checksJs: false };
}

/**
 * The options that make this compiler read a project as its own would. TypeScript 6 changed several defaults and 7
 * retired several options; left alone, either turns bindings into `any` and hides breaks.
 */
export function settingsOf(
  parsed: CompilerOptions,
  { options: written, aliases }: WrittenOptions,
  major: number,
): Settings {
  const lower = (key: string): string | undefined => stringOf(written[key])?.toLowerCase();
  const isOld = major < 6;
  const isEs5 = /^es[35]$/.test(lower('target') ?? (isOld ? 'es5' : ''));
  const module = lower('module') ?? (isEs5 ? 'commonjs' : 'esnext');
  const followsNode = module.startsWith('node');
  const resolution = lower('moduleResolution') ?? (isOld && !followsNode && module !== 'preserve' ? 'node10' : '');
  const ignoresExports = ['node', 'node10', 'classic'].includes(resolution);
  const interop =
    written.esModuleInterop === true ||
    (written.esModuleInterop !== false && (!isOld || followsNode || module === 'preserve'));

  const options: CompilerOptions = {
    ...(isOld ? { strict: false, types: ['*'], noUncheckedSideEffectImports: false } : {}),
    ...parsed,
    ...ANALYSIS,
    ...(isEs5 ? { target: ScriptTarget.ES2015 } : {}),
    ...(/^(commonjs|amd|umd|system|none)$/.test(module) ? { module: ModuleKind.CommonJS } : {}),
    ...(ignoresExports ? { moduleResolution: ModuleResolutionKind.Bundler, resolvePackageJsonExports: false } : {}),
    checkJs: parsed.allowJs ?? parsed.checkJs,
    paths: aliases,
  };
  const emits = followsNode ? 'node' : module === 'commonjs' ? 'commonjs' : 'bundler';
  return { options, aliases, emits, interop: interop || emits === 'bundler', checksJs: parsed.checkJs === true };
}
