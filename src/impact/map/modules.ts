import { groupBy, sortedBy } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { PackageChange, Target } from '../../plan/resolution.schema.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { projectPath } from '../../project/install-root.ts';
import { allWorkspaces, ownerFinder } from '../../project/project.ts';
import type { MapModule } from './impact-map.schema.ts';
import type { MapInputs } from './map-inputs.ts';
import { type FileState, complexityOf, findingIdsIn, linesAt, tallyOf } from './source-state.ts';
import { movesOf, someOf } from './wording.ts';

/** Every workspace, then every file that imports a target or that a plan writes, then every package that moves. */
export function modulesOf(inputs: MapInputs, states: FileState[]): MapModule[] {
  const written = inputs.upgrade.files.map((file) => writtenFile(inputs, file));
  const isWritten = new Set(written.map(({ path }) => path));
  const sources = states.filter(({ file }) => !isWritten.has(file)).map(sourceFile);
  const packages = inputs.upgrade.changes.map((change) => packageModule(inputs, change, states));
  return [workspaceModules(inputs, states), [...written, ...sources], packages].flatMap((modules) =>
    sortedBy(modules, ({ path }) => path),
  );
}

function sourceFile(state: FileState): MapModule {
  const { file, workspace, targets, sites } = state;
  const symbols = sites.flatMap(({ finding }) => (finding.level === 'breaking' && finding.symbol) || []);
  const sentences = [
    targets.size > 0 && `Imports ${movesOf([...targets])}.`,
    tallyOf([state]),
    symbols.length > 0 && `What breaks: ${someOf(symbols)}.`,
  ];
  return {
    kind: 'file',
    path: file,
    workspace,
    changeType: linesAt([state], 'breaking') > 0 ? 'modify_existing' : 'no_change_reference',
    existingRef: file,
    description: sentences.filter(Boolean).join(' '),
    complexity: complexityOf([state]),
    findings: findingIdsIn([state]),
  };
}

function writtenFile({ project, upgrade }: MapInputs, { path, isNew }: Upgrade['files'][number]): MapModule {
  const targets = targetsEditing(upgrade, path);
  const edits = targets.flatMap(({ name, edits: all }) =>
    all.filter(({ file }) => file === path).map(({ before, after }) => `${name} from ${before} to ${after}`),
  );
  const moves = counted(upgrade.changes.length, 'package');
  return {
    kind: 'file',
    path,
    workspace: ownerFinder(project)(path)?.path ?? null,
    changeType: isNew ? 'new' : changeByEdits(targets),
    existingRef: isNew ? null : path,
    description: edits.length > 0 ? `Changes ${someOf(edits)}.` : `Locks the upgrade, which changes ${moves}.`,
    complexity: 'none',
    findings: [],
  };
}

function targetsEditing({ targets }: Upgrade, path: string): Target[] {
  return targets.filter(({ edits }) => edits.some(({ file }) => file === path));
}

/** A manifest that the selection itself leaves alone only gains a companion. */
function changeByEdits(targets: Target[]): MapModule['changeType'] {
  const onlyCompanions =
    targets.length > 0 && targets.every(({ origin }) => origin === 'companion' || origin === 'required');
  return onlyCompanions ? 'extend_existing' : 'modify_existing';
}

function workspaceModules({ project, upgrade, coverage }: MapInputs, states: FileState[]): MapModule[] {
  const byWorkspace = groupBy(states, ({ workspace }) => workspace);
  return allWorkspaces(project).map(({ path }) => {
    const own = byWorkspace.get(path) ?? [];
    const targets = upgrade.targets.filter(({ workspaces }) => workspaces.includes(path));
    const editing = targetsEditing(upgrade, path === '.' ? 'package.json' : `${path}/package.json`);
    const isSkipped = coverage.skipped.some(({ kind, name }) =>
      kind === 'package' ? targets.some((target) => target.name === name) : kind === 'workspace' && name === path,
    );
    const importing = own.filter((state) => state.targets.size > 0).length;
    const sentences = [
      targets.length > 0 ? `Gets ${movesOf(targets)}.` : 'Declares nothing that moves.',
      importing > 0 && `A target is imported in ${counted(importing, 'file')}.`,
      isSkipped ? 'It was not fully analysed.' : own.length > 0 && tallyOf(own),
    ];
    const byManifest = editing.length > 0 ? changeByEdits(editing) : 'no_change_reference';
    return {
      kind: 'workspace',
      path,
      workspace: null,
      changeType: linesAt(own, 'breaking') > 0 ? 'modify_existing' : byManifest,
      existingRef: path,
      description: sentences.filter(Boolean).join(' '),
      complexity: complexityOf(own, isSkipped),
      findings: findingIdsIn(own),
    };
  });
}

function packageModule({ upgrade, verdicts }: MapInputs, change: PackageChange, states: FileState[]): MapModule {
  const { name, from, to } = change;
  const names = new Set(upgrade.targets.filter(({ packageName }) => packageName === name).map((target) => target.name));
  const own = (names.size > 0 ? states : [])
    .map((state) => ({ ...state, sites: state.sites.filter(({ finding }) => names.has(finding.package)) }))
    .filter(({ sites }) => sites.length > 0);
  const isOpen = verdicts.some(
    (one) =>
      names.has(one.name) && (one.verdict === 'unknown' || one.reasons.some(({ code }) => code === 'unchecked-uses')),
  );
  const keepsAll = from.every((version) => to.includes(version));
  const { root } = upgrade;
  return {
    kind: 'package',
    path: name,
    workspace: null,
    changeType: from.length === 0 ? 'new' : keepsAll ? 'extend_existing' : 'modify_existing',
    existingRef: from.length === 0 ? null : projectPath(root, root.lockfile ?? 'package.json'),
    description: describeChange(change),
    // Only the targets' own uses are counted, so a package that moves along has no measure.
    complexity: names.size > 0 ? complexityOf(own, isOpen) : 'unknown',
    findings: findingIdsIn(own),
  };
}

function describeChange({ from, to }: PackageChange): string {
  const gained = to.filter((version) => !from.includes(version)).join(', ');
  const lost = from.filter((version) => !to.includes(version)).join(', ');
  if (from.length === 0) return `Added at ${gained}.`;
  if (to.length === 0) return `Removed, from ${lost}.`;
  if (gained && lost) return `Moves from ${lost} to ${gained}.`;
  return gained ? `Gains ${gained} beside ${from.join(', ')}.` : `Loses ${lost} and keeps ${to.join(', ')}.`;
}
