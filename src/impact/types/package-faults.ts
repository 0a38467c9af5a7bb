import { posix } from 'node:path';
import { flattenDiagnosticMessage } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Compilation } from './compilation.ts';
import { needsBeyond, packageNeed } from './compiler-needs.ts';
import { sourcePathOf } from './compiler.ts';
import type { TypedProgram } from './typed-program.ts';

/** What the project's own compiler would refuse inside a package's declarations. */
interface Fault {
  owner: MountedPackage;
  file: string;
  cause: string;
  /** The TypeScript that it needs, where that is the fault. */
  needs: string | null;
  proof: string;
}

/** These are leads: the project's compiler is not the one that is asked, and no line of the project is at fault. */
export function packageFaults(compilation: Compilation): Symptom[] {
  const { config, programs } = compilation;
  if (!compilation.files.some((file) => config.files.has(file))) return [];
  const keyOf = ({ owner, cause }: Fault): string => `${owner.name} ${cause}`;
  const faultsOn = (typed: TypedProgram): Fault[] => {
    const files = typed.files.filter((file) => isDeclarationFile(file) && targetBehind(file, typed, compilation));
    return [...newerFeatures(typed, files, compilation), ...(config.options.skipLibCheck ? [] : errors(typed, files))];
  };
  const faults = faultsOn(programs.after);
  const standing = new Set(faults.length > 0 ? faultsOn(programs.before).map(keyOf) : []);
  const fresh = faults.filter((fault) => !standing.has(keyOf(fault)));
  return [...groupBy(fresh, ({ owner }) => owner.name).values()].flatMap(
    ([{ owner, file, needs, proof }]): Symptom[] => {
      const target = targetBehind(file, programs.after, compilation) ?? owner.name;
      const site = firstImportOf([owner.name, target], compilation);
      if (!site) return [];
      const change = {
        kind: 'declarations-refused',
        name: null,
        packageName: owner.name,
        version: owner.version,
        needs,
      } as const;
      return [{ target, level: 'possible', basis: 'build', change, proof, sites: [site] }];
    },
  );
}

/** Declarations can import a target that their package does not declare. */
function targetBehind(file: string, { mount }: TypedProgram, { workspace, config }: Compilation): string | undefined {
  const owner = mount.packageAt(file);
  const mover = workspace.moverOf(owner?.name);
  if (mover || !owner || config.options.skipLibCheck) return mover?.target;
  const text = mount.read(file) ?? '';
  return Object.keys(workspace.job.movers)
    .filter((name) => workspace.moverOf(name)?.target === name)
    .find((name) => text.includes(`'${name}'`) || text.includes(`"${name}"`));
}

function newerFeatures({ mount }: TypedProgram, files: string[], { config }: Compilation): Fault[] {
  const needs = needsBeyond(config.version, !config.options.skipLibCheck);
  return (needs.length > 0 ? files : []).flatMap((file) => {
    const owner = mount.packageAt(file);
    const need = packageNeed(mount, file, needs);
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
      proof: `The tsconfig does not set skipLibCheck, and ${mount.withoutLocations(file)} now has TS${error.code}: ${message}`,
    };
  });
}

function firstImportOf(names: string[], { workspace, programs: { after }, files }: Compilation): Site | undefined {
  const sources = files.map((file) => sourcePathOf(file, after.mount)).sort();
  for (const name of names) {
    for (const source of sources.filter((one) => workspace.imports.packages.get(one)?.includes(name))) {
      const text = after.mount.read(source) ?? '';
      const quoted = [...text.matchAll(/(?<=['"])[^'"\n]+/g)].find(([found]) => `${found}/`.startsWith(`${name}/`));
      if (quoted) return workspace.siteAt(source, quoted.index - 1);
    }
  }
  return sources[0] === undefined ? undefined : workspace.siteAt(sources[0], 0);
}
