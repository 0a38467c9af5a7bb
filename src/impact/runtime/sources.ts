import { posix } from 'node:path';
import gte from 'semver/functions/gte.js';
import { remembered } from '../../host/collections.ts';
import { LIMITS } from '../../host/limits.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Loader } from '../../modules/rules.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isDeclarationFile, isSourceFile, isTypeScriptFile, scriptsIn } from '../../usage/analyzers.ts';
import type { Side } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Found, ModuleHost } from '../symbolic/modules.ts';
import type { Source } from '../symbolic/scope.ts';
import type { Workspace } from '../workspace.ts';
import { Loaders } from './loaders.ts';
import { isEsModule } from './node-rules.ts';

/** Larger bundles take too long to parse. The limit is lower for TypeScript, which the compiler also checks. */
const LARGEST_PACKAGE_FILE = { forJavaScript: 3_000_000, forTypeScript: 700_000 };

/** Parses each file once. Both sides share the project's trees, which is how their observations are paired. */
export class PackageSources {
  readonly #workspace: Workspace;
  readonly #largestFile: number;
  readonly #loaders: Loaders;
  readonly #own: Set<string>;
  readonly #scripts = new Map<string, Pick<Source, 'text' | 'program'> | null>();
  readonly #project = new Map<string, Source | null>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const isTyped = [...workspace.imports.affected.keys()].every(isTypeScriptFile);
    this.#largestFile = LARGEST_PACKAGE_FILE[isTyped ? 'forTypeScript' : 'forJavaScript'];
    this.#own = new Set(workspace.job.files);
    this.#loaders = new Loaders(workspace, {
      ofProject: (path) => this.#scriptOf(path)?.program ?? null,
      ofPackage: (mount, path) => workspace.treeOf(mount.read(path) ?? ''),
    });
  }

  ofProject(path: string): Source | null {
    return remembered(this.#project, path, () => {
      const script = this.#scriptOf(path);
      if (!script) return null;
      const { interop, emits, version } = this.#workspace.configs.of(path);
      const loader = this.#loaders.of(path);
      const isEmitted = loader === 'require' && emits !== 'bundler' && isTypeScriptFile(path);
      const emit = { alwaysRequires: emits === 'commonjs', copiesHidden: gte(version, '5.7.0-0') };
      return { path, ...script, target: undefined, loader, interop, emit: isEmitted ? emit : undefined };
    });
  }

  /** With `guests`, some packages that don't move are followed too, as parts of a target. */
  hostFor(side: Side, guests?: { from: Source; specifiers: Set<string>; target: string }): ModuleHost {
    const mount = this.#workspace.mounts[side];
    const files = new Map<string, Found>();
    const answers = new Map<string, Found>();
    const entered = new Set<MountedPackage>();
    const open = (path: string, loadedFor: string | undefined): Found => {
      const mounted = mount.packageAt(path);
      if (!mounted) return asFound(this.#standingFor(path));
      if (loadedFor === undefined) return { kind: 'opaque' };
      const mover = this.#workspace.moverOf(mounted.name);
      if (!entered.has(mounted) && mover?.relation === 'itself') {
        this.#workspace.prefetch(mount.linkedBy(mounted));
      }
      entered.add(mounted);
      const target = mover?.relation === 'itself' ? mover.target : loadedFor;
      return remembered(files, path, () => this.#ofPackage(mount, path, target));
    };
    const find = (from: Source, specifier: string, loader: Loader): Found => {
      const isProject = from.target === undefined;
      const name = isProject ? this.#loaders.packageBehind(from, specifier, loader) : null;
      const isGuest = name !== null && from === guests?.from && guests.specifiers.has(specifier);
      const target = this.#followedTarget(name) ?? (isGuest ? guests.target : undefined);
      const isFetched = name !== null && mount.packageSeenFrom(posix.dirname(from.path), name)?.folder === null;
      if (isFetched && target === undefined) return { kind: 'opaque' };
      const { refusal, ...resolution } = isFetched
        ? this.#loaders.resolve(side, from, specifier, loader)
        : { ...this.#loaders.guess(side, from, specifier, loader), refusal: undefined };
      if (resolution.kind === 'builtin') return resolution;
      if (resolution.kind === 'no-package' && !isProject && isDeclared(mount, from.path, specifier))
        return { kind: 'opaque' };
      if (resolution.kind !== 'file') return { ...resolution, target };
      const found = open(resolution.path, from.target ?? target);
      return found.kind === 'source' ? { ...found, target, refusal } : { ...found, target };
    };
    return {
      files: this.#workspace.job.files,
      isAhead: ({ path }) => side === 'before' && this.#workspace.isEdited(path),
      targetOf: (from, specifier) => this.#followedTarget(this.#loaders.packageBehind(from, specifier, from.loader)),
      find: (from, specifier, loader) =>
        remembered(answers, `${from.path} ${loader} ${specifier}`, () => find(from, specifier, loader)),
    };
  }

  /**
   * Build output is replaced by its source file. Other files that the scan skipped in the job's workspaces are not
   * interpreted.
   */
  #standingFor(path: string): Source | null {
    if (this.#own.has(path)) return this.ofProject(path);
    const { mounts, job } = this.#workspace;
    const { home, source = path } = mounts.before.originOf(path);
    const isOwnWorkspace = job.workspaces.some((workspace) => this.#workspace.pathOf(workspace) === home);
    return (isOwnWorkspace ? this.#own.has(source) : isSourceFile(source)) ? this.ofProject(source) : null;
  }

  #scriptOf(path: string): Pick<Source, 'text' | 'program'> | null {
    return remembered(this.#scripts, path, () => {
      const text = this.#workspace.mounts.before.read(path) ?? '';
      const [script] = text.length > LIMITS.sourceBytes || isDeclarationFile(path) ? [] : scriptsIn(path, text);
      const program = script && this.#workspace.treeOfOwn(path, script);
      return program ? { text: script.code, program } : null;
    });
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
    const program = this.#workspace.treeOf(text);
    const loader = isEsModule(mount, path) ? 'import' : program?.sourceType === 'module' ? 'bundler' : 'require';
    return asFound(
      program && { path, text, program, target, packageName: mount.packageAt(path)?.name, loader, interop: true },
    );
  }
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

function dataIn(text: string): Found {
  try {
    return { kind: 'data', data: JSON.parse(text) };
  } catch {
    return { kind: 'opaque' };
  }
}
