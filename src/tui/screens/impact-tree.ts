import { groupBy, sortedBy } from '../../host/collections.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { ImpactMap, MapModule } from '../../impact/map/impact-map.schema.ts';
import { changeLabel } from '../../impact/map/wording.ts';
import type { Review } from '../../plan-file/plan.schema.ts';
import { joined, line, muted, span, spread } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';
import type { Tone } from '../text/theme.ts';
import type { Entry } from './screen.ts';
import { siteFrame } from './sites.ts';
import { LEVEL_GLYPHS, findingLabel } from './verdict.ts';

interface Branch {
  entry: Entry;
  children: Branch[];
}

const LEVELS: Finding['level'][] = ['breaking', 'possible', 'deprecated'];

const CHANGE_TONES: Record<MapModule['changeType'], Tone> = {
  new: 'good',
  modify_existing: 'warning',
  extend_existing: 'plain',
  no_change_reference: 'muted',
};

/** Workspaces, their files, and each file's findings. What must change comes first. */
export function treeEntries(review: Review, { modules }: ImpactMap): Entry[] {
  const findings = new Map(review.findings.map((finding) => [finding.id, finding]));
  const ordered = sortedBy(
    modules,
    (module) => -module.findings.length,
    ({ changeType }) => Number(changeType === 'no_change_reference'),
  );
  const ofKind = (kind: MapModule['kind']): MapModule[] => ordered.filter((module) => module.kind === kind);
  const workspaces = new Set(ofKind('workspace').map(({ path }) => path));
  const files = groupBy(ofKind('file'), ({ workspace }) =>
    workspace !== null && workspaces.has(workspace) ? workspace : null,
  );

  const fileBranches = (workspace: string | null): Branch[] =>
    (files.get(workspace) ?? []).map((file) => ({
      entry: moduleEntry(file),
      children: sortedBy(
        file.findings.flatMap((id) => findings.get(id) ?? []),
        ({ level }) => LEVELS.indexOf(level),
      ).map((finding) => ({ entry: findingEntry(file.path, finding), children: [] })),
    }));
  const roots = [
    ...ofKind('workspace').map((module) => ({ entry: moduleEntry(module), children: fileBranches(module.path) })),
    ...fileBranches(null),
  ];
  return roots.flatMap(({ entry, children }) => [entry, ...drawn(children, '')]);
}

function drawn(branches: Branch[], indent: string): Entry[] {
  return branches.flatMap(({ entry, children }, index) => {
    const isLast = index === branches.length - 1;
    const stem = `${indent}${isLast ? '└ ' : '├ '}`;
    const label: Entry['label'] = (width, state) => line(muted(stem), entry.label(width - stem.length, state));
    return [{ ...entry, label }, ...drawn(children, `${indent}${isLast ? '  ' : '│ '}`)];
  });
}

function moduleEntry(module: MapModule): Entry {
  const { kind, path, changeType, complexity, description } = module;
  const name = path === '.' ? 'project root' : path;
  const change = span(changeLabel(module), CHANGE_TONES[changeType]);
  const effort = complexity !== 'none' && muted(`complexity ${complexity}`);
  return {
    id: `${kind} ${path}`,
    words: path,
    label: (width) => spread(span(name, kind === 'workspace' ? 'strong' : 'plain'), change, width),
    detail: (width) => [
      ...paragraph(name, width, 'strong'),
      joined([change, effort]),
      ...paragraph(description, width),
    ],
  };
}

function findingEntry(path: string, finding: Finding): Entry {
  const { id, level, summary, sites: all } = finding;
  const sites = all.filter(({ file }) => file === path);
  return {
    id: `${path} ${id}`,
    words: `${path} ${summary}`,
    sites,
    label: (width) => line(LEVEL_GLYPHS[level], findingLabel(finding, width - 2)),
    detail: (width, state) => [
      ...siteFrame(state, sites, width),
      ...paragraph(summary, width, 'plain', LEVEL_GLYPHS[level]),
    ],
  };
}
