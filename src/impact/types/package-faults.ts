import { posix } from 'node:path';
import { flattenDiagnosticMessage } from 'typescript/sync';
import { typedPackageOf } from '../../candidates/flags.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import { declarationOf } from '../build/option-errors.ts';
import { ownErrorsIn } from '../build/second-opinion.ts';
import type { Diagnosis } from '../build/tsc.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { MountedPackage } from '../mount/layout.ts';
import { isAmbient } from '../source/global-syntax.ts';
import type { Workspace } from '../workspace.ts';
import { type Compilation, isBuilt } from './compilation.ts';
import { mayNotParse, packageNeed } from './compiler-needs.ts';
import { sourcePathOf } from './compiler.ts';
import type { TypedProgram } from './typed-program.ts';

/** An error that the project's own compiler would report inside a package's declarations. */
interface Fault {
  owner: MountedPackage;
  file: string;
  cause: string;
  /** The TypeScript version that the package needs, if that is the cause. */
  needs: string | null;
  proof: string;
  /** The project's own compiler has said so. */
  isProved?: boolean;
}

const knownErrors = new Map<string, Diagnosis[]>();

/** These count as proven only if apm can run the project's own compiler. Otherwise they are leads. */
export function packageFaults(compilation: Compilation): Symptom[] {
  const { workspace, config, programs } = compilation;
  if (!isBuilt(compilation)) return [];
  const keyOf = ({ owner, cause }: Fault): string => `${owner.name} ${cause}`;
  const faultsOn = (typed: TypedProgram): Fault[] => {
    const files = typed.files.filter((file) => isTypeScriptFile(file) && targetBehind(file, typed, compilation));
    const needs = newerFeatures(typed, files, compilation);
    const checked = files.filter((file) => isChecked(file, config));
    // Even with `skipLibCheck`, the compiler has to parse declaration files.
    const doubted = files.filter((file) => isChecked(file, config) || mayNotParse(typed.mount, file, config.version));
    const own = ownErrorsInPackages(
      compilation,
      typed,
      sortedUnique(doubted.map((file) => scopeOf(file, typed, workspace))),
    );
    if (own) return own.flatMap((error) => ownFault(error, typed, needs, config.version));
    return [...needs, ...errors(typed, checked)];
  };
  const faults = faultsOn(programs.after);
  const standing = new Set(faults.length > 0 ? faultsOn(programs.before).map(keyOf) : []);
  const fresh = faults.filter((fault) => !standing.has(keyOf(fault)));
  return [...groupBy(fresh, ({ owner }) => owner.name).values()].flatMap(
    ([{ owner, file, needs, proof, isProved }]): Symptom[] => {
      const target = targetBehind(file, programs.after, compilation) ?? owner.name;
      const sources = compilation.files.map((one) => sourcePathOf(one, programs.after.mount)).sort();
      const site =
        firstImportOf(workspace, [owner.name, typedPackageOf(target)], sources) ??
        declarationOf(workspace, posix.dirname(config.path ?? ''), target) ??
        workspace.siteAt(sources[0] ?? '', 0);
      const change = {
        kind: 'declarations-refused',
        name: null,
        packageName: owner.name,
        version: owner.version,
        needs,
      } as const;
      return [{ target, level: isProved ? 'breaking' : 'possible', basis: 'build', change, proof, sites: [site] }];
    },
  );
}

/**
 * This takes seconds, and `fix` asks again after each round of edits. The project can only change the answer by loading
 * other declarations, or through its own global ones.
 */
function ownErrorsInPackages(compilation: Compilation, typed: TypedProgram, scopes: string[]): Diagnosis[] | undefined {
  if (scopes.length === 0) return undefined;
  const { mount, files } = typed;
  const { path, options, flags } = compilation.config;
  const inputs = sortedUnique(files).flatMap((file) => {
    if (mount.packageAt(file)) return file;
    const text = mount.skim(file) ?? '';
    return isAmbient(file, text) ? [file, text] : [];
  });
  const key = sha256Hex(JSON.stringify([mount.layout, path && mount.read(path), path, options, flags, scopes, inputs]));
  const errors = knownErrors.get(key) ?? ownErrorsIn(compilation, mount, scopes);
  if (errors && mount.isComplete) knownErrors.set(key, errors);
  return errors;
}

/** A package that moves is asked about as a whole, since it may give the project's compiler other files than apm's. */
function scopeOf(file: string, { mount }: TypedProgram, workspace: Workspace): string {
  const owner = mount.packageAt(file);
  return owner && workspace.moverOf(owner.name) ? `${mount.folderOf(owner)}/` : file;
}

/** Declarations can import a target that their package does not declare. */
function targetBehind(file: string, { mount }: TypedProgram, { workspace, config }: Compilation): string | undefined {
  const owner = mount.packageAt(file);
  const mover = workspace.moverOf(owner?.name);
  if (mover || !owner || !isChecked(file, config)) return mover?.target;
  const text = mount.read(file) ?? '';
  return Object.keys(workspace.job.movers)
    .filter((name) => workspace.moverOf(name)?.target === name)
    .find((name) => text.includes(`'${name}'`) || text.includes(`"${name}"`));
}

/** `skipLibCheck` spares only declaration files, and some packages ship their source as their types. */
function isChecked(file: string, { options }: Compilation['config']): boolean {
  return !options.skipLibCheck || !isDeclarationFile(file);
}

function newerFeatures({ mount }: TypedProgram, files: string[], { config }: Compilation): Fault[] {
  return files.flatMap((file) => {
    const owner = mount.packageAt(file);
    const need = packageNeed(mount, file, config);
    if (!owner || !need) return [];

    return {
      owner,
      file,
      cause: need.what,
      needs: need.since,
      proof: `${mount.withoutLocations(file)} has ${need.what}, and the project locks TypeScript ${config.version}.`,
    };
  });
}

function ownFault(
  { file, code, message }: Diagnosis,
  { mount }: TypedProgram,
  needs: Fault[],
  version: string,
): Fault[] {
  const owner = mount.packageAt(file ?? '');
  if (!owner || file === null) return [];
  const [said] = mount.withoutLocations(message).split('\n');
  return [
    {
      owner,
      file,
      cause: `${posix.basename(file)} ${code}`,
      needs: needs.find((need) => need.owner === owner)?.needs ?? null,
      proof: `The project's TypeScript ${version} now reports TS${code} in ${mount.withoutLocations(file)}: ${said}`,
      isProved: true,
    },
  ];
}

function errors(typed: TypedProgram, files: string[]): Fault[] {
  const { mount } = typed;
  return typed.errorsIn(files).flatMap((error) => {
    const file = String(error.fileName);
    const owner = mount.packageAt(file);
    if (!owner) return [];
    const [message] = mount.withoutLocations(flattenDiagnosticMessage(error, '\n')).split('\n');
    return {
      owner,
      file,
      cause: `${posix.basename(file)} ${error.code}`,
      needs: null,
      proof: `${isDeclarationFile(file) ? 'The tsconfig does not set skipLibCheck' : 'It ships its source as its types'}, and ${mount.withoutLocations(file)} now has TS${error.code}: ${message}`,
    };
  });
}

/** The first import in these files of one of these packages, tried in order. */
export function firstImportOf(workspace: Workspace, names: string[], files: string[]): Site | undefined {
  for (const name of names) {
    for (const source of files.filter((one) => workspace.imports.packages.get(one)?.includes(name)).sort()) {
      const text = workspace.mounts.after.read(source) ?? '';
      const quoted = [...text.matchAll(/(?<=['"])[^'"\n]+/g)].find(([found]) => `${found}/`.startsWith(`${name}/`));
      if (quoted) return workspace.siteAt(source, quoted.index - 1);
    }
  }
  return undefined;
}
