import satisfies from 'semver/functions/satisfies.js';
import { objectOf, stringOf } from '../../host/json.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { PackageText } from '../configs/package-text.ts';
import { type Detection, joined } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Workspace } from '../workspace.ts';
import { declarationOf } from './option-errors.ts';

const STATED_RANGE = /typescript\w*\s*=\s*['"](>=?[\d. ]+<=?[\d. ]+)['"]/i;

/**
 * Checks the tools that call the compiler, without running them. A minor release can change the syntax tree, so a limit
 * that a tool's code states counts for those too. Across a major, a tool is only trusted if its peer
 * range accepts the new release and has an upper limit.
 */
export function compilerDependents(workspace: Workspace, target: string): Partial<Detection> {
  const { mounts, job } = workspace;
  const found = job.workspaces.flatMap((path) => {
    const folder = workspace.pathOf(path).replace(/\/$/, '');
    const [was, now] = [mounts.before, mounts.after].map((mount) => mount.packageSeenFrom(folder, 'typescript'));
    if (!was || !now || was.version === now.version) return [];
    const hasInterface = mounts.after.kindOf(`${mounts.after.folderOf(now)}/lib/typescript.js`) === 'file';
    const hadInterface = mounts.before.kindOf(`${mounts.before.folderOf(was)}/lib/typescript.js`) === 'file';

    return Object.keys(mounts.after.layout.importers[folder] ?? {}).flatMap((name): Partial<Detection>[] => {
      const tool = mounts.after.packageSeenFrom(folder, name);
      if (!tool || tool.folder) return [];
      const stated = job.inUse?.includes(name) && statedRangeIn(new PackageText(mounts.after, tool));
      const site = (stated || tool.peers.includes('typescript')) && declarationOf(workspace, folder, name);
      if (!site) return [];
      const unconfirmed = (message: string): Partial<Detection>[] => [
        { unchecked: [{ ...site, target, reason: 'unconfirmed', message }] },
      ];
      if (stated && satisfies(was.version, stated.range) && !satisfies(now.version, stated.range))
        return unconfirmed(`${stated.file} states that it works with TypeScript ${stated.range}.`);
      if (!tool.peers.includes('typescript') || parseInt(was.version) === parseInt(now.version)) return [];
      const manifest = mounts.after.manifestIn(mounts.after.folderOf(tool));
      const range = stringOf(objectOf(manifest?.peerDependencies).typescript) ?? '*';
      if (acceptsPeer(range, now.version) && !acceptsPeer(range, `${parseInt(now.version) + 1000}.0.0`)) return [];
      const message = `${name} ${tool.version} takes typescript ${range} as a peer, which does not show that it works with ${now.version}.`;
      const isOptional = objectOf(objectOf(manifest?.peerDependenciesMeta).typescript).optional === true;
      if (hasInterface || !hadInterface || isOptional) return unconfirmed(message);
      const change = { kind: 'export-removed', name: 'createProgram', module: null } as const;
      const proof = `${message} That has no lib/typescript.js, through which tools call today's compiler.`;
      return [{ symptoms: [{ target, level: 'possible', basis: 'data', change, proof, sites: [site] }] }];
    });
  });
  return joined(found);
}

/** The packages behind a tool that take the compiler as a peer, or that have a helper which does. */
function callersBehind(tool: PackageText): MountedPackage[] {
  const takesIt = ({ peers }: MountedPackage): boolean => peers.includes('typescript');
  return tool
    .reached(({ name }) => name !== 'typescript')
    .filter((one) => takesIt(one) || tool.dependenciesOf(one).some(takesIt));
}

function statedRangeIn(tool: PackageText): { range: string; file: string } | undefined {
  const callers = callersBehind(tool);
  const found = tool.find('TYPESCRIPT', STATED_RANGE, callers) ?? tool.find('cript', STATED_RANGE, callers);
  return found && { range: STATED_RANGE.exec(found.text)?.[1] ?? '*', file: found.file };
}
