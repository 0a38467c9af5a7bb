import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { LIMITS } from '../../host/limits.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import type { Job } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import { resolveAlias, resolveModule } from '../mount/resolution.ts';
import { type Mover, moverNamed } from '../movers.ts';
import type { Config, Configs } from './configs.ts';

export interface Imports {
  /** Each file that imports something that moves, itself or through other files, with what it imports. */
  affected: Map<string, Mover>;
  /** The packages that each readable file names. */
  packages: Map<string, string[]>;
  /** The files of the project that each file imports. */
  files: Map<string, string[]>;
}

// A superset of the real imports, found without parsing: a file too many only costs time.
const SPECIFIER = /(?:\bfrom|\bimport|\brequire|\bmodule|\btypes\s*=)\s*\(?\s*['"`]([^'"`\n]+)['"`]/g;
const NEARNESS: Mover['relation'][] = ['itself', 'below', 'above'];

export function scanImports(job: Job, mount: Mount, configs: Configs): Imports {
  const imports: Imports = { affected: new Map(), packages: new Map(), files: new Map() };
  const importers = new Map<string, string[]>();
  // The files of other workspaces, reached by a path or an alias, are read with the config of the file that leads there.
  const scanned = new Map(job.files.map((file) => [file, configs.of(file)]));
  for (const [file, config] of scanned) {
    const text = mount.read(file);
    if (text === undefined || text.length > LIMITS.sourceBytes) continue;
    const { packages, files } = importsOf(mount, file, text, config);
    imports.packages.set(file, packages);
    imports.files.set(file, files);
    for (const imported of files) {
      remembered(importers, imported, () => []).push(file);
      if (!scanned.has(imported) && isSourceFile(imported)) scanned.set(imported, config);
    }
  }

  const relayed = new Map(Object.entries(job.relays));
  for (const relation of NEARNESS) {
    const reached = new Map<string, Mover>();
    for (const [file, names] of imports.packages) {
      const mover = names
        .map((name) => moverNamed(job.movers, relayed.get(name) ?? name))
        .find((one) => one?.relation === relation);
      if (mover) reached.set(file, mover);
    }
    for (const [file, mover] of reached) {
      if (!imports.affected.has(file)) imports.affected.set(file, mover);
      for (const importer of importers.get(file) ?? []) if (!reached.has(importer)) reached.set(importer, mover);
    }
  }
  for (const foreign of [...scanned.keys()].slice(job.files.length)) {
    imports.affected.delete(foreign);
    imports.packages.delete(foreign);
  }
  return imports;
}

function importsOf(mount: Mount, file: string, text: string, config: Config): { packages: string[]; files: string[] } {
  const packages = new Set<string>();
  const files = new Set<string>();
  for (const [, specifier = ''] of text.matchAll(SPECIFIER)) {
    const name = packageNameOf(specifier);
    const own = name === null ? resolveModule(mount, file, specifier, 'bundler', config.aliases) : undefined;
    const path = own?.kind === 'file' ? own.path : resolveAlias(mount, specifier, config.aliases);
    if (path !== undefined && !mount.packageAt(path)) files.add(path);
    else if (name !== null) packages.add(name);
  }
  // Markup imports its runtime without saying so. The default is TypeScript's.
  if (/^\.[jt]sx$/.test(posix.extname(file)))
    packages.add(packageNameOf(config.options.jsxImportSource ?? 'react') ?? '');
  return { packages: [...packages], files: [...files] };
}
