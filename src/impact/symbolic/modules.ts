import { posix } from 'node:path';
import type { ExportDefaultDeclaration, Node, TSExportAssignment } from '@babel/types';
import { constantText } from '../../usage/syntax/tree.ts';
import type { Loader } from '../../modules/rules.ts';
import { fromFoldersAbove, isRelative } from '../../modules/specifiers.ts';
import { specifierOf, specifiersLike } from './built-specifiers.ts';
import { variablesIn } from './declarations.ts';
import { link } from './linking.ts';
import type { Machine } from './machine.ts';
import { fromData } from './models/primitives.ts';
import { observeLoad } from './observe/loads.ts';
import { define, findCell, get, loseTrack, set, ownKeys } from './properties.ts';
import { Scope, type Source } from './scope.ts';
import { hoist, runFrom } from './statements.ts';
import { Deferred, Shape, Thrown, UNKNOWN, Unknown, type Value, isCallable, present, chainOf } from './values.ts';

/** What a specifier leads to. `target` is set where the project imports something that moves. */
export type Found = { target?: string } &
  /** `refusal` is what Node throws as it links the file, where a bundler would go on. */
  (
    | { kind: 'source'; source: Source; refusal?: string }
    | { kind: 'data'; data: unknown }
    | { kind: 'builtin' | 'opaque' | 'no-package' | 'no-file' | 'not-exported' }
  );

export interface ModuleHost {
  find(from: Source, specifier: string, loader: Loader): Found;
  /** The upgraded package that a specifier of the project leads to, if any. This reads no package files. */
  targetOf(from: Source, specifier: string): string | undefined;
  /** The project's files that can be followed. */
  files?: string[];
  /** Whether a file of the project was edited for the new versions, and these are the old ones. */
  isAhead?(from: Source): boolean;
}

export interface Loaded {
  /** `module.exports`, or an ES module's namespace. */
  value: Value;
  isEsm: boolean;
}

const TRANSPILED = /\(exports, ['"]__esModule['"]/;
const MODULE_FIELDS = Object.fromEntries(
  'id path filename loaded parent children paths'.split(' ').map((name) => [name, UNKNOWN]),
);
const OPAQUE: Loaded = { value: UNKNOWN, isEsm: false };

/** Loads each module once, as Node would. */
export class Modules {
  readonly require: Shape;
  /** What modules export, as opposed to the objects that their functions make. */
  readonly surfaces = new WeakSet<Shape>();
  /** The variables at the top of each file that has been followed. */
  readonly scopes = new Map<Source, Scope>();
  #loading: Source | undefined;
  readonly #m: Machine;
  readonly #host: ModuleHost;
  readonly #modules = new Map<Source, Shape>();
  readonly #candidates = new WeakMap<Unknown, () => Value[]>();
  readonly #data = new Map<unknown, Value>();

  constructor(machine: Machine, host: ModuleHost) {
    this.#m = machine;
    this.#host = host;
    this.require = machine.realm.modelled((m, _, [specifier]) =>
      m.source && typeof specifier === 'string' ? this.load(null, m.source, specifier, 'require').value : UNKNOWN,
    );
    this.require.open = true;
  }

  get isLoading(): boolean {
    return this.#loading !== undefined;
  }

  get loadingTarget(): string | undefined {
    return this.#loading?.target;
  }

  /** `node` is the specifier, where the project wrote it. */
  load(node: Node | null, from: Source, specifier: string, loader: Loader): Loaded {
    const m = this.#m;
    const found = this.#host.find(from, specifier, loader);
    const open = (): Loaded => this.#open(found, from, specifier);
    const { target } = found;
    if (from.target === undefined)
      return node && target
        ? this.#asTakenBy(from, observeLoad(m, { node, source: from, target, name: specifier, loader }, found, open))
        : open();
    if (loader === 'require' && found.kind === 'source' && found.source.loader === 'import')
      m.observer.requiredEsModules.push({ from, specifier });
    if (m.inTry.package && found.kind.startsWith('no')) throw new Thrown(UNKNOWN);
    if (found.kind === 'no-package' && from === this.#loading && m.heap.depth === 0) {
      m.observer.stubs.set(from, new Thrown(`Cannot find module '${specifier}'`));
    }
    return open();
  }

  required(call: Node & { arguments: Node[] }, given: Value, { source }: Scope): Value {
    const specifier = source.target === undefined ? specifierOf(given, source) : given;
    if (typeof specifier !== 'string') return UNKNOWN;
    if (typeof given !== 'string' && specifier.includes('…')) return this.#anyLike(specifier, source);
    const { value, isEsm } = this.load(call.arguments[0] ?? null, source, specifier, 'require');
    return (isEsm && get(this.#m, value, 'module.exports')) || value;
  }

  /** `require.main.require`, if only one of the folders that the main file is likely to be in has that module. */
  requiredByMain(specifier: Value, { source }: Scope): Value {
    if (typeof specifier !== 'string' || !isRelative(specifier)) return UNKNOWN;
    const found = fromFoldersAbove(specifier).map((one) => this.#host.find(source, one, 'require'));
    const [only, other] = found.flatMap((one) => (one.kind === 'source' ? one.source : []));
    return only && !other ? this.enter(only).value : UNKNOWN;
  }

  /** The modules that a value may be, where it was loaded by a name of which only a part is known. */
  candidatesFor(value: Value): Value[] {
    return (value instanceof Unknown && this.#candidates.get(value)?.()) || [];
  }

  /**
   * Defers a `require` until its value is used. Most of a package's dependencies are never needed, and so are never
   * fetched.
   */
  deferredRequire(node: Node, scope: Scope): Deferred | undefined {
    if (scope.isProject || node.type !== 'CallExpression' || node.callee.type !== 'Identifier') return undefined;
    const [first] = node.arguments;
    const specifier = constantText(first);
    const isRequire = node.callee.name === 'require' && scope.find('require')?.content === this.require;
    const isWrapped =
      /interop|^__(?:import|toESM)/i.test(node.callee.name) && first && this.deferredRequire(first, scope);
    // Handwritten modules of one package often patch each other as they load, so they can't be deferred. Transpiled
    // ones can.
    const canWait =
      specifier !== null && (!specifier.startsWith('.') || TRANSPILED.test(scope.source.text.slice(0, 3000)));
    if (this.#m.inTry.package || !(isWrapped || (isRequire && canWait))) return undefined;
    return this.deferred(scope, () => this.#m.evaluate(node, scope));
  }

  deferred({ source }: Scope, work: () => Value): Deferred {
    return new Deferred(() => this.#atTopLevel(source, work));
  }

  dynamicImport({ source: node }: { source: Node }, given: Value, { source }: Scope): Value {
    const specifier = specifierOf(given, source);
    if (specifier === undefined || specifier.includes('…') || source.target !== undefined)
      return this.#m.promise({ value: UNKNOWN });
    const loader = source.loader === 'bundler' || source.emit?.alwaysRequires ? source.loader : 'import';
    const loaded = this.load(node, source, specifier, loader);
    return this.#m.promise({ value: this.namespaceOf(loaded, loader === 'require' ? source.emit : undefined) });
  }

  /** A CommonJS module as `import * as` sees it. */
  namespaceOf({ value, isEsm }: Loaded, emit: Source['emit']): Value {
    const m = this.#m;
    if (isEsm || !(value instanceof Shape) || get(m, value, '__esModule') === true) return value;
    const namespace = m.object('namespace');
    namespace.home = value.home;
    // A bundler's interop helper keeps every member accessible, and TypeScript's loses some.
    namespace.proto = value;
    if (emit) {
      const copied = new Set(ownKeys(m, value, emit.copiesHidden).items);
      const all = chainOf(value).flatMap((link) => (link.host ? [] : ownKeys(m, link, true).items));
      for (const key of all) if (!copied.has(key)) define(m, namespace, key, undefined);
    }
    define(m, namespace, 'default', value);
    this.surfaces.add(namespace);
    return namespace;
  }

  exportValue(node: ExportDefaultDeclaration | TSExportAssignment, scope: Scope): undefined {
    const m = this.#m;
    const module = this.#modules.get(scope.source);
    if (node.type === 'TSExportAssignment') return void set(m, module, 'exports', m.evaluate(node.expression, scope));
    const value = m.evaluate(node.declaration, scope);
    const name = 'id' in node.declaration && node.declaration.id?.name;
    if (name) m.heap.write(scope.declare(name), value);
    return void set(m, get(m, module, 'exports'), 'default', value);
  }

  /** Interprets a file's top level, once. */
  enter(source: Source): Loaded {
    const m = this.#m;
    if (!this.#modules.has(source)) this.#runTopLevel(source);
    const value = get(m, this.#modules.get(source), 'exports');
    const surface = present(value);
    if (surface instanceof Shape) this.surfaces.add(surface);
    return {
      value,
      isEsm: surface instanceof Shape && surface.kind === 'namespace' && source.program.sourceType === 'module',
    };
  }

  /**
   * An edited file may take today's module as its `default`, or by its own name. Today's module then stands in for that,
   * so that the calls which follow can still be compared.
   */
  #asTakenBy(from: Source, loaded: Loaded): Loaded {
    const m = this.#m;
    const { value } = loaded;
    if (!this.#host.isAhead?.(from) || !(value instanceof Shape) || findCell(m, value, '__esModule')) return loaded;
    for (const name of ['default', ...(isCallable(value) && value.name ? [value.name] : [])])
      if (!findCell(m, value, name)) define(m, value, name, value, true);
    return loaded;
  }

  #anyLike(pattern: string, from: Source): Unknown {
    const some = new Unknown();
    const load = (specifier: string): Value => this.load(null, from, specifier, 'require').value;
    this.#candidates.set(some, () => specifiersLike(pattern, from, this.#host.files ?? []).map(load));
    return some;
  }

  #open(found: Found, from: Source, specifier: string): Loaded {
    const m = this.#m;
    if (found.kind === 'source') return this.enter(found.source);
    if (found.kind === 'builtin') return { value: m.realm.builtinModule(specifier), isEsm: false };
    // The project's own data is configuration, which differs from one deployment to the next.
    if (found.kind !== 'data' || (from.target ?? found.target) === undefined) return OPAQUE;
    if (!this.#data.has(found.data)) this.#data.set(found.data, fromData(m, found.data));
    return { value: this.#data.get(found.data), isEsm: false };
  }

  #runTopLevel(source: Source): void {
    const outer = this.#loading;
    this.#loading = source;
    try {
      this.#atTopLevel(source, () => this.#run(source));
    } finally {
      this.#loading = outer;
    }
  }

  /** A deferred module may load inside a condition or a `try`. Neither applies to its top level. */
  #atTopLevel(source: Source, work: () => Value): Value {
    const m = this.#m;
    const inTry = { ...m.inTry };
    Object.assign(m.inTry, { project: false, package: false });
    try {
      return m.heap.unconditionally(() => m.budget.allot('module', () => m.within(source, work)));
    } finally {
      Object.assign(m.inTry, inTry);
    }
  }

  #run(source: Source): undefined {
    const m = this.#m;
    const { program } = source;
    const exports = m.object(program.sourceType === 'module' ? 'namespace' : 'object');
    const module = m.realm.record({ exports, require: this.require, ...MODULE_FIELDS });
    this.#modules.set(source, module);

    const outer = new Scope(undefined, source, { self: exports }, m.heap.clock);
    const at = (location: string): Value => (outer.isProject ? new Unknown({ type: 'string', location }) : UNKNOWN);
    const places = { __dirname: at(posix.dirname(source.path)), __filename: at(source.path) };
    const given = { module, exports, require: this.require, ...places };
    for (const [name, value] of Object.entries(given)) outer.declare(name, value);
    if (outer.isProject) outer.declare('process', UNKNOWN);
    const scope = outer.child(m.heap.clock);
    this.scopes.set(source, scope);
    for (const name of variablesIn(program))
      scope.declare(name, Object.hasOwn(given, name) ? outer.find(name)?.content : undefined);
    try {
      hoist(m, program.body, scope);
      link(m, scope, exports);
      runFrom(m, program.body, 0, scope);
    } catch (error) {
      set(m, module, 'exports', UNKNOWN);
      if (!(error instanceof Thrown)) throw error;
      // A file only counts as a stub if it has an unconditional `throw` at its top level.
      if (error.at && program.body.includes(error.at.node as never)) m.observer.stubs.set(source, error);
    }
    if (m.budget.isSpent) loseTrack(m, exports);
    if (exports.kind === 'namespace' && get(m, module, 'exports') === exports)
      define(m, exports, '__esModule', true, true);
  }
}
