import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { groupBy, sortedBy, uniqueBy } from '../../host/collections.ts';

import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import type { Workspace } from '../../project/install-root.ts';
import type { Project } from '../../project/project.ts';
import { isSourceFile } from '../analyzers.ts';
import { positionFinder } from '../markup.ts';
import type { Page } from '../re-exports.ts';
import type { ToolingUse, UsageIndex } from '../usage-index.ts';
import { ownersOf } from './config-owners.ts';
import { type FileKind, PATCH, kindsOf } from './file-kinds.ts';
import { mentionsInSource } from './in-source.ts';
import { type FileMention, type Mention, type Reading, wholeText } from './mention.ts';
import { type PackageFacts, Packages } from './packages.ts';
import { ToolFiles } from './tool-files.ts';

interface Scope {
  project: Project;
  /** The files to look in. */
  files: string[];
  /** The text of each source file, which the scan has read already. */
  code: ReadonlyMap<string, string>;
  names: Set<string>;
  ownerOf(file: string): Workspace | undefined;
  onlyScripts?: boolean;
}

interface Options extends Task, PackageFacts {
  overlay?: ReadonlyMap<string, string | null>;
}

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z|k)?sh\b/;
/**
 * Matches scripts that may use a package without naming it: through a config, a subcommand, a sourced file, or flags
 * passed to another script.
 */
const MAY_REACH_UNNAMED = / -(?:c|-config|-coverage)\b| serve\b|\bdirname\b|\b(?:p?npm|yarn|bun|run-[sp])\b.* -/;

/** Every place where a script, a config, a stylesheet or markup runs or loads one of the packages. Nothing is run. */
export async function findToolingUses(
  scope: Scope,
  options: Options,
): Promise<Pick<UsageIndex, 'tooling' | 'warnings'> & { pages: Page[] }> {
  const { project, names, ownerOf } = scope;
  const packages = new Packages(project, names, options);
  const files = new ToolFiles(
    project.directory,
    [...project.files, ...scope.files],
    new Map([...scope.code, ...(options.overlay ?? [])]),
  );
  const queue = new Map<string, FileKind[]>();
  await forEachInSlices(scope.files, options, (file) => {
    const owner = ownerOf(file);
    const kinds = (owner ? kindsOf(file, owner, packages) : []).filter(
      ({ is }) => !scope.onlyScripts || is === 'manifest' || is === 'script',
    );
    if (kinds.length > 0) queue.set(file, kinds);
  });
  const readAsConfig: Reading['readAsConfig'] = (file, tool) => {
    if (files.all.has(file) && !queue.has(file)) queue.set(file, [{ is: 'config', tool }]);
  };
  const readingOf = (file: string): Reading[] => {
    const workspace = ownerOf(file);
    return workspace ? [{ file, workspace, packages, files: files.all, readAsConfig }] : [];
  };

  const mentions: FileMention[][] = [];
  const pages: Page[] = [];
  // The queue grows while it is read.
  for (const [file, kinds] of queue) {
    await setImmediate();
    options.signal?.throwIfAborted();
    const text = files.read(file, isSourceFile(file) || kinds.some((kind) => 'needsShebang' in kind)) ?? '';
    if (kinds[0]?.is === 'markup' && !isSourceFile(file))
      pages.push({ file, workspace: ownerOf(file)?.path ?? '.', text });
    for (const reading of readingOf(file))
      for (const kind of kinds) mentions.push((await mentionsIn(text, kind, reading)).map((one) => ({ ...one, file })));
  }
  const source = scope.files.filter((file) => scope.code.has(file)).flatMap(readingOf);
  const fromSource = await mentionsInSource(source, (file) => files.read(file, true), options);
  // A config's strings are read by its tool's rules.
  mentions.push(fromSource.filter(({ by, file }) => by !== 'config' || queue.get(file)?.[0]?.is !== 'config'));

  const wanted = mentions.flat().filter(({ name }) => names.has(name));
  const byFile = sortedBy(
    groupBy(wanted, ({ file }) => file),
    ([file]) => file,
  );
  const tooling = byFile.flatMap(([file, own]) => located(file, own, files, ownerOf(file)));
  return { tooling, pages, warnings: [...files.warnings.values()] };
}

/** Each reader, with its parser, is loaded only once a file needs it. */
async function mentionsIn(text: string, kind: FileKind, reading: Reading): Promise<Mention[]> {
  const { file, packages } = reading;
  switch (kind.is) {
    case 'manifest':
      return (await import('./configs.ts')).mentionsInManifest(text, reading);
    case 'config': {
      const own = ownersOf(kind.tool, packages).map((name): Mention => ({
        name,
        by: 'config',
        offset: 0,
        isOwn: true,
        tool: kind.tool.name,
      }));
      // A listed tool's rules, or a base config, can lead to a package that the text does not name.
      if (!kind.tool.loads && !packages.mayBeNamedIn(text) && !text.includes('extends')) return own;
      return [...own, ...(await (await import('./configs.ts')).mentionsInConfig(text, kind.tool, reading))];
    }
    case 'patch':
      return kind.names.map((name) => ({ name, by: 'config', offset: 0, tool: PATCH }));
    case 'script':
      if (kind.needsShebang && !SHELL_SHEBANG.test(text)) return [];
      if (!packages.mayBeNamedIn(text) && !MAY_REACH_UNNAMED.test(text)) return [];
      return (await import('./script-files.ts')).mentionsInScriptFile(text, kind.format, reading);
    case 'style':
      return (await import('./styles.ts')).mentionsInStyles(
        wholeText(text),
        posix.extname(file).slice(1).toLowerCase(),
        reading,
      );
    case 'markup':
      return (await import('./templates.ts')).mentionsInMarkup(text, reading);
  }
}

function located(file: string, mentions: Mention[], files: ToolFiles, owner: Workspace | undefined): ToolingUse[] {
  if (!owner) return [];
  const positionAt = positionFinder(files.read(file, true) ?? '');
  const distinct = uniqueBy(mentions, ({ name, offset }) => `${name} ${offset}`);
  return sortedBy(
    distinct,
    ({ offset }) => offset,
    ({ name }) => name,
  )
    .filter(({ name }) => !files.hasOwnCopy(file, owner.path, name))
    .map(({ name, by, offset, script, isOwn, command, preload, tool, load }) => ({
      workspace: owner.path,
      name,
      by,
      file,
      ...positionAt(offset),
      ...(script !== undefined && { script }),
      ...(isOwn && { isOwn }),
      ...(tool && { tool }),
      ...(load && { load }),
      ...(command && {
        command: {
          ...command,
          words: command.words.map(({ text, at }) => ({ text, at: at < 0 ? null : positionAt(at) })),
        },
      }),
      ...(preload && { preload }),
    }));
}
