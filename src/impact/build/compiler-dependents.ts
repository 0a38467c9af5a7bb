import { objectOf, stringOf } from '../../host/json.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { type Detection, joined } from '../detection.ts';
import type { Workspace } from '../workspace.ts';
import { declarationOf } from './option-errors.ts';

/**
 * Checks the tools that call the compiler, without running them. Across a major, a tool is only trusted if its peer
 * range accepts the new release and has an upper limit.
 */
export function compilerDependents(workspace: Workspace, target: string): Partial<Detection> {
  const { mounts, job } = workspace;
  const found = job.workspaces.flatMap((path) => {
    const folder = workspace.pathOf(path).replace(/\/$/, '');
    const [was, now] = [mounts.before, mounts.after].map((mount) => mount.packageSeenFrom(folder, 'typescript'));
    if (!was || !now || parseInt(was.version) === parseInt(now.version)) return [];
    const hasInterface = mounts.after.kindOf(`${mounts.after.folderOf(now)}/lib/typescript.js`) === 'file';
    const hadInterface = mounts.before.kindOf(`${mounts.before.folderOf(was)}/lib/typescript.js`) === 'file';

    return Object.keys(mounts.after.layout.importers[folder] ?? {}).flatMap((name): Partial<Detection>[] => {
      const tool = mounts.after.packageSeenFrom(folder, name);
      const site = tool?.peers.includes('typescript') && !tool.folder && declarationOf(workspace, folder, name);
      if (!tool || !site) return [];
      const manifest = mounts.after.manifestIn(mounts.after.folderOf(tool));
      const range = stringOf(objectOf(manifest?.peerDependencies).typescript) ?? '*';
      if (acceptsPeer(range, now.version) && !acceptsPeer(range, `${parseInt(now.version) + 1000}.0.0`)) return [];
      const message = `${name} ${tool.version} takes typescript ${range} as a peer, which does not show that it works with ${now.version}.`;
      const isOptional = objectOf(objectOf(manifest?.peerDependenciesMeta).typescript).optional === true;
      if (hasInterface || !hadInterface || isOptional)
        return [{ unchecked: [{ ...site, target, reason: 'unconfirmed', message }] }];
      const change = { kind: 'export-removed', name: 'createProgram', module: null } as const;
      const proof = `${message} That has no lib/typescript.js, through which tools call today's compiler.`;
      return [{ symptoms: [{ target, level: 'possible', basis: 'data', change, proof, sites: [site] }] }];
    });
  });
  return joined(found);
}
