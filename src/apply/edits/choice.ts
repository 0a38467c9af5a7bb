import { posix } from 'node:path';
import { sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { packageNameOf, quotedSpecifiers } from '../../modules/specifiers.ts';
import { hunksOf } from '../../plan-file/hunks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { AddedPackage, PlannedEdit, PlannedRepairs } from '../../plan-file/repairs.schema.ts';
import { inSuccession } from '../../plan-file/repairs.ts';
import { type InstallRoot, type Workspace, projectPath } from '../../project/install-root.ts';
import type { EditOffer } from '../fix/fix.schema.ts';
import { editsNothing } from '../fix/lost-packages.ts';
import type { Mending } from '../fix/mending.ts';
import type { Repair } from '../fix/repair.schema.ts';
import { withRepairs } from '../fix/repairs.ts';

/** The repairs on offer, and the plan whose edits they build on. */
type Choice = Pick<Mending, 'repairs' | 'originals' | 'first'> & { plan: Plan };

export function editOfferOf(repair: Repair, choice: Choice): EditOffer {
  const { file: path, lines, doubt, packages } = repair;
  const original = choice.originals.find((file) => file.path === path) ?? { path, text: '' };
  const diff = hunksOf(original.text, withRepairs(original, [repair]));
  return {
    ...plannedEditOf(repair, choice),
    lines,
    doubt,
    packages: packages.map(({ name }) => name),
    diffs: editsNothing(repair) ? [] : [{ path, diff }],
  };
}

/** The plan's own edits, and after them the repairs with these ids. */
export function plannedRepairsOf(choice: Choice, ids: string[]): PlannedRepairs {
  const taken = choice.repairs.filter(({ id }) => ids.includes(id));
  const changes = choice.originals.map((original) => ({
    path: original.path,
    before: original.text,
    after: withRepairs(
      original,
      taken.filter(({ file }) => file === original.path),
    ),
  }));
  const { files, edits, packages } = choice.plan.repairs;
  return {
    files: inSuccession(files, changes),
    edits: [...edits, ...taken.map((repair) => plannedEditOf(repair, choice))],
    packages: [...packages, ...packagesFor(taken, choice)],
  };
}

/** A package that joins the plan is declared beside the target that calls for it, in the same section. */
export function packagesFor(repairs: Repair[], choice: Choice): AddedPackage[] {
  const { root } = choice.first.upgrade;
  const wanted = repairs.flatMap((repair) => {
    const origin = originOf(repair.file, plannedEditOf(repair, choice).targets, root);
    return repair.packages.flatMap(({ name, range }) =>
      origin?.workspace.declarations.every((other) => other.name !== name)
        ? { name, range, file: projectPath(root, origin.workspace.manifest.path), section: origin.section }
        : [],
    );
  });
  const own = choice.plan.repairs.packages;
  return uniqueBy([...own, ...wanted], ({ file, name }) => `${file} ${name}`).slice(own.length);
}

/** The nearest manifest around a file that declares one of the targets. */
function originOf(
  file: string,
  targets: string[],
  root: InstallRoot,
): { workspace: Workspace; section: AddedPackage['section'] } | undefined {
  const around = root.workspaces.filter(({ path }) => path === root.path || file.startsWith(`${path}/`));
  return sortedBy(around, ({ path }) => (path === root.path ? 0 : -path.length)).flatMap((workspace) =>
    workspace.declarations.flatMap(({ name, field }) =>
      targets.includes(name) && field !== 'peerDependencies' ? { workspace, section: field } : [],
    ),
  )[0];
}

/**
 * A repair that was found after packages were added to the plan does not list them. This adds the ones that it imports.
 */
export function withNeeds(repair: Repair, added: AddedPackage[]): Repair {
  const specifiers = [
    ...[...repair.moves.map(({ to }) => to), ...repair.imports].map(({ specifier }) => specifier),
    ...repair.splices.flatMap(({ text }) => [text, ...quotedSpecifiers(text)]),
  ];
  const needs = added.filter(({ name }) => specifiers.some((one) => packageNameOf(one) === name));
  const packages = [...repair.packages, ...needs].map(({ name, range }) => ({ name, range }));
  return { ...repair, packages: uniqueBy(packages, ({ name }) => name) };
}

function plannedEditOf(repair: Repair, { first }: Choice): PlannedEdit {
  const { id, standing, file, findings, evidence, packages } = repair;
  const answered = findings.flatMap((finding) => first.findings.filter((other) => other.id === finding));
  const targets = sortedUnique(answered.map((finding) => finding.package));
  const edit = { id, standing, targets, files: [file], findings, summary: answered[0]?.summary ?? '', evidence };
  if (!editsNothing(repair)) return edit;
  const workspace = originOf(file, targets, first.upgrade.root)?.workspace.path;
  return { ...edit, files: [], packages: packages.map(({ name }) => name), workspace };
}

/**
 * Keeps the edits that `isKept` picks, where it can. A plan stores whole files, so all edits of one file stay or go
 * together.
 */
export function separableEdits(
  { files, edits, packages }: PlannedRepairs,
  isKept: (edit: PlannedEdit) => boolean,
): PlannedRepairs {
  const lost = new Set(edits.flatMap((edit) => (isKept(edit) ? [] : edit.files)));
  const kept = edits.filter((edit) => isKept(edit) && !edit.files.some((path) => lost.has(path)));
  if (kept.length < edits.filter(isKept).length)
    return separableEdits({ files, edits, packages }, (edit) => kept.includes(edit));
  const left = files.filter(({ path }) => kept.some((edit) => edit.files.includes(path)));
  const isNeeded = ({ name, file }: AddedPackage): boolean =>
    left.some(({ after }) => after?.includes(name)) ||
    kept.some((edit) => edit.packages?.includes(name) && edit.workspace === posix.dirname(file));
  return { files: left, edits: kept, packages: packages.filter(isNeeded) };
}
