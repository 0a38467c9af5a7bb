import { posix } from 'node:path';
import type { Program } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { LIMITS } from '../../host/limits.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Aliases } from '../../modules/aliases.ts';
import { Disk } from '../../modules/file-tree.ts';
import { leadOf, resolveModule } from '../../modules/resolve.ts';
import { BUNDLER, type EsmSupport, type Loader, type Rules, rulesOf } from '../../modules/rules.ts';
import { isRelative, packageNameOf, quotedSpecifiers } from '../../modules/specifiers.ts';
import { isDeclarationFile, isSourceFile, isTypeScriptFile, scriptsIn } from '../../usage/analyzers.ts';
import { type Script, parseScript } from '../../usage/syntax/parse.ts';
import type { Side, Sides } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import { parseLazily } from '../symbolic/lazy-parse.ts';
import type { Found, ModuleHost } from '../symbolic/modules.ts';
import type { Source } from '../symbolic/scope.ts';
import type { Workspace } from '../workspace.ts';
import { supportOf } from './load-changes.ts';
import { NodeRules, alwaysLoaded, isEsModule } from './node-rules.ts';

/** A bundle past this size takes longer to parse than it is worth, and sooner where the compiler covers the code. */
const LARGEST_PACKAGE_FILE = { forJavaScript: 3_000_000, forTypeScript: 700_000 };

/** Parses each file once. Both sides share the project's trees, which is how their observations are paired. */
export class Sources {
  readonly #workspace: Workspace;
  readonly #largestFile: number;
  readonly #support: EsmSupport;
  readonly #node: Sides<NodeRules>;
  readonly #project = new Map<string, Source | null>();
  readonly #programs = new Map<string, Program | null>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const isTyped = [...workspace.imports.affected.keys()].every(isTypeScriptFile);
    this.#largestFile = LARGEST_PACKAGE_FILE[isTyped ? 'forTypeScript' : 'forJavaScript'];
    this.#support = supportOf(workspace.job.node);
    const rulesOn = (mount: Mount): NodeRules =>
      new NodeRules(mount, this.#support, (path) => this.#programOf(mount.read(path) ?? ''));
    this.#node = { before: rulesOn(workspace.mounts.before), after: rulesOn(workspace.mounts.after) };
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
    const { imports } = this.#workspace;
    const files = new Map<string, Found>();
    const answers = new Map<string, Found>();
    const entered = new Set<MountedPackage>();
    const open = (path: string, loadedFor: string | undefined): Found => {
      const mounted = mount.packageAt(path);
      if (!mounted) return asFound(isSourceFile(path) || imports.files.has(path) ? this.ofProject(path) : null);
      if (loadedFor === undefined) return { kind: 'opaque' };
      const mover = this.#workspace.moverOf(mounted.name);
      if (!entered.has(mounted) && mover?.relation === 'itself') {
        this.#workspace.prefetch(
          side,
          Object.values(mounted.links).flatMap((index) => mount.layout.packages[index] ?? []),
        );
      }
      entered.add(mounted);
      const target = mover?.relation === 'itself' ? mover.target : loadedFor;
      return remembered(files, path, () => this.#ofPackage(mount, path, target));
    };
    const find = (from: Source, specifier: string, asked: Loader): Found => {
      const isProject = from.target === undefined;
      const { name, aliases } = isProject ? this.#requestOf(from, specifier) : { name: null, aliases: {} };
      const target = this.#followedTarget(name);
      const isFetched = name !== null && mount.packageSeenFrom(posix.dirname(from.path), name)?.folder === null;
      if (isFetched && target === undefined) return { kind: 'opaque' };
      const isNode = isFetched && asked !== 'bundler' && this.#isForNode(from, specifier, asked, aliases);
      const exact = rulesOf(asked, this.#support);
      // Where Node's refusal would prove nothing, its conditions still pick the likeliest file.
      const rules = isNode || asked === 'bundler' ? exact : { ...BUNDLER, conditions: exact.conditions };
      const resolution = resolveModule(mount, from.path, specifier, rules, aliases);
      if (resolution.kind === 'builtin') return resolution;
      if (resolution.kind === 'no-package' && !isProject && isDeclared(mount, from.path, specifier))
        return { kind: 'opaque' };
      if (resolution.kind !== 'file') return { ...resolution, target };
      const found = open(resolution.path, from.target ?? target);
      const refusal =
        isNode && side === 'after' ? this.#newRefusal(from, specifier, rules, resolution.path) : undefined;
      return found.kind === 'source' ? { ...found, target, refusal } : { ...found, target };
    };
    return {
      targetOf: (from, specifier) => this.#followedTarget(this.#requestOf(from, specifier).name),
      find: (from, specifier, loader) =>
        remembered(answers, `${from.path} ${loader} ${specifier}`, () => find(from, specifier, loader)),
    };
  }

  /** The package that an import of the project leads to, if any. In JavaScript that Node runs, no alias hides one. */
  #requestOf({ path, loader }: Source, specifier: string): { name: string | null; aliases: Aliases } {
    const { mounts, configs } = this.#workspace;
    const isInstalled =
      mounts.before.packageSeenFrom(posix.dirname(path), packageNameOf(specifier) ?? '')?.folder === null;
    const aliases = isInstalled && loader !== 'bundler' && !isTypeScriptFile(path) ? {} : configs.of(path).aliases;
    const rules = { ...BUNDLER, conditions: rulesOf(loader, this.#support).conditions };
    return { name: leadOf(mounts.before, path, specifier, rules, aliases).requests[0]?.name ?? null, aliases };
  }

  /** An import that only a bundler could resolve today is not Node's, unless an edit has just written it. */
  #isForNode({ path }: Source, specifier: string, loader: Loader, aliases: Aliases): boolean {
    const isAliased = leadOf(this.#workspace.mounts.before, path, specifier, BUNDLER, aliases).requests[0]?.isPath;
    if (isAliased && !isRelative(specifier)) return false;
    if (!this.#node.before.missedByNode(path, specifier, loader)) return true;
    return this.#workspace.isEdited(path) && !quotedSpecifiers(new Disk().read(path) ?? '').has(specifier);
  }

  /** Where Node refuses today's package too, something else loads it. */
  #newRefusal({ path }: Source, specifier: string, rules: Rules, entry: string): string | undefined {
    const refusal = this.#node.after.refusalOf(entry);
    const today = refusal && resolveModule(this.#workspace.mounts.before, path, specifier, rules);
    return today && today.kind === 'file' && this.#node.before.refusalOf(today.path) ? undefined : refusal;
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
    const program = this.#programOf(text);
    const loader = isEsModule(mount, path) ? 'import' : program?.sourceType === 'module' ? 'bundler' : 'require';
    return asFound(
      program && { path, text, program, target, packageName: mount.packageAt(path)?.name, loader, interop: true },
    );
  }

  #programOf(text: string): Program | null {
    return remembered(
      this.#programs,
      text,
      () => parseLazily(text) ?? parsed({ code: text, dialect: 'js', markup: [] }),
    );
  }

  #loaderOf(path: string, program: Program): Loader {
    const { mounts, configs } = this.#workspace;
    const { emits } = configs.of(path);
    const isEsm = path.endsWith('.mts') || isEsModule(mounts.before, path);
    if (/\.c[jt]s$/.test(path)) return 'require';
    if (path.endsWith('.mts') && emits === 'node') return 'import';
    if (/\.tsx?$/.test(path)) return emits === 'bundler' ? 'bundler' : emits === 'node' && isEsm ? 'import' : 'require';
    if (isSourceFile(path) && !/\.(?:m?js|mts)$/.test(path)) return 'bundler';
    if (!isEsm) return program.sourceType === 'module' ? 'bundler' : 'require';
    // Node would refuse a file that leaves the extension off one of its own imports.
    const isGuessed = (one: string): boolean =>
      isRelative(one) && !!this.#node.before.missedByNode(path, one, 'import');
    return alwaysLoaded(program).some(isGuessed) ? 'bundler' : 'import';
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
