import { posix } from 'node:path';
import { literalPattern } from '../../host/plain-text.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { PackageText } from '../configs/package-text.ts';
import { isCompatible } from '../configs/versions.ts';
import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Workspace } from '../workspace.ts';
import { type EagerLoad, entriesInUse, fileOf, loadedAtOnce } from './eager-loads.ts';

/** A plugin that stays as it is loads a file of its host, and the host's new major no longer offers that. */
export function lostToPlugins(workspace: Workspace, path: string, host: string): Symptom[] {
  const { before, after } = workspace.mounts;
  const folder = posix.resolve(workspace.pathOf(path));
  const [was, now] = [before, after].map((mount) => mount.packageSeenFrom(folder, host));
  const target = workspace.moverOf(host)?.target;
  if (!was || !now || !target || isCompatible(was.version, now.version)) return [];
  return Object.keys(after.layout.importers[folder] ?? {}).flatMap((name): Symptom | [] => {
    const [old, plugin] = [before, after].map((mount) => mount.packageSeenFrom(folder, name));
    if (!name.includes('plugin') || !plugin?.peers.includes(host) || plugin.version !== old?.version) return [];
    const sites = placesLoading(workspace, name, host);
    const text = new PackageText(after, plugin);
    if (sites.length === 0 || after.packageSeenFrom(text.folder, host) !== now) return [];
    const isLost = ({ specifier, loader, file }: EagerLoad): boolean =>
      packageNameOf(specifier) === host &&
      resolveModule(before, before.folderOf(old) + file.slice(text.folder.length), specifier, loader).kind === 'file' &&
      !fileOf(workspace, file, specifier, loader);
    const reaching = text.filesOf().filter((file) => text.codeOf(file).includes(`${host}/`));
    const some = loadedAtOnce(workspace, reaching).find(isLost);
    if (!some) return [];
    const main =
      sites.some(({ via }) => via === 'config') && fileOf(workspace, `${folder}/package.json`, name, 'require');
    const sure = loadedAtOnce(workspace, main ? [main] : entriesInUse(workspace, folder, name)).find(isLost);
    const { file, specifier } = sure ?? some;
    const proof = `${after.withoutLocations(file)} can't load without ${specifier}, which ${host} ${now.version} does not offer.`;
    const change = { kind: 'module-unloadable', name } as const;
    return { target, level: sure ? 'breaking' : 'possible', basis: 'data', change, proof, sites };
  });
}

/** Its imports, and where the host's own config lists it. */
function placesLoading(workspace: Workspace, name: string, host: string): Site[] {
  const { job, imports, mounts } = workspace;
  const firstIn = (path: string, pattern: string, via: Site['via']): Site[] => {
    const offset = (mounts.before.read(path) ?? '').search(new RegExp(pattern));
    return offset < 0 ? [] : [{ ...workspace.siteAt(path, offset), via }];
  };
  const quoted = (text: string): string => `['"](?:plugin:)?${literalPattern(text)}['"/]`;
  const short = name.replace(new RegExp(`${literalPattern(host)}-plugin-?`), '').replace(/\/$/, '');
  const imported = job.files
    .filter((file) => imports.packages.get(file)?.includes(name))
    .flatMap((file) => firstIn(file, `(?<=(?:from|import|require\\()\\s*)${quoted(name)}`, 'import'));
  const configs = job.tooling.filter((use) => use.name === host && use.isOwn && use.by === 'config');
  const listed = `(?<=\\b(?:plugins|extends)['"]?:[^\\]{}]*)(?:${quoted(name)}|${quoted(short)})`;
  return [...imported, ...configs.flatMap(({ file }) => firstIn(workspace.pathOf(file), listed, 'config'))];
}
