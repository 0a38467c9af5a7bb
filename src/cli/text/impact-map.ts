import { groupBy } from '../../host/collections.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import type { ImpactMap, MapModule } from '../../impact/map/impact-map.schema.ts';
import { TRIAGE_MEANINGS, changeLabel, quotationsOf, someOf } from '../../impact/map/wording.ts';
import { indented, workspaceTitle } from './layout.ts';

/** The map as a tree. Files and workspaces where nothing changes or is in doubt are only counted. */
export function impactMapText({ triage, modules, cascadingEffects, riskAreas, migrations }: ImpactMap): string {
  const effects = cascadingEffects.flatMap(({ description, affected }) =>
    affected.length > 0 ? [description, `  ${someOf(affected)}`] : [description],
  );
  const risks = riskAreas.flatMap(({ severity, description, mitigation }) => [
    `${severity}: ${description}`,
    `  ${mitigation}`,
  ]);
  const quotations = quotationsOf(migrations).map(
    ({ topic, package: name, excerpt }) => `${topic}, ${name}: "${excerpt}"`,
  );
  return [
    `Impact: ${triage}. ${TRIAGE_MEANINGS[triage]}`,
    ...indented(treeLines(modules)),
    ...section('Reaches', effects),
    ...section('Risks', risks),
    ...section('From the notes', quotations),
  ]
    .map(plainLine)
    .join('\n');
}

function treeLines(modules: MapModule[]): string[] {
  const isNotable = ({ changeType, complexity }: MapModule): boolean =>
    changeType !== 'no_change_reference' || complexity !== 'none';
  const files = groupBy(
    modules.filter(({ kind }) => kind === 'file'),
    ({ workspace }) => workspace,
  );
  const workspaces = modules.filter(({ kind }) => kind === 'workspace');
  const shown = workspaces.filter((workspace) => isNotable(workspace) || files.has(workspace.path));
  const branches = shown.flatMap((workspace) => {
    const own = files.get(workspace.path) ?? [];
    const notable = own.filter(isNotable);
    return [
      moduleLine(workspace),
      ...indented([...notable.map(moduleLine), ...rest(own.length - notable.length, 'file')]),
    ];
  });
  return [...branches, ...rest(workspaces.length - shown.length, 'workspace')];
}

function moduleLine(module: MapModule): string {
  const { path, complexity, description } = module;
  const effort = complexity === 'none' ? '' : `, complexity ${complexity}`;
  return `${workspaceTitle(path)} (${changeLabel(module)}${effort}): ${description}`;
}

function rest(count: number, noun: string): string[] {
  return count > 0 ? [`${counted(count, noun)} with no change found`] : [];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...indented(lines)] : [];
}
