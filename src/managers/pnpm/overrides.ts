import { stringEntriesOf } from '../../host/json.ts';
import { uniqueBy } from '../../host/collections.ts';
import type { Override, RootFolder, SpecifierSite } from '../manager.ts';
import { splitDescriptor } from '../specifier.ts';
import { type PnpmConfig, settingOf } from './config.ts';
import { WORKSPACE_FILE } from './workspace-file.ts';

/** Splits `parent@1>child@2`. A `>` after a space, a `|` or an `@` belongs to a range. */
export function parseSelector(selector: string): { parent: string | null; name: string; range: string | null } {
  const at = selector.search(/(?<=[^ |@])>/);
  const { name, rest } = splitDescriptor(selector.slice(at + 1).trim());
  return { parent: at < 0 ? null : selector.slice(0, at).trim(), name, range: rest };
}

/** Up to pnpm 10, `resolutions` count too, unless the workspace file has overrides. */
export function overridesOf(root: RootFolder, config: PnpmConfig): Override[] {
  const own = settingOf(config, 'overrides', 'rules');
  const readsResolutions = config.majors.some((major) => major <= 10) && own?.file !== WORKSPACE_FILE;
  const resolutions = readsResolutions ? root.manifests.get('.')?.data.resolutions : null;
  const workspaceNames = new Set([...root.manifests.values()].map(({ name }) => name));

  const entriesAt = ({ file, keys }: SpecifierSite, section: unknown): Override[] =>
    stringEntriesOf(section).map(([selector, range]) => {
      const { parent, name, range: versions } = parseSelector(selector);
      const reachesDirect = parent === null || workspaceNames.has(splitDescriptor(parent).name);
      return {
        name,
        scoped: parent !== null || versions !== null,
        reachesDirect,
        range,
        site: { file, keys: [...keys, selector] },
      };
    });
  const overrides = [
    ...(own ? entriesAt(own, own.value) : []),
    ...entriesAt({ file: 'package.json', keys: ['resolutions'] }, resolutions),
  ];
  return uniqueBy(overrides, selectorOf);
}

export function selectorOf({ site }: Override): string {
  return site.keys.at(-1) ?? '';
}
