import { parseJsonObject } from '../host/json.ts';
import type { SpecifierSite } from '../managers/manager.ts';
import { declarationsOf } from './declarations.ts';
import type { InstallRoot } from './install-root.ts';

/**
 * The root as it would be with other text in some manifests, and other ranges in some catalog entries and overrides.
 * Paths are relative to the root. Nothing is written.
 */
export function editedRoot(
  root: InstallRoot,
  texts: Map<string, string>,
  edits: { site: SpecifierSite; after: string }[],
): InstallRoot {
  const ranges = new Map(edits.map(({ site, after }) => [siteKey(site), after]));
  const edited = <T extends { site: SpecifierSite; range: string }>(entry: T): T => ({
    ...entry,
    range: ranges.get(siteKey(entry.site)) ?? entry.range,
  });
  const settings = {
    ...root.settings,
    catalogs: root.settings.catalogs.map(edited),
    overrides: root.settings.overrides.map(edited),
  };
  const workspaces = root.workspaces.map((workspace) => {
    const { path } = workspace.manifest;
    const text = texts.get(path);
    const manifest =
      text === undefined ? workspace.manifest : { ...workspace.manifest, text, data: parseJsonObject({ path, text }) };
    return { ...workspace, manifest, declarations: declarationsOf(workspace.path, manifest, settings.catalogs) };
  });
  return {
    ...root,
    settings,
    workspaces,
    manifests: new Map(workspaces.map(({ pathInRoot, manifest }) => [pathInRoot, manifest])),
  };
}

export function siteKey({ file, keys }: SpecifierSite): string {
  return JSON.stringify([file, ...keys]);
}
