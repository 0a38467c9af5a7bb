import { sortedUnique } from '../host/collections.ts';
import type { SurveyGroup } from './survey.schema.ts';

/** What keeps a group from being installed, even after the groups that must land first. */
export function lastingBlocks({ reasons, installs, after }: SurveyGroup): SurveyGroup['reasons'] {
  const isLifted = ({ remedy = [] }: SurveyGroup['reasons'][number]): boolean => after.length > 0 && remedy.length > 0;
  return installs === false ? reasons.filter((reason) => reason.blocks && !isLifted(reason)) : [];
}

/** Nothing is known to break, but no order of upgrades lets it be installed. */
export function isBlocked(group: SurveyGroup): boolean {
  return group.verdict !== 'breaks' && lastingBlocks(group).length > 0;
}

/** Why the package manager can't be asked at all, such as a lock that is too old. Every group of a root repeats it. */
export function obstaclesIn(groups: SurveyGroup[]): string[] {
  const unasked = groups.filter(({ installs }) => installs === null);
  return sortedUnique(
    unasked.flatMap(({ reasons }) => reasons.flatMap(({ blocks, message }) => (blocks ? message : []))),
  );
}
