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
export function plannedRepairsOf(choice: Choice, ids: string[], root: InstallRoot): PlannedRepairs {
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
    packages: [...packages, ...packagesFor(taken, choice, root)],
  };
}

/** A package that was split off from another is declared beside it, in the nearest manifest and the same section. */
export function packagesFor(repairs: Repair[], choice: Choice, root: InstallRoot): AddedPackage[] {
  const fileOf = ({ manifest }: Workspace): string => projectPath(root, manifest.path);
  const wanted = repairs.flatMap((repair) => {
    const { targets } = plannedEditOf(repair, choice);
    const around = root.workspaces.filter(({ path }) => path === root.path || repair.file.startsWith(`${path}/`));
    const [origin] = sortedBy(around, ({ path }) => (path === root.path ? 0 : -path.length)).flatMap((workspace) =>
      workspace.declarations.flatMap(({ name, field }) =>
        targets.includes(name) && field !== 'peerDependencies' ? { workspace, section: field } : [],
      ),
    );
    return repair.packages.flatMap(({ name, range }) =>
      origin?.workspace.declarations.every((other) => other.name !== name)
        ? { name, range, file: fileOf(origin.workspace), section: origin.section }
        : [],
    );
  });
  const own = choice.plan.repairs.packages;
  return uniqueBy([...own, ...wanted], ({ file, name }) => `${file} ${name}`).slice(own.length);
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
  return editsNothing(repair) ? { ...edit, files: [], packages: packages.map(({ name }) => name) } : edit;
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
  const isNeeded = ({ name }: AddedPackage): boolean =>
    left.some(({ after }) => after?.includes(name)) || kept.some((edit) => edit.packages?.includes(name));
  return { files: left, edits: kept, packages: packages.filter(isNeeded) };
}
