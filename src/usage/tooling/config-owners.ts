import { posix } from 'node:path';
import type { Workspace } from '../../project/install-root.ts';
import type { Packages } from './packages.ts';
import { TOOLS, type Tool, listedTool } from './tools.ts';

const FORMAT = String.raw`\.(?:[cm]?[jt]s|json[c5]?|ya?ml|toml)`;

const HAS_FORMAT = new RegExp(`${FORMAT}$`);
const MANAGER_FILE = /-(?:lock|shrinkwrap|workspace)\./;
/** `.xrc`, `.xrc.base.json` and `.xignore`. */
const RC_FILE = new RegExp(String.raw`^\.([\w-]+?)(?:\.?rc(?:(?:[.-][\w-]+)*${FORMAT})?|ignore)$`);
/** `x.config.js`, `x.e2e.conf.js` and `x.config.prod.js`. */
const CONFIG_FILE = new RegExp(String.raw`^\.?([\w-]+?)(?:\.[\w-]+)*[.-]conf(?:ig)?(?:\.[\w-]+)*${FORMAT}$`);
/** `x.json`, `.x.js` and `xfile.js`. */
const PLAIN_FILE = new RegExp(
  String.raw`^(?:([\w-]+)\.(?:json[c5]?|ya?ml|toml)|\.([\w-]+)${FORMAT}|(\w+)file${FORMAT})$`,
);

/** Fields that describe the package or its dependencies, and configure no tool. */
const OWN_FIELD =
  /dependencies|^(?:name|version|description|keywords|author|contributors|maintainers|license|homepage|repository|bugs|funding|scripts|files|main|module|browser|types|typings|typesVersions|typescript|type|bin|man|directories|exports|imports|sideEffects|engines|devEngines|workspaces|overrides|resolutions|pnpm|catalogs?|allowScripts|packageManager|publishConfig|style|sass|less|svelte|react-native)$/i;

/**
 * The tool that a config file belongs to. In subfolders only listed tools count, since `src/redis.config.ts` is
 * ordinary source.
 */
export function toolOfFile(file: string, workspace: Workspace, packages: Packages): Tool | null {
  const path = workspace.path === '.' ? file : file.slice(workspace.path.length + 1);
  const byPath = TOOLS.find(({ files }) => files?.test(path));
  if (byPath) return byPath;
  const name = posix.basename(path);
  const folder = posix.dirname(path);
  const isAtTop = /^(?:\.|\.config)$/.test(folder);
  const [, ofRc] = RC_FILE.exec(folder === '.config' && !name.startsWith('.') ? `.${name}` : name) ?? [];
  const word = ofRc ?? CONFIG_FILE.exec(name)?.[1];
  if (word) return listedTool(word) ?? (isAtTop || ofRc ? { name: word } : null);
  const plain = isAtTop ? PLAIN_FILE.exec(name)?.slice(1).find(Boolean) : undefined;
  return (
    (plain ? knownTool(plain, packages) : null) ??
    (isAtTop && HAS_FORMAT.test(name) && !MANAGER_FILE.test(name) ? sharedBy(workspace) : null)
  );
}

/** A workspace such as `@shop/eslint-config` holds configs under any names. */
function sharedBy({ name }: Workspace): Tool | null {
  const [, word] = /(?:^|\/)(?:([a-z]+)-(?:config|preset)(?:-|$)|tsconfig$)/.exec(name ?? '') ?? [null, ''];
  return listedTool(word ?? 'typescript') ?? null;
}

export function toolOfField(field: string, packages: Packages): Tool | null {
  if (OWN_FIELD.test(field)) return null;
  return TOOLS.find(({ fields }) => fields?.includes(field)) ?? knownTool(field.replace(/Config$/, ''), packages);
}

function knownTool(name: string, packages: Packages): Tool | null {
  return listedTool(name) ?? (packages.withCommandLike(name).length > 0 ? { name } : null);
}

/**
 * The packages that read a tool's config. A package that is not in the table must have a command, since a library does
 * not load a config by itself.
 */
export function ownersOf(tool: Tool, packages: Packages): string[] {
  const listed = listedTool(tool.name) ? (tool.packages ?? [tool.name]) : [];
  const byCommand = tool.packages ? [] : packages.withCommandLike(tool.name);
  return [...new Set([...listed.filter((name) => packages.has(name)), ...byCommand])];
}
