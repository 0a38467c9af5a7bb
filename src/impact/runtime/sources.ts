import { posix } from 'node:path';
import type { Program } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { LIMITS } from '../../host/limits.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { isDeclarationFile, isSourceFile, isTypeScriptFile, scriptsIn } from '../../usage/analyzers.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import { type Script, parseScript } from '../../usage/syntax/parse.ts';
import type { Side } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import { type Loader, packageScope, resolveAlias, resolveModule } from '../mount/resolution.ts';
import { parseLazily } from '../symbolic/lazy-parse.ts';
import type { Found, ModuleHost } from '../symbolic/modules.ts';
import type { Source } from '../symbolic/scope.ts';
import type { Workspace } from '../workspace.ts';

/** A bundle past this size takes longer to parse than it is worth, and sooner where the compiler covers the code. */
const LARGEST_PACKAGE_FILE = { forJavaScript: 3_000_000, forTypeScript: 700_000 };

/** Parses each file once. Both sides share the project's trees, which is how their observations are paired. */
export class Sources {
  readonly #workspace: Workspace;
  readonly #largestFile: number;
  readonly #project = new Map<string, Source | null>();
  readonly #programs = new Map<string, Program | null>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const isTyped = [...workspace.imports.affected.keys()].every(isTypeScriptFile);
    this.#largestFile = LARGEST_PACKAGE_FILE[isTyped ? 'forTypeScript' : 'forJavaScript'];
  }

  ofProject(path: string): Source | null {
    return remembered(this.#project, path, () => {
      const text = this.#workspace.mounts.before.read(path) ?? '';
      const [script] = text.length > LIMITS.sourceBytes || isDeclarationFile(path) ? [] : scriptsIn(path, text);
      const program = script && parsed(script);
      if (!program) return null;
      const { interop } = this.#workspace.configs.of(path);
      return { path, text: script.code, program, target: undefined, loader: this.#loaderOf(path, program), interop };
    });
  }

  hostFor(side: Side): ModuleHost {
    const mount = this.#workspace.mounts[side];
    const files = new Map<string, Found>();
    const answers = new Map<string, Found>();
    const entered = new Set<MountedPackage>();
    const open = (path: string, target: string | undefined): Found => {
      const mounted = mount.packageAt(path);
      if (!mounted)
        return path.endsWith('.json') ? { kind: 'opaque' } : asFound(isSourceFile(path) ? this.ofProject(path) : null);
      if (target === undefined) return { kind: 'opaque' };
      if (!entered.has(mounted) && this.#workspace.moverOf(mounted.name)?.relation === 'itself') {
        this.#workspace.prefetch(
          side,
          Object.values(mounted.links).flatMap((index) => mount.layout.packages[index] ?? []),
        );
      }
      entered.add(mounted);
      return remembered(files, path, () => this.#ofPackage(mount, path, target));
    };
    const find = (from: Source, specifier: string, loader: Loader): Found => {
      const aliases = from.target === undefined ? this.#workspace.configs.of(from.path).aliases : {};
      const name =
        from.target === undefined && !resolveAlias(mount, specifier, aliases) ? packageNameOf(specifier) : null;
      const target = this.#followedTarget(name);
      const isFetched = name !== null && mount.packageSeenFrom(posix.dirname(from.path), name)?.folder === null;
      if (isFetched && target === undefined) return { kind: 'opaque' };
      const resolution = resolveModule(mount, from.path, specifier.replace(/\?.*/, ''), loader, aliases);
      if (resolution.kind === 'builtin') return resolution;
      if (resolution.kind === 'no-package' && from.target !== undefined && isDeclared(mount, from.path, specifier))
        return { kind: 'opaque' };
      return { ...(resolution.kind === 'file' ? open(resolution.path, from.target ?? target) : resolution), target };
    };
    return {
      targetOf: (specifier) => this.#followedTarget(packageNameOf(specifier)),
      find: (from, specifier, loader) =>
        remembered(answers, `${from.path} ${loader} ${specifier}`, () => find(from, specifier, loader)),
    };
  }

  #followedTarget(name: string | null): string | undefined {
    const mover = this.#workspace.moverOf(name);
    return mover && (mover.relation !== 'above' || mover.isOnlyWayIn) ? mover.target : undefined;
  }

  #ofPackage(mount: Mount, path: string, target: string): Found {
    const text = /\.(?:[cm]?js|json)$/.test(path) ? mount.read(path) : undefined;
    if (text === undefined || text.length > this.#largestFile) return { kind: 'opaque' };
    if (path.endsWith('.json')) return dataIn(text);
    this.#workspace.onLoad(path, text.length);
    const program = remembered(
      this.#programs,
      text,
      () => parseLazily(text) ?? parsed({ code: text, dialect: 'js', markup: [] }),
    );
    const loader = isEsModule(mount, path) ? 'import' : program?.sourceType === 'module' ? 'bundler' : 'require';
    return asFound(
      program && { path, text, program, target, packageName: mount.packageAt(path)?.name, loader, interop: true },
    );
  }

  #loaderOf(path: string, { sourceType }: Program): Loader {
    const { mounts, configs } = this.#workspace;
    const { emits } = configs.of(path);
    if (/\.c[jt]s$/.test(path)) return 'require';
    if (/\.m[jt]s$/.test(path)) return 'import';
    const isEsm = isEsModule(mounts.before, path);
    if (/\.tsx?$/.test(path)) return emits === 'bundler' ? 'bundler' : emits === 'node' && isEsm ? 'import' : 'require';
    if (!path.endsWith('.js')) return 'bundler';
    return isEsm ? 'import' : sourceType === 'module' ? 'bundler' : 'require';
  }
}

function isEsModule(mount: Mount, path: string): boolean {
  return path.endsWith('.mjs') || (!path.endsWith('.cjs') && packageScope(mount, path)?.manifest.type === 'module');
}

/** A dependency that a package declares is installed, even where an estimated graph or this cache lacks it. */
function isDeclared(mount: Mount, path: string, specifier: string): boolean {
  const owner = mount.packageAt(path);
  const manifest = (owner && mount.manifestIn(mount.folderOf(owner))) ?? {};
  const name = packageNameOf(specifier);
  return (
    name === null ||
    name.includes(':') ||
    requirementsOf(manifest).some((one) => one.name === name && one.kind !== 'dev' && one.kind !== 'optional-peer')
  );
}

function asFound(source: Source | null): Found {
  return source ? { kind: 'source', source } : { kind: 'opaque' };
}

function parsed(script: Script): Program | null {
  try {
    const { program, error } = parseScript(script);
    return error ? null : program;
  } catch {
    return null;
  }
}

function dataIn(text: string): Found {
  try {
    return { kind: 'data', data: JSON.parse(text) };
  } catch {
    return { kind: 'opaque' };
  }
}
