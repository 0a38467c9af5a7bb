import { posix } from 'node:path';
import { projectNode } from '../candidates/node-fit.ts';
import { groupBy, sortedUnique } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { type Project, ownerFinder } from '../project/project.ts';
import { isSourceFile } from '../usage/analyzers.ts';
import { ProjectSources } from '../usage/project-sources.ts';
import type { ToolingUse, UsageIndex } from '../usage/usage-index.ts';
import type { Job } from './job.ts';
import { filesLeadingTo } from './map/graph/import-graph.ts';
import { baselineOf, withSlashes } from './mount/layout.ts';
import { type Movers, moverNamed } from './movers.ts';
import { isAmbient, reachesOthers } from './source/global-syntax.ts';
import type { Use } from './uses.ts';

export interface JobInputs {
  project: Project;
  upgrade: Upgrade;
  movers: Movers;
  usage: UsageIndex;
  uses: Use[];
  compilerCommands: ToolingUse[];
  inUse?: string[];
  /** The one workspace in scope, or null for all. */
  workspace: string | null;
  /** Text to analyse in place of what is on disk, by each file's path in the project. */
  overlay: Map<string, string | null>;
  /** The files in which every fault counts, old or new. */
  edited: string[];
}

/** A job for each workspace that declares a target or imports something that moves, itself or through another. */
export async function jobsFor(
  { project, upgrade, movers, usage, uses: all, compilerCommands, inUse, workspace, edited }: JobInputs,
  task: Task,
): Promise<Job[]> {
  const { root, targets } = upgrade;
  const directory = withSlashes(project.directory);
  const absolute = (path: string): string => posix.join(directory, path);
  const ownerOf = ownerFinder(project);
  const files = groupBy(usage.files, (one) => one.workspace);
  const uses = groupBy(
    all.filter(({ via, gap }) => via === 'import' && !gap),
    (use) => use.workspace,
  );
  const tooling = groupBy(
    all.flatMap(({ target, tooling: use }) => (use ? { ...use, target } : [])),
    (use) => use.workspace,
  );
  const markup = groupBy(
    all.filter((use) => use.via === 'template' && !use.tooling),
    (use) => use.workspace,
  );
  const relays = relaysOf(upgrade, usage, movers, absolute);
  const involved = new Set([
    ...targets.flatMap(({ workspaces }) => workspaces),
    ...usage.imports.map((one) => one.workspace),
    ...tooling.keys(),
    ...root.workspaces
      .filter(({ declarations }) => declarations.some(({ name }) => relays.has(name)))
      .map(({ path }) => path),
  ]);
  // A relative path, an alias or a tsconfig can bring in another workspace's file without any manifest saying so.
  if (root.workspaces.some(({ path }) => files.has(path) && !involved.has(path) && (workspace ?? path) === path)) {
    const leading = await filesLeadingTo(project, sortedUnique(usage.imports.map(({ file }) => file)), task);
    for (const { path } of leading) involved.add(ownerOf(path)?.path ?? '.');
    if (leading.some(({ path, text }) => isAmbient(path, text) && reachesOthers(text)))
      for (const { path } of root.workspaces) involved.add(path);
  }
  const shared = {
    project: directory,
    edited: edited.map(absolute),
    movers,
    inUse,
    relays: Object.fromEntries(relays),
  };
  return root.workspaces
    .filter(({ path }) => involved.has(path) && (files.has(path) || tooling.has(path)) && (workspace ?? path) === path)
    .map((member) => ({
      ...shared,
      workspaces: [member.path],
      files: (files.get(member.path) ?? []).map(({ file }) => absolute(file)),
      uses: (uses.get(member.path) ?? []).map(({ file, line, column }) => ({ file, line, column, via: 'import' })),
      markup: (markup.get(member.path) ?? []).map(({ file, line, column, via, target }) => ({
        file,
        line,
        column,
        via,
        target,
      })),
      tooling: tooling.get(member.path) ?? [],
      compilerCommands: compilerCommands.filter((one) => [member.path, root.path].includes(one.workspace)),
      hosts: sortedUnique([
        ...(tooling.get(member.path) ?? []).flatMap(({ by, target }) => (by === 'script' ? target : [])),
        ...Object.keys(movers).filter((name) => files.get(member.path)?.some(({ file }) => file.endsWith(`.${name}`))),
      ]),
      node: projectNode(root, [member.path]),
    }));
}

/** A job for every workspace, with nothing that moves. */
export function compileJobsFor(
  project: Project,
  root: InstallRoot,
  overlay: Map<string, string | null>,
  edited: string[],
): Job[] {
  const directory = withSlashes(project.directory);
  const ownerOf = ownerFinder(project);
  const present = new ProjectSources(project, { overlay }).files;
  return [...groupBy(present.filter(isSourceFile), ownerOf)].flatMap(([member, files]): Job[] => {
    if (!member || !root.workspaces.includes(member)) return [];
    const nothing = {
      edited: edited.map((file) => posix.join(directory, file)),
      movers: {},
      relays: {},
      uses: [],
      markup: [],
      tooling: [],
      compilerCommands: [],
      hosts: [],
      node: null,
    };
    return [
      {
        ...nothing,
        project: directory,
        workspaces: [member.path],
        files: files.map((file) => posix.join(directory, file)),
      },
    ];
  });
}

/**
 * The workspaces and linked folders that may pass on types or values of a target to others. It maps each one's name to
 * one target that it imports.
 */
function relaysOf(
  upgrade: Upgrade,
  { imports }: UsageIndex,
  movers: Movers,
  absolute: (path: string) => string,
): Map<string, string> {
  const { workspaces } = upgrade.root;
  const direct = imports.filter(({ name }) => moverNamed(movers, name)?.relation === 'itself');
  const imported = new Map(direct.map(({ workspace, name }) => [workspace, name]));
  const relays = new Map<string, string>();
  for (const { path, name } of workspaces) {
    const passedOn = imported.get(path);
    if (name && passedOn) relays.set(name, passedOn);
  }
  // A folder that is linked as a package can use what the project has, without declaring it.
  for (const { name, folder } of baselineOf(upgrade).layout.packages) {
    const passedOn = folder === null ? undefined : direct.find(({ file }) => absolute(file).startsWith(`${folder}/`));
    if (passedOn && !relays.has(name)) relays.set(name, passedOn.name);
  }
  for (const [relay, passedOn] of relays) {
    for (const { name, declarations } of workspaces)
      if (name && !relays.has(name) && declarations.some((one) => one.name === relay)) relays.set(name, passedOn);
  }
  return relays;
}
