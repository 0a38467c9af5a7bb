import satisfies from 'semver/functions/satisfies.js';
import { remembered } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { SourceKind } from '../managers/lock-graph.ts';
import type { Declaration } from '../project/declarations.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';

interface Locked {
  declaration: Declaration;
  source: SourceKind;
  version: string | null;
}

/** Where the lock lacks a declared package, or holds it outside its declared range. */
export function lockFaults(root: InstallRoot, direct: Locked[], takenOnTrust: string[] = []): Diagnostic[] {
  const lockfile = projectPath(root, root.lockfile ?? 'the lock');
  // Workspaces repeat each other's ranges, and testing one is slow.
  const verdicts = new Map<string, boolean>();
  const fits = (version: string, range: string): boolean =>
    remembered(verdicts, `${version} ${range}`, () => isInside(version, range));
  return direct.flatMap(({ declaration, source, version }): Diagnostic[] => {
    const { name, field, range, specifier, site } = declaration;
    const file = (): string => projectPath(root, site.file);
    if (specifier.kind === 'catalog') {
      return [
        {
          code: 'missing-catalog-entry',
          message: `${file()} takes ${name} from the ${specifier.catalog} catalog, which lacks it.`,
        },
      ];
    }
    if (source !== 'registry' || specifier.kind !== 'registry') return [];
    if (version === null ? field === 'optionalDependencies' : specifier.isTag || fits(version, specifier.range))
      return [];

    const override = root.settings.overrides.find((candidate) => candidate.name === name && candidate.reachesDirect);
    if (override) {
      const setting = `${override.site.keys.slice(0, -1).join('.')} in ${projectPath(root, override.site.file)}`;
      const message = `${name} is locked at ${version ?? 'no version'}, outside the ${range} of ${file()}, because ${setting} says ${override.range}.`;
      return [{ code: 'overridden', message }];
    }
    if (version !== null && takenOnTrust.includes(site.file)) {
      const message = `${name} is locked at ${version}, outside the ${range} of ${file}. ${root.managerName} installs it so until that file's dependencies change.`;
      return [{ code: 'locked-outside-range', message }];
    }
    const cause = version === null ? `it lacks ${name}` : `it has ${name} at ${version}, outside the declared ${range}`;
    const message = `${lockfile} is out of step with ${file()}: ${cause}. Run \`${root.managerName} install\` to mend it.`;
    return [{ code: 'lock-out-of-step', message }];
  });
}

function isInside(version: string, range: string): boolean {
  return range === `^${version}` || satisfies(version, range, { loose: true, includePrerelease: true });
}
