import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { remembered } from '../../host/collections.ts';
import { literalPattern } from '../../host/plain-text.ts';
import type { Change } from '../change.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Side, Sides } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import { PackageSources } from '../runtime/sources.ts';
import { Machine } from '../symbolic/machine.ts';
import type { ModuleHost } from '../symbolic/modules.ts';
import { memberOf } from '../symbolic/observe/attempt.ts';
import { has } from '../symbolic/properties.ts';
import type { Source } from '../symbolic/scope.ts';
import type { Value } from '../symbolic/values.ts';
import type { Workspace } from '../workspace.ts';
import { configTypesOf } from './config-types.ts';
import type { Outline } from './outline.ts';
import { PackageText } from './package-text.ts';
import { schemasOf } from './schemas.ts';

/** The result of checking one use: the signs of a change, and whatever could be neither accepted nor refused. */
export interface ConfigOutcome {
  signs?: Omit<Symptom, 'target'>[];
  open?: string[];
  /** What is open is at least still named by the new code. */
  isFamiliar?: boolean;
}

/** A sign from a package's files, at one place. */
export function signAt(site: Site, level: Symptom['level'], change: Change, proof: string): ConfigOutcome {
  return { signs: [{ level, change, proof, basis: 'data', sites: [site] }] };
}

export interface Interpreted {
  machine: Machine;
  host: ModuleHost;
  source: Source;
  value: Value;
}

export function mainOf({ machine, value }: Interpreted): Value {
  return memberOf(machine, value, 'default') ?? value;
}

/** Whether a table that a module exports has a name. Undefined where it can't be told. */
export function offers(module: Interpreted | undefined, table: string, name: string): boolean | undefined {
  if (!module) return undefined;
  const { machine: m, value, source } = module;
  const found = has(m, memberOf(m, value, table) ?? memberOf(m, mainOf(module), table), name, false);
  // Code that was not followed may add it.
  return found === false && new RegExp(`['"]${literalPattern(name)}['"]\\s*[:\\]]`).test(source.text)
    ? undefined
    : found;
}

/** Reads the packages that a workspace's configs are held against, each once. */
export class Versions {
  readonly workspace: Workspace;
  readonly #texts = new Map<MountedPackage, PackageText>();
  readonly #outlines = { schemas: new Map<PackageText, Outline[]>(), types: new Map<PackageText, Outline[]>() };
  readonly #interpreters = new Map<Side, Pick<Interpreted, 'machine' | 'host'>>();
  #sources: PackageSources | undefined;
  readonly #own = new Map<string, Interpreted | undefined>();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** The package that a name means in a file of the project, or else to one of the packages that load it from there. */
  seenFrom(side: Side, file: string, name: string, loaders: string[] = []): PackageText | undefined {
    const mount = this.workspace.mounts[side];
    const throughLoader = (loader: string): MountedPackage | undefined =>
      this.seenFrom(side, file, loader)
        ?.reached(() => true)
        .find((one) => one.name === name);
    const found =
      mount.packageSeenFrom(posix.dirname(this.workspace.pathOf(file)), name) ??
      loaders.map(throughLoader).find(Boolean);
    return found && remembered(this.#texts, found, () => new PackageText(mount, found));
  }

  /** Both versions of that package, where the new one's number lets it break what works today. */
  acrossMajor(file: string, name: string, loaders: string[] = []): Pair | undefined {
    const [before, after] = [this.seenFrom('before', file, name, loaders), this.seenFrom('after', file, name, loaders)];
    return before && after && !isCompatible(before.root.version, after.root.version) ? { before, after } : undefined;
  }

  outlinesOf(text: PackageText, kind: 'schemas' | 'types'): Outline[] {
    return remembered(this.#outlines[kind], text, () => {
      this.workspace.prefetch(text.parts);
      return kind === 'schemas' ? schemasOf(text) : configTypesOf(this.workspace, text);
    });
  }

  /** What a file of a package exports, as far as the interpreter can tell. */
  interpret(side: Side, path: string): Interpreted | undefined {
    const { host, machine } = remembered(this.#interpreters, side, () => {
      const made = (this.#sources ??= new PackageSources(this.workspace)).hostFor(side);
      return { host: made, machine: new Machine(made) };
    });
    const found = host.find({ path, target: 'config' } as Source, `./${posix.basename(path)}`, 'require');
    if (found.kind !== 'source') return undefined;
    return { machine, host, source: found.source, value: machine.modules.enter(found.source).value };
  }

  /** A file of the project, followed with the files that it imports and with no package. */
  interpretOwn(path: string): Interpreted | undefined {
    return remembered(this.#own, path, () => {
      const sources = (this.#sources ??= new PackageSources(this.workspace));
      const source = sources.ofProject(path);
      if (!source) return undefined;
      const { find, targetOf } = sources.hostFor('before');
      const host: ModuleHost = {
        targetOf: () => undefined,
        find: (from, specifier, loader) =>
          targetOf(from, specifier) ? { kind: 'opaque' } : find(from, specifier, loader),
      };
      const machine = new Machine(host);
      return { machine, host, source, value: machine.modules.enter(source).value };
    });
  }
}

export type Pair = Sides<PackageText>;

/** The new version's number promises that what works today goes on working. */
export function isCompatible(from: string | undefined, to: string | undefined): boolean {
  return from !== undefined && to !== undefined && satisfies(to, `^${from}`);
}
