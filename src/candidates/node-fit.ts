import { posix } from 'node:path';
import Range from 'semver/classes/range.js';
import gt from 'semver/functions/gt.js';
import major from 'semver/functions/major.js';
import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { remembered } from '../host/collections.ts';
import { foldersUpFrom, isInside, portablePath, readTextFile } from '../host/files.ts';
import { objectOf, stringOf } from '../host/json.ts';
import { sourceLines } from '../host/text-form.ts';
import { type InstallRoot, projectDirectoryOf } from '../project/install-root.ts';
import { repositoryAround } from '../project/repository.ts';
import type { Release } from '../registry/packument.ts';
import { compareVersions } from './ranking.ts';
import type { Offer } from './targets.ts';
import { workflowNodes } from './workflow-node.ts';

/** The Node that a project runs on, and the field or file that says so. */
export interface ProjectNode {
  source: string;
  range: string;
}

const VERSION_FILES = {
  '.nvmrc': /^\s*([^\s#]+)/,
  '.node-version': /^\s*([^\s#]+)/,
  '.tool-versions': /^\s*node(?:js)?\s+([^\s#]+)/,
};

/** nvm's `lts/NAME`. They are the even majors, from 4. */
const LTS_NAMES = 'argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton'.split(' ');

type Stated = { source: string; range: string | null };

const statedNodes = new WeakMap<InstallRoot, Map<string, ProjectNode | null>>();
const testedNodes = new WeakMap<InstallRoot, ProjectNode | null>();
const lowestOfRange = new Map<string, string | null>();
const verdicts = new Map<string, boolean>();

/** The lowest Node that any of the workspaces, given by path, runs on. Null where none of them says. */
export function projectNode(root: InstallRoot, workspaces: string[]): ProjectNode | null {
  const known = remembered(statedNodes, root, () => new Map<string, ProjectNode | null>());
  return lowestOf(workspaces.flatMap((path) => remembered(known, path, () => statedNode(root, path)) ?? []));
}

function lowestOf(nodes: ProjectNode[]): ProjectNode | null {
  return nodes.sort((a, b) => compareVersions(lowestNode(a.range), lowestNode(b.range)))[0] ?? null;
}

/** `engines` comes first, because it is what the project promises to support, and not just what it is developed on. */
function statedNode(root: InstallRoot, workspace: string): ProjectNode | null {
  const folders = [...new Set([posix.relative(root.path, workspace) || '.', '.'])];
  const manifests = folders.map((folder) => root.manifests.get(folder)?.data ?? {});
  const first = (stated: Stated[]): ProjectNode | undefined => stated.find(namesVersion);
  const project = projectDirectoryOf(root);
  const top = repositoryAround(project) ?? project;
  // Version managers look in the folders above too.
  const above = foldersUpFrom(root.directory)
    .slice(1)
    .filter((folder) => isInside(top, folder))
    .map((folder) => portablePath(root.directory, folder));
  const inFiles = (folder: string): Stated[] =>
    Object.entries(VERSION_FILES).map(([source, pattern]) => {
      const lines = sourceLines(readTextFile(root.directory, posix.join(folder, source))?.text ?? '');
      return { source, range: rangeOf(lines.map((line) => pattern.exec(line)?.[1]).find(Boolean) ?? null) };
    });
  return (
    first([
      ...manifests.map((data) => ({ source: 'engines.node', range: stringOf(objectOf(data.engines).node) })),
      ...manifests.map((data) => ({ source: 'volta.node', range: stringOf(objectOf(data.volta).node) })),
      ...manifests.map((data) => {
        const runtimes = [objectOf(data.devEngines).runtime].flat().map(objectOf);
        return { source: 'devEngines.runtime', range: stringOf(runtimes.find(({ name }) => name === 'node')?.version) };
      }),
    ]) ??
    first([...folders, ...above].flatMap(inFiles)) ??
    testedNode(root, top)
  );
}

/** The lowest Node that the repository's workflows run on. */
function testedNode(root: InstallRoot, top: string): ProjectNode | null {
  return remembered(testedNodes, root, () => {
    const stated = workflowNodes(top).map(({ path, written }): Stated => ({ source: path, range: rangeOf(written) }));
    return lowestOf(stated.filter(namesVersion));
  });
}

function namesVersion(stated: Stated): stated is ProjectNode {
  return (lowestNode(stated.range) ?? '0.0.0') !== '0.0.0';
}

function rangeOf(written: string | null): string | null {
  const lts = LTS_NAMES.findIndex((name) => written?.toLowerCase() === `lts/${name}`);
  return lts < 0 ? written : String(4 + 2 * lts);
}

/** The lowest Node that a range allows, or null where it is not a range. */
export function lowestNode(range: string | null | undefined): string | null {
  if (!range) return null;
  return remembered(
    lowestOfRange,
    range,
    () => (validRange(range, { loose: true }) && minVersion(range, { loose: true })?.version) ?? null,
  );
}

/**
 * Whether a release's `engines` exclude the lowest Node that the project allows. A project that says `>=18` names a
 * major and not 18.0.0, so a release that runs on some 18.x fits.
 */
export function needsNewerNode({ node }: Release, projectRange: string | null): boolean {
  return remembered(verdicts, `${node}\n${projectRange}`, () => {
    const floor = lowestNode(projectRange);
    if (floor === null || node === undefined || lowestNode(node) === null) return false;
    const namesOnlyMajor = !new RegExp(`(?<![\\d.])${major(floor)}\\.\\d`).test(projectRange ?? '');
    return !intersects(new Range(node, { loose: true }), namesOnlyMajor ? `${major(floor)}.x` : floor);
  });
}

/**
 * The versions from today's on that don't run on the project's Node. A single release can lack `engines`. If it lies between two that
 * have them, it is taken to need what the earlier one needs.
 */
export function unfitVersions({ index: { releases }, current }: Offer, { range }: ProjectNode): Set<string> {
  const unfit = new Set<string>();
  const lastStating = releases.findLastIndex(({ node }) => node !== undefined);
  const today = releases.findLastIndex(({ version }) => version === current);
  const start = releases.findLastIndex(({ node }, index) => index <= today && node !== undefined);
  let isFloorAbove = false;
  for (const release of releases.slice(Math.max(start, 0), lastStating + 1)) {
    const isExcluded = needsNewerNode(release, range);
    if (release.node !== undefined) isFloorAbove = isExcluded && asksMore(release.node, range);
    if (isExcluded || isFloorAbove) unfit.add(release.version);
  }
  return unfit;
}

/** Where today's version is already too new for the project's Node, one that asks no more is no worse. */
export function isNoWorse(offer: Offer, unfit: Set<string>, version: string): boolean {
  return unfit.has(offer.current ?? '') && !asksMore(offer.release(version)?.node, offer.release(offer.current)?.node);
}

/** Whether one range of Node versions starts above another. */
export function asksMore(range: string | undefined, than: string | undefined): boolean {
  return gt(lowestNode(range) ?? '0.0.0', lowestNode(than) ?? '0.0.0');
}

/** Types of a later Node would let code compile that fails when it runs. Types already ahead keep their major. */
export function runtimeTypesRange(packageName: string, current: string, node: ProjectNode | null): string | null {
  const floor = packageName === '@types/node' ? lowestNode(node?.range) : null;
  return floor === null ? null : `<${Math.max(major(floor), major(current)) + 1}.0.0-0`;
}
