import { lastingBlocks } from './blocks.ts';
import type { SurveyGroup, SurveyReport } from './survey.schema.ts';

/** What to take of each group, by its id: all of it, or its highest clear version. A group with neither is left out. */
export function clearParts(groups: SurveyGroup[]): Map<string, string[]> {
  const whole = new Set<string>();
  // A group that only needs other groups to land first is taken along with them.
  const isInstallable = (group: SurveyGroup): boolean =>
    group.installs !== false ||
    (group.after.length > 0 && group.after.every((id) => whole.has(id)) && lastingBlocks(group).length === 0);
  const isFree = (group: SurveyGroup): boolean => group.verdict === 'clear' && !group.held && isInstallable(group);
  for (let size = -1; size < whole.size;) {
    size = whole.size;
    for (const group of groups.filter(isFree)) whole.add(group.id);
  }
  const parts = groups.map(
    ({ id, selections, highestClear }) => [id, whole.has(id) ? selections : highestClear] as const,
  );
  return new Map(parts.filter(([, selections]) => selections.length > 0));
}

/** The selections that take all that is clear in one install root, by default the first. */
export function clearSelections(
  { groups }: Pick<SurveyReport, 'groups'>,
  root: string | undefined = groups[0]?.root,
): string[] {
  return [...clearParts(groups.filter((group) => group.root === root)).values()].flat().sort();
}
