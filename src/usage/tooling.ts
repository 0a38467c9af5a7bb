import { posix } from 'node:path';
import { remembered, sortedBy, uniqueBy } from '../host/collections.ts';
import { stringEntriesOf } from '../host/json.ts';
import type { Task } from '../host/task.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Workspace } from '../project/install-root.ts';
import type { Project } from '../project/project.ts';
import { readSources } from './read-sources.ts';
import { type ToolNames, toolNames } from './tool-names.ts';
import type { ToolingUse } from './usage-index.ts';

interface ToolingScope {
  project: Project;
  files: string[];
  names: Set<string>;
  ownerOf(file: string): Workspace | undefined;
}

const CONFIG_FILE = /^\.[\w-]+rc(?:\.|$)|[.-]conf(?:ig)?\.|^[jt]sconfig\b.*\.json$/;
const CONFIG_FOLDER = /(?:^|\/)\.(?!github\/)[\w-]+\/[^/]+\.(?:[cm]?[jt]s|json|ya?ml)$/;
const SCRIPT_FILE = /(?:^|\/)(?:\.husky\/[\w-]+|\.github\/workflows\/[^/]+|Makefile)$/;
const DATA_FILE = /\.(?:json[c5]?|ya?ml|toml)$/;

/** Fields of a manifest that describe the package or its dependencies, and configure no tool. */
const NOT_CONFIG =
  /dependencies|^(?:name|version|description|keywords|author|contributors|license|homepage|repository|bugs|funding|scripts|files|main|module|types|type|bin|exports|engines|workspaces|overrides|resolutions|pnpm|catalogs?|packageManager)$/i;

/** The dependencies that scripts and config files name. These are read as words, since each tool has its own format. */
export async function findToolingUses(
  { project, files, names, ownerOf }: ToolingScope,
  task: Task & { inventories?: Inventory[] },
): Promise<ToolingUse[]> {
  const tools = toolNames(project, names, task.inventories ?? []);
  const uses: ToolingUse[] = [];
  const kinds = new Map<string, Kind | null>();
  const kindOf = (file: string): Kind | null => remembered(kinds, file, () => kindOfFile(file, ownerOf(file), tools));
  // A file that can't be read only leaves a dependency without its label.
  await readSources(project.directory, files.filter(kindOf), task, ({ path: file, text }) => {
    const owner = ownerOf(file);
    if (!owner) return;
    const add = (by: ToolingUse['by'], found: string[]): void => {
      for (const name of found) uses.push({ workspace: owner.path, name, by, file, line: 1, column: 1 });
    };
    if (kindOf(file) === 'script') add('script', tools.inScript(text));
    else if (kindOf(file) === 'config') add('config', tools.inConfig(posix.relative(owner.path, file), text));
    else {
      const { data } = owner.manifest;
      for (const [, command] of stringEntriesOf(data.scripts)) add('script', tools.inScript(command));
      for (const [field, value] of Object.entries(data))
        if (!NOT_CONFIG.test(field)) add('config', tools.inConfig(field, JSON.stringify(value)));
    }
  });
  return sortedBy(
    uniqueBy(uses, ({ file, name, by }) => `${file}\0${name}\0${by}`),
    ({ file }) => file,
    ({ name }) => name,
    ({ by }) => by,
  );
}

type Kind = ToolingUse['by'] | 'manifest';

function kindOfFile(file: string, owner: Workspace | undefined, tools: ToolNames): Kind | null {
  const name = posix.basename(file);
  const isAtTop = posix.dirname(file) === owner?.path;
  if (name === 'package.json') return isAtTop ? 'manifest' : null;
  if (SCRIPT_FILE.test(file)) return 'script';
  if (CONFIG_FILE.test(name) || CONFIG_FOLDER.test(file)) return 'config';
  // As `turbo.json` is, beside the manifest.
  return isAtTop && DATA_FILE.test(name) && tools.isTool(name.replace(DATA_FILE, '')) ? 'config' : null;
}
