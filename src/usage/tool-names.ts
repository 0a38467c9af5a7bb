import { posix } from 'node:path';
import { groupBy, remembered } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { objectOf } from '../host/json.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { readManifest } from '../managers/manifest.ts';
import { type Project, allWorkspaces } from '../project/project.ts';
import { packageNameOf } from './module-references.ts';

/** Recognises dependencies by the names that scripts and config give them. */
export interface ToolNames {
  isTool(word: string): boolean;
  inScript(command: string): string[];
  /** `source` is the config's path or manifest field, which says whose config it is. */
  inConfig(source: string, text: string): string[];
}

/** Tools let config write `TOOL-plugin-x` and `@TOOL/plugin-x` as `x`, and `@x/TOOL-plugin` as `@x`. */
const EXTENSION =
  /^(?:(@[^/]+)\/)?(?:([a-z]+)-)?(?:plugin|preset|config|environment|reporter|import-resolver)(?:-(.+))?$/;

export function toolNames(project: Project, names: Set<string>, inventories: Inventory[]): ToolNames {
  const known = knownCommands(project, names, inventories);
  const byCommand = groupBy(
    [...names].flatMap((name) => (known.get(name) ?? likelyCommands(name)).map((command) => ({ command, name }))),
    ({ command }) => command,
  );
  // An rc file's name may drop the tool's hyphens.
  const byBareName = groupBy(names, (name) => name.replaceAll('-', ''));
  const byShorthand = groupBy([...names].flatMap(shorthandOf), ({ short }) => short);
  const commandOwners = (word: string): string[] => (byCommand.get(word) ?? []).map(({ name }) => name);
  const packagesNamed = (word: string): string[] => {
    const name = packageNameOf(word.replace(/^.*node_modules\//, ''));
    return name !== null && names.has(name) ? [name] : [];
  };
  const inScript = (command: string): string[] =>
    wordsIn(command).flatMap((word) => [...packagesNamed(word), ...commandOwners(word.replace(/^.*\.bin\//, ''))]);

  return {
    isTool: (word) => byCommand.has(word),
    inScript,
    inConfig(source, text) {
      const tool = toolOf(source);
      const extensions = (word: string): string[] =>
        [word, posix.dirname(word)]
          .flatMap((short) => byShorthand.get(short) ?? [])
          .filter((extension) => extension.tool === tool)
          .map(({ name }) => name);
      const mentioned = wordsIn(text).flatMap((word) => [...packagesNamed(word), ...extensions(word)]);
      return [...(byBareName.get(tool.replaceAll('-', '')) ?? []), ...commandOwners(tool), ...mentioned];
    },
  };
}

function wordsIn(text: string): string[] {
  return [...new Set(text.match(/[\w@./-]+/g))];
}

/** `x` for `.xrc.json`, `x.config.js`, `.x/main.js` and the manifest field `xConfig`. */
function toolOf(source: string): string {
  const part = source.split('/').find((segment) => segment.startsWith('.')) ?? posix.basename(source);
  return /^\.?([\w-]*?)(?:rc|Config|-config)?(?:\.|$)/.exec(part)?.[1] ?? '';
}

function shorthandOf(name: string): { name: string; tool: string; short: string }[] {
  const [, scope, tool, rest] = EXTENSION.exec(name) ?? [];
  if (tool) return [{ name, tool, short: [scope, rest].filter(Boolean).join('/') }];
  return scope && rest ? [rest, `${scope}/${rest}`].map((short) => ({ name, tool: scope.slice(1), short })) : [];
}

/** Where nothing records them: the package's own name, and `x` for `x-cli` and `@x/cli`. */
function likelyCommands(name: string): string[] {
  const [, command] = /^@?([^/]+)[/-]cli$/.exec(name) ?? [];
  return command ? [name, command] : [name];
}

/** From the lock where it records them, else from the installed manifest. */
function knownCommands(project: Project, names: Set<string>, inventories: Inventory[]): Map<string, string[] | null> {
  const commands = new Map<string, string[] | null>();
  for (const { declaration, instance } of inventories.flatMap(({ direct }) => direct))
    if (instance?.commands.length) commands.set(declaration.name, instance.commands);
  for (const { path, declarations } of allWorkspaces(project)) {
    for (const { name } of declarations.filter((declaration) => names.has(declaration.name)))
      remembered(commands, name, () => commandsIn(project, path, name) ?? commandsIn(project, '.', name));
  }
  return commands;
}

function commandsIn({ directory }: Project, folder: string, name: string): string[] | null {
  try {
    const manifest = readManifest(directory, `${folder}/node_modules/${name}/package.json`);
    if (!manifest) return null;
    const { bin } = manifest.data;
    return typeof bin === 'string' ? [posix.basename(manifest.name ?? name)] : Object.keys(objectOf(bin));
  } catch (error) {
    if (error instanceof ApmError) return null;
    throw error;
  }
}
