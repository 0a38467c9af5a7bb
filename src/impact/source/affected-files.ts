import { posix } from 'node:path';
import { groupBy, remembered } from '../../host/collections.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import type { Job } from '../job.ts';
import { type Mover, moverNamed } from '../movers.ts';
import type { Configs } from './configs.ts';

export interface Imports {
  /** Each file that imports something that moves, itself or through other files, with what it imports. */
  affected: Map<string, Mover>;
  /** The packages that each readable file names. */
  packages: Map<string, string[]>;
  /** The files of the project that each file imports. */
  files: Map<string, string[]>;
  /** For each file, the files that import it. */
  importers: Map<string, string[]>;
}

const NEARNESS: Mover['relation'][] = ['itself', 'below', 'above'];

/** A superset of the real imports, found without parsing: a file too many only costs time. */
export function scanImports(job: Job, configs: Configs): Imports {
  const importers = new Map<string, string[]>();
  const imports: Imports = { affected: new Map(), packages: new Map(), files: new Map(), importers };
  // Markup can use a component that a package registers globally, without importing it.
  const unimported = job.tooling.filter(({ by, isOwn }) => by === 'template' && !isOwn);
  const registered = groupBy(unimported, ({ file }) => posix.join(job.project, file));
  for (const [file, leads] of configs.leads) {
    const packages = new Set(leads.flatMap(({ requests }) => requests.map(({ name }) => name)));
    const files = new Set(leads.flatMap((lead) => lead.files));
    // JSX imports its runtime implicitly. The default is the same as TypeScript's.
    if (/^\.[jt]sx$/.test(posix.extname(file)))
      packages.add(packageNameOf(configs.of(file).options.jsxImportSource ?? 'react') ?? '');
    for (const { name } of registered.get(file) ?? []) packages.add(name);
    imports.packages.set(file, [...packages]);
    imports.files.set(file, [...files]);
    for (const imported of files) remembered(importers, imported, () => []).push(file);
  }

  for (const relation of NEARNESS) {
    const reached = new Map<string, Mover>();
    for (const [file, names] of imports.packages) {
      const mover = moverIn(job, names, relation);
      if (mover) reached.set(file, mover);
    }
    for (const [file, mover] of reached) {
      if (!imports.affected.has(file)) imports.affected.set(file, mover);
      for (const importer of importers.get(file) ?? []) if (!reached.has(importer)) reached.set(importer, mover);
    }
  }
  // A relative path or an alias can lead into another workspace. Its own job reports on those files.
  const own = new Set(job.files);
  for (const foreign of [...imports.files.keys()].filter((file) => !own.has(file))) {
    imports.affected.delete(foreign);
    imports.packages.delete(foreign);
  }
  return imports;
}

/** The first of these packages or workspaces that moves, where the project can see it. */
export function moverIn({ movers, relays }: Job, names: string[], relation?: Mover['relation']): Mover | undefined {
  return names
    .map((name) => moverNamed(movers, Object.hasOwn(relays, name) ? relays[name] : name))
    .find((one) => one && !one.isPrivate && (relation ?? one.relation) === one.relation);
}
