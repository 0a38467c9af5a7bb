import { remembered, sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import { ownerFinder } from '../../project/project.ts';
import type { Finding } from '../findings.schema.ts';
import type { MapModule } from './impact-map.schema.ts';
import type { MapInputs } from './map-inputs.ts';

/** What the check found in one file. */
export interface FileState {
  file: string;
  workspace: string | null;
  /** The targets that it imports. */
  targets: Set<Target>;
  sites: { finding: Finding; line: number }[];
  unchecked: number;
  /** Whether it, its workspace or a target that it imports could not be analysed. */
  skipped: boolean;
}

/** The most breaking lines that each complexity stands for. */
const LOW = 3;
const MEDIUM = 10;

/** Every file that imports a target, holds a finding or could not be checked. */
export function fileStates({ project, upgrade, usage, findings, coverage }: MapInputs): FileState[] {
  const ownerOf = ownerFinder(project);
  const states = new Map<string, FileState>();
  const stateOf = (file: string): FileState =>
    remembered(states, file, () => {
      const workspace = ownerOf(file)?.path ?? null;
      return { file, workspace, targets: new Set<Target>(), sites: [], unchecked: 0, skipped: false };
    });

  const members = new Map(upgrade.root.workspaces.map((workspace) => [workspace.path, workspace]));
  for (const { workspace, name, file } of usage.imports) {
    const member = members.get(workspace);
    // A member that does not declare the name loads a hoisted copy, which may be the one that moves.
    const borrows = member?.declarations.every((entry) => entry.name !== name || entry.field === 'peerDependencies');
    for (const target of upgrade.targets)
      if (target.name === name && (borrows || target.workspaces.includes(workspace))) stateOf(file).targets.add(target);
  }
  for (const finding of findings)
    for (const { file, line } of finding.sites) stateOf(file).sites.push({ finding, line });
  for (const { file } of coverage.unchecked) stateOf(file).unchecked++;
  for (const { kind, name } of coverage.skipped) if (kind === 'file') stateOf(name).skipped = true;

  const skipped = new Set(coverage.skipped.map(({ kind, name }) => `${kind} ${name}`));
  for (const state of states.values())
    state.skipped ||=
      skipped.has(`workspace ${state.workspace}`) ||
      [...state.targets].some(({ name }) => skipped.has(`package ${name}`));
  return [...states.values()];
}

export function linesAt(states: FileState[], level: Finding['level']): number {
  const lines = states.flatMap(({ file, sites }) =>
    sites.filter(({ finding }) => finding.level === level).map(({ line }) => `${file}:${line}`),
  );
  return new Set(lines).size;
}

export function complexityOf(states: FileState[], isSkipped: boolean = false): MapModule['complexity'] {
  const breaking = linesAt(states, 'breaking');
  if (breaking > 0) return breaking <= LOW ? 'low' : breaking <= MEDIUM ? 'medium' : 'high';
  const isOpen = states.some(({ unchecked, skipped }) => unchecked > 0 || skipped) || linesAt(states, 'possible') > 0;
  return isOpen || isSkipped ? 'unknown' : 'none';
}

export function findingIdsIn(states: FileState[]): string[] {
  return sortedUnique(states.flatMap(({ sites }) => sites.map(({ finding }) => finding.id)));
}

/** One sentence on what the check found in these files. */
export function tallyOf(states: FileState[]): string {
  const counts: [number, string][] = [
    [linesAt(states, 'breaking'), 'breaking line'],
    [linesAt(states, 'possible'), 'possibly breaking line'],
    [linesAt(states, 'deprecated'), 'deprecated line'],
    [states.reduce((sum, { unchecked }) => sum + unchecked, 0), 'unchecked use'],
    [states.filter(({ skipped }) => skipped).length, 'unanalysed file'],
  ];
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return parts.length > 0 ? `${parts.join(', ')}.` : 'No finding.';
}
