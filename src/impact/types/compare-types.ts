import { groupBy } from '../../host/collections.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Site } from '../findings.schema.ts';
import type { Blind, Side, Sides } from '../job.ts';
import type { Mover } from '../movers.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { sourcePathOf } from './compiler.ts';
import { packageFaults } from './package-faults.ts';
import { type Comparison, type TypeSymptom, compareErrors, deprecations } from './type-symptoms.ts';
import { TypedProgram } from './typed-program.ts';

export interface TypeEvidence {
  symptoms: TypeSymptom[];
  /** Those of the places asked about that the target's types describe. */
  typed: Site[];
  blind: Blind[];
}

const AUGMENTATION = /^\s*(?:export\s+)?declare\s+(?:global\b|module\s+['"])/m;
const MODULE_SYNTAX = /^\s*(?:import|export)\b/m;

/** Compiles the workspace's affected files against both locks. */
export function compareTypes(workspace: Workspace, asked: Site[]): TypeEvidence {
  const evidence: TypeEvidence = { symptoms: [], typed: [], blind: [] };
  for (const [config, files] of groupBy(workspace.imports.packages.keys(), (file) => workspace.configs.of(file))) {
    const comparison = compile(workspace, config, files);
    if (!comparison) continue;
    const { fresh, standing } = compareErrors(comparison);
    evidence.blind = evidence.blind.concat(standing);
    evidence.symptoms = evidence.symptoms.concat(fresh, packageFaults(comparison), deprecations(comparison));
    evidence.typed = evidence.typed.concat(typedSites(comparison, asked));
    workspace.compiler.release();
  }
  return evidence;
}

function compile(workspace: Workspace, config: Config, all: string[]): Comparison | null {
  const { compiler, mounts, imports } = workspace;
  const affected = all.filter((file) => imports.affected.has(file));
  if (affected.length === 0 && !mayLoadGlobals(workspace, config)) return null;
  const ambient = [...config.files].filter(
    (file) => isDeclarationFile(file) || AUGMENTATION.test(mounts.before.read(file) ?? ''),
  );
  const comparisonOf = (sources: string[]): Comparison => {
    const files = sources.map((file) => compiler.compiledPathOf(file));
    const roots = [...new Set([...ambient, ...files])];
    const programOn = (side: Side): TypedProgram =>
      new TypedProgram(mounts[side], compiler.createProgram(side, roots, config));
    workspace.prefetchImportsOf(sources);
    return {
      workspace,
      config,
      files,
      programs: { before: programOn('before'), after: programOn('after') },
      recompile: (some, edited) => compiler.errorsWith(edited, [...new Set([...ambient, ...some])], some, config),
    };
  };

  const narrow = comparisonOf(affected.length > 0 ? affected : all.slice(0, 1));
  const global = affected.length < all.length && moverWithGlobals(workspace, narrow.programs);
  if (!global) return narrow;
  // Globals and augmentations reach files that import nothing. In JavaScript that no config includes, they prove nothing.
  const reached = all.filter((file) => imports.affected.has(file) || config.files.has(file));
  for (const file of reached) if (!imports.affected.has(file)) workspace.reachedByGlobals.set(file, global);
  return reached.length > affected.length ? comparisonOf(reached) : narrow;
}

/** `types` loads packages that no file imports. */
function mayLoadGlobals({ job }: Workspace, { options: { types = [] }, files }: Config): boolean {
  const names = Object.entries(job.movers).flatMap(([name, { relation }]) => (relation === 'above' ? [] : name));
  const isLoaded = (entry: string): boolean =>
    names.some((name) => (entry === '*' ? name.startsWith('@types/') : `${entry}/`.startsWith(`${name}/`)));
  return files.size > 0 && types.some(isLoaded);
}

function moverWithGlobals(workspace: Workspace, programs: Sides<TypedProgram>): Mover | undefined {
  for (const { files, mount } of Object.values(programs)) {
    for (const file of files) {
      const mover = workspace.moverOf(mount.packageAt(file)?.name);
      if (!mover || mover.relation === 'above' || !isDeclarationFile(file)) continue;
      const text = mount.read(file) ?? '';
      if (AUGMENTATION.test(text) || !MODULE_SYNTAX.test(text) || text.includes('export as namespace')) return mover;
    }
  }
  return undefined;
}

function typedSites({ workspace, programs: { after }, files }: Comparison, asked: Site[]): Site[] {
  const uses = groupBy(asked, ({ file }) => workspace.pathOf(file));
  return files.flatMap((file) => {
    const source = sourcePathOf(file, after.mount);
    const sites = uses.get(source) ?? [];
    if (sites.length === 0 || /^\s*\/\/\s*@ts-nocheck/m.test(after.mount.read(source) ?? '')) return [];
    const typed = after.areTyped(
      file,
      sites.map((site) => workspace.positionOf(site)),
    );
    return sites.filter((_, index) => typed[index]);
  });
}
