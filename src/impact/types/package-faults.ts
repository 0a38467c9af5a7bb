import { posix } from 'node:path';
import { flattenDiagnosticMessage } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Site } from '../findings.schema.ts';
import type { MountedPackage } from '../mount/layout.ts';
import { firstNeedIn, needsBeyond } from './compiler-needs.ts';
import { sourcePathOf } from './compiler.ts';
import type { Comparison, TypeSymptom } from './type-symptoms.ts';
import type { TypedProgram } from './typed-program.ts';

/** What the project's own compiler would refuse inside a package's declarations. */
interface Fault {
  owner: MountedPackage;
  file: string;
  cause: string;
  summary: string;
  proof: string;
}

/** These are leads: the project's compiler is not the one that is asked, and no line of the project is at fault. */
export function packageFaults(comparison: Comparison): TypeSymptom[] {
  const { config, programs } = comparison;
  if (!comparison.files.some((file) => config.files.has(file))) return [];
  const keyOf = ({ owner, cause }: Fault): string => `${owner.name} ${cause}`;
  const faultsOn = (typed: TypedProgram): Fault[] => {
    const files = typed.files.filter((file) => isDeclarationFile(file) && targetBehind(file, typed, comparison));
    return [...newerFeatures(typed, files, comparison), ...(config.options.skipLibCheck ? [] : errors(typed, files))];
  };
  const faults = faultsOn(programs.after);
  const standing = new Set(faults.length > 0 ? faultsOn(programs.before).map(keyOf) : []);
  const fresh = faults.filter((fault) => !standing.has(keyOf(fault)));
  return [...groupBy(fresh, ({ owner }) => owner.name).values()].flatMap(
    ([{ owner, file, summary, proof }]): TypeSymptom[] => {
      const target = targetBehind(file, programs.after, comparison) ?? owner.name;
      const site = firstImportOf([owner.name, target], comparison);
      if (!site) return [];
      const lead = { kind: 'type', failsBuild: true, level: 'possible', symbol: null, declaration: null } as const;
      return [{ ...lead, target, cause: `declarations ${owner.name}`, summary, proof, sites: [site] }];
    },
  );
}

/** Declarations can import a target that their package does not declare. */
function targetBehind(file: string, { mount }: TypedProgram, { workspace, config }: Comparison): string | undefined {
  const owner = mount.packageAt(file);
  const mover = workspace.moverOf(owner?.name);
  if (mover || !owner || config.options.skipLibCheck) return mover?.target;
  const text = mount.read(file) ?? '';
  return Object.keys(workspace.job.versions).find((name) => text.includes(`'${name}'`) || text.includes(`"${name}"`));
}

function newerFeatures({ mount }: TypedProgram, files: string[], { config }: Comparison): Fault[] {
  const needs = needsBeyond(config.version, !config.options.skipLibCheck);
  return (needs.length > 0 ? files : []).flatMap((file) => {
    const owner = mount.packageAt(file);
    const need = firstNeedIn(mount.read(file) ?? '', needs);
    if (!owner || !need) return [];
    // An older compiler may be given other files than these.
    const { typesVersions, exports = null } = objectOf(mount.manifestIn(mount.folderOf(owner)));
    const byVersion = Object.keys(objectOf(typesVersions)).some((range) => range !== '*');
    if (byVersion || JSON.stringify(exports).includes('"types@')) return [];
    return {
      owner,
      file,
      cause: need.what,
      summary: `The types of ${owner.name} ${owner.version} need TypeScript ${need.since}`,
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
      summary: `The types of ${owner.name} ${owner.version} do not compile after this upgrade`,
      proof: `The tsconfig does not set skipLibCheck, and ${mount.withoutLocations(file)} now has TS${error.code}: ${message}`,
    };
  });
}

function firstImportOf(names: string[], { workspace, programs: { after }, files }: Comparison): Site | undefined {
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
