import { posix } from 'node:path';
import { literalPattern } from '../../host/plain-text.ts';
import { scriptFormatOf } from '../../usage/tooling/file-kinds.ts';
import { declarationOf } from '../build/option-errors.ts';
import { PackageText } from '../configs/package-text.ts';
import { isCompatible } from '../configs/versions.ts';
import type { Detection, Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import { matchAround } from '../match-around.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Workspace } from '../workspace.ts';

/** A package that the workspace can load, and that gets another version. */
interface Move {
  name: string;
  target: string;
  from: string;
  to: string;
  /** The workspace's. */
  folder: string;
}

const VERSION_GUARD = /(?:!==?\s*[\w$.]*version|version\w*\s*!==?)[^;]{0,200}?\bthrow\b/i;
/** An image with no owner, such as a database, is not what a package of that name is released with. */
const IMAGE = /(?<=^[ \t-]*(?:image:|container:|FROM(?: --\S+)*) +["']?)[\w.-]+\/[\w./-]+:v?(\d+\.\d+\.\d+)(?!\.?\d)/gm;
const SERVED_FILE =
  /(?<=["'`])(?:https?:)?\/\/[^"'`\s]*[@/]v?(\d+\.\d+\.\d+)\/(?:[^"'`\s]*(?:\.(?:m?js|wasm|css)|\/))?(?=["'`])/g;
const PIPELINE_FOLDERS = ['.', '.github/workflows', '.circleci', '.devcontainer', 'docker', '.docker'];

/** Finds what has to be at the very version of a package that moves, where no range says so. */
export function detectLeftBehind(workspace: Workspace): Partial<Detection> {
  const { job, mounts } = workspace;
  const folders = job.workspaces.map((path) => posix.resolve(workspace.pathOf(path)));
  const moves = folders.flatMap((folder) =>
    Object.entries(job.movers).flatMap(([name, { target, relation }]): Move[] => {
      const [from, to] = [mounts.before, mounts.after].map((mount) => mount.packageSeenFrom(folder, name)?.version);
      return relation !== 'above' && from && to && from !== to ? [{ name, target, from, to, folder }] : [];
    }),
  );
  return {
    symptoms: [
      ...moves.flatMap((move) => [...guardedSiblings(workspace, move), ...silentSiblings(workspace, move)]),
      ...pins(workspace, moves),
    ],
  };
}

/** Packages that are released together may refuse to load unless their versions are equal. */
function guardedSiblings(workspace: Workspace, move: Move): Symptom[] {
  const { folder } = move;
  const { before, after } = workspace.mounts;
  const own = after.packageSeenFrom(folder, move.name);
  if (!own || move.name !== move.target) return [];
  return before.declaredIn(folder).flatMap((name) => {
    const sibling = after.packageSeenFrom(folder, name);
    if (!sibling || sibling.version === move.to || before.packageSeenFrom(folder, name)?.version !== move.from)
      return [];
    const guard = guardIn(after, sibling, own) ?? guardIn(after, own, sibling);
    const site = guard && declarationOf(workspace, folder, name);
    const proof = `Both are at ${move.from} today, and ${guard} throws where their versions differ. Move ${name} to ${move.to} too.`;
    return site ? leftAt(site, move, name, sibling.version, proof) : [];
  });
}

/** A tool of the same family may load a package without declaring it, and then no range says which majors it works with. */
function silentSiblings(workspace: Workspace, { name: moved, target, from, to, folder }: Move): Symptom[] {
  const { after } = workspace.mounts;
  const familyOf = (name: string): string | undefined => /^@?\w+/.exec(name)?.[0];
  if (moved !== target || moved.startsWith('@types/') || isCompatible(from, to)) return [];
  const loads = new RegExp(`\\b(?:require|import)\\(['"]${literalPattern(moved)}['"/]`);
  return after.declaredIn(folder).flatMap((name): Symptom | [] => {
    const sibling =
      familyOf(name) === familyOf(moved) && !workspace.moverOf(name) && after.packageSeenFrom(folder, name);
    if (
      !sibling ||
      sibling.folder ||
      Object.hasOwn(sibling.links, moved) ||
      !after.manifestIn(after.folderOf(sibling))?.bin
    )
      return [];
    const load = new PackageText(after, sibling).find(moved, loads, [sibling]);
    const site = load && declarationOf(workspace, folder, name);
    if (!load || !site) return [];
    const proof = `${load.file} loads ${moved}, and ${name} ${sibling.version} declares no range for it.`;
    return { target, level: 'possible', basis: 'data', change: { kind: 'undeclared-use', name }, proof, sites: [site] };
  });
}

/** The file in which a package loads another, and compares a version. Only one that is made for the other is read. */
function guardIn(mount: Mount, owner: MountedPackage, other: MountedPackage): string | undefined {
  if (!owner.peers.includes(other.name) && !owner.name.startsWith(`${other.name}-`)) return undefined;
  const loads = new RegExp(`(?:require\\(|from ?)['"]${literalPattern(other.name)}['"]`);
  const text = new PackageText(mount, owner);
  const file = text.filesOf().find((path) => {
    const code = text.codeOf(path);
    return loads.test(code) && matchAround(code, 'ersion', VERSION_GUARD, 300) !== undefined;
  });
  return file && mount.withoutLocations(file);
}

/** A container image, or a file from another server, that has the package's name and today's version. */
function pins(workspace: Workspace, moves: Move[]): Symptom[] {
  if (moves.length === 0) return [];
  const { job, imports, mounts } = workspace;
  const mount = mounts.before;
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const pinsIn = (path: string, pattern: RegExp, via: Site['via']): Symptom[] =>
    [...(mount.read(path) ?? '').matchAll(pattern)].flatMap(({ 0: pin, 1: version, index }) => {
      const move = moves.find(
        ({ name, from }) => from === version && lettersOf(pin).includes(lettersOf(/\w+/.exec(name)?.[0] ?? name)),
      );
      if (!move) return [];
      const proof = `This is made for ${move.name} ${move.from}, and may not work with ${move.to}.`;
      return leftAt({ ...workspace.siteAt(path, index), via }, move, pin, move.from, proof);
    });
  const folders = new Set([
    ...PIPELINE_FOLDERS.map((one) => posix.join(job.project, one)),
    ...moves.map(({ folder }) => folder),
  ]);
  const pipelines = [...folders]
    .flatMap((one) => mount.list(one).files.map((name) => `${one}/${name}`))
    .filter((path) => /docker|pipeline/.test(scriptFormatOf(path) ?? ''));
  const importing = [...imports.packages].flatMap(([path, names]) =>
    names.some((name) => workspace.moverOf(name)) ? path : [],
  );
  // An address is often kept in a file of constants.
  const sources = new Set(importing.flatMap((path) => [path, ...(imports.files.get(path) ?? [])]));
  return [
    ...pipelines.flatMap((path) => pinsIn(path, IMAGE, 'script')),
    ...[...sources].flatMap((path) => pinsIn(path, SERVED_FILE, 'import')),
  ];
}

function leftAt(site: Site, { target }: Move, name: string, version: string, proof: string): Symptom {
  return {
    target,
    level: 'possible',
    basis: 'data',
    change: { kind: 'left-behind', name, version },
    proof,
    sites: [site],
  };
}
