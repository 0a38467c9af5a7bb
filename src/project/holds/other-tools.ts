import { dirname, resolve } from 'node:path';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { ApmError } from '../../host/errors.ts';
import { exists, portablePath, readTextFile } from '../../host/files.ts';
import { type JsonObject, isObject, malformed, objectOf, parseJsonObject } from '../../host/json.ts';
import { plainLine, withoutCredentials } from '../../host/plain-text.ts';
import { type InstallRoot, projectDirectoryOf } from '../install-root.ts';
import { repositoryAround } from '../repository.ts';
import type { HoldFinder } from './hold.ts';
import { UnreadableRule } from './patterns.ts';
import type { ToolFile, ToolReader } from './tool-file.ts';

interface Tool {
  /** The tool uses the first of these that exists. `#` names a key in the file. */
  files: string[];
  /**
   * Where to look: at the top of the repository, in the install root and the folders above it, or in the install root
   * alone.
   */
  place: 'repository' | 'above' | 'root';
  reader(): Promise<ToolReader>;
}

const withEndings = (stem: string, endings: string): string[] =>
  endings.split(' ').map((ending) => `${stem}.${ending}`);
const pnpm = async (): Promise<ToolReader> => (await import('./updaters.ts')).pnpmHolds;

const TOOLS: Tool[] = [
  {
    files: [
      ...['renovate', '.github/renovate', '.gitlab/renovate'].flatMap((stem) => withEndings(stem, 'json jsonc json5')),
      '.renovaterc',
      ...withEndings('.renovaterc', 'json jsonc json5'),
      'package.json#renovate',
    ],
    place: 'repository',
    reader: async () => (await import('./renovate.ts')).renovateHolds,
  },
  {
    files: withEndings('.github/dependabot', 'yml yaml'),
    place: 'repository',
    reader: async () => (await import('./dependabot.ts')).dependabotHolds,
  },
  {
    files: ['.ncurc', ...withEndings('.ncurc', 'json yaml yml mjs cjs js')],
    place: 'above',
    reader: async () => (await import('./updaters.ts')).ncuHolds,
  },
  {
    files: [...withEndings('taze.config', 'mts cts ts mjs cjs js json'), '.tazerc.json', '.tazerc'],
    place: 'above',
    reader: async () => (await import('./updaters.ts')).tazeHolds,
  },
  { files: ['pnpm-workspace.yaml'], place: 'root', reader: pnpm },
  { files: ['package.json#pnpm'], place: 'root', reader: pnpm },
];

/**
 * The holds that a project has set for other tools. A fault in such a file is only a warning, because it is not apm's
 * file.
 */
export async function otherToolsHolds(root: InstallRoot): Promise<{ finders: HoldFinder[]; unread: Diagnostic[] }> {
  const project = projectDirectoryOf(root);
  const top = repositoryAround(project) ?? project;
  const above = (folder: string): string[] => (folder === top ? [top] : [folder, ...above(dirname(folder))]);
  const folders = { repository: [...new Set([top, project])], above: above(root.directory), root: [root.directory] };
  const finders: HoldFinder[] = [];
  const unread: Diagnostic[] = [];
  const note = (message: string): void =>
    void unread.push({ code: 'unread-holds', message: withoutCredentials(plainLine(message)) });

  for (const { files, place, reader } of TOOLS) {
    for (const [folder, file] of folders[place].flatMap((each) => files.map((name) => [each, name] as const))) {
      const [path = file, key] = file.split('#');
      if (!exists(folder, path)) continue;
      const source = portablePath(project, resolve(folder, path));
      try {
        const whole = await dataOf(project, source);
        if (key !== undefined && whole[key] === undefined) continue;
        const rule: ToolFile['rule'] = (label, read) => {
          try {
            return [read()];
          } catch (error) {
            if (!(error instanceof UnreadableRule)) throw error;
            note(`Holds in ${label} of ${source} are not applied: ${error.message}.`);
            return [];
          }
        };
        const data = key === undefined ? whole : objectOf(whole[key]);
        const folderOf = (workspace: string): string => portablePath(folder, resolve(project, workspace));
        finders.push((await reader())({ source, data, root: root.path, folderOf, rule }));
      } catch (error) {
        if (!(error instanceof ApmError)) throw error;
        note(`${error.message} Its holds are not applied.`);
      }
      break;
    }
  }
  return { finders, unread };
}

async function dataOf(project: string, path: string): Promise<JsonObject> {
  if (/\.[cm]?[jt]s$/.test(path)) throw malformed(path, 'it is code, which apm never runs');
  const file = readTextFile(project, path) ?? { path, text: '' };
  if (/(?:\.ya?ml|\.ncurc)$/.test(path)) return (await import('../../managers/yaml.ts')).parseYamlObject(file);
  try {
    return parseJsonObject(file, { comments: true });
  } catch (error) {
    // Renovate reads JSON5 under any of its file names.
    const data = await asJson5(file.text);
    if (!isObject(data)) throw error;
    return data;
  }
}

async function asJson5(text: string): Promise<unknown> {
  const { default: json5 } = await import('json5');
  try {
    return json5.parse(text);
  } catch {
    return null;
  }
}
