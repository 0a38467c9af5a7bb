import { posix } from 'node:path';
import { type JsonObject, objectOf, parseJsonObject, stringOf, stringsOf } from '../../host/json.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import type { Mount } from '../mount/mount.ts';
import { type Aliases, ancestorsOf, resolveModule } from '../mount/resolution.ts';

/** A tsconfig's options as written, through all that it extends. The compiler drops those that it has retired. */
export interface WrittenOptions {
  options: JsonObject;
  /** `paths` and `baseUrl` together. */
  aliases: Aliases;
}

/** Throws an `ApmError` where a file of the chain is malformed. */
export function readWrittenOptions(mount: Mount, path: string): WrittenOptions {
  const chain = chainOf(mount, path, []);
  const options: JsonObject = Object.assign({}, ...chain.map((link) => link.options));
  const folderSetting = (key: string): string =>
    posix.dirname(chain.findLast((link) => key in link.options)?.path ?? path);
  const absolute = (folder: string, value: string): string =>
    value.startsWith('${configDir}')
      ? posix.join(posix.dirname(path), value.slice('${configDir}'.length))
      : posix.join(folder, value);

  const baseUrl = stringOf(options.baseUrl);
  const base = baseUrl === null ? folderSetting('paths') : absolute(folderSetting('baseUrl'), baseUrl);
  const aliases: Aliases = {};
  for (const [pattern, values] of Object.entries(objectOf(options.paths))) {
    aliases[pattern] = stringsOf(values).map((value) => absolute(base, value));
  }
  if (baseUrl !== null) aliases['*'] = [...(aliases['*'] ?? []), posix.join(base, '*')];
  return { options, aliases };
}

/** The most basic file comes first. */
function chainOf(mount: Mount, path: string, extending: string[]): { path: string; options: JsonObject }[] {
  const text = mount.read(path);
  if (!text?.trim() || extending.includes(path)) return [];
  const data = parseJsonObject({ path: mount.withoutLocations(path), text }, { comments: true });
  const bases = stringsOf(data.extends).flatMap((specifier) => findBase(mount, path, specifier) ?? []);
  return [
    ...bases.flatMap((base) => chainOf(mount, base, [...extending, path])),
    { path, options: objectOf(data.compilerOptions) },
  ];
}

function findBase(mount: Mount, from: string, specifier: string): string | undefined {
  const folder = posix.dirname(from);
  const places =
    packageNameOf(specifier) === null
      ? [posix.join(folder, specifier)]
      : ancestorsOf(folder).map((ancestor) => `${ancestor}/node_modules/${specifier}`);
  const file = places
    .flatMap((place) => [place, `${place}.json`, `${place}/tsconfig.json`])
    .find((candidate) => mount.kindOf(candidate) === 'file');
  if (file !== undefined) return mount.realpath(file);
  const exported = resolveModule(mount, from, specifier, 'require');
  return exported.kind === 'file' && exported.path.endsWith('.json') ? exported.path : undefined;
}
