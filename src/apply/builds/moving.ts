import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { firstFew } from '../../host/plain-text.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { installsHere } from '../../managers/installed.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { MovingBuild } from '../apply.schema.ts';
import type { Checkout } from '../checkout.ts';
import { hasInstallScript } from '../install-scripts.ts';
import type { Installer } from '../installer.ts';
import type { LostBuild } from '../journal/journal.schema.ts';
import { describeMove } from '../wording.ts';
import { isPatchedByManager } from './edits.ts';
import type { InstalledCopy } from './installed-tree.ts';
import { KeptInstall } from './kept-install.ts';
import { buildSiteOf } from './site.ts';
import {
  type BuildSite,
  type BuildState,
  editsOf,
  hasProjectScripts,
  lockedPackages,
  readBuildState,
} from './survey.ts';

const MOST_NAMED = 6;

export const SCRIPTS_UNDECIDED = 'scripts-undecided';

export interface Stakes {
  /** The packages that are built or edited today, and that the install replaces or removes. */
  lost: LostBuild[];
  /** Those whose new version needs install scripts to be built or edited in the same way. */
  moving: MovingBuild[];
}

export interface Outlook extends Stakes {
  site: BuildSite;
  today: BuildState;
  /** The backup of a killed apply or undo. It is used in place of today's install, which may be half deleted. */
  left: KeptInstall | null;
}

/** What is built today, and which of those builds an install of `next` would lose. It writes nothing. */
export async function outlookOf(
  checkout: Checkout,
  { major }: Installer,
  next: Inventory,
  isResumed: boolean,
): Promise<Outlook> {
  const site = await buildSiteOf(checkout, major);
  const left = isResumed ? KeptInstall.left(site.inventory.root.directory) : null;
  const today = left?.survey ?? (await readBuildState(site));
  return { site, today, left, ...(await stakesOf(site, today, next, left)) };
}

async function stakesOf(
  site: BuildSite,
  today: BuildState,
  next: Inventory,
  kept: KeptInstall | null,
): Promise<Stakes> {
  const wanted = lockedPackages(next);
  const installed = new Set(today.copies.map(labelOf));
  const arriving = groupBy(
    [...wanted.values()].filter((instance) => !installed.has(labelOf(instance)) && installsHere(instance)),
    ({ name }) => name,
  );
  const mayBeEdited = hasProjectScripts(site);

  async function stakeOf(copy: InstalledCopy): Promise<Stakes | null> {
    const { name, version, folder, needsBuild } = copy;
    const successors = arriving.get(name) ?? [];
    const isLeaving = successors.length > 0 || !wanted.has(labelOf(copy));
    if (!isLeaving || !(needsBuild || mayBeEdited)) return null;
    const edits = await editsOf(site, copy, kept);
    const leavesFiles = edits === 'added' || edits === 'changed';
    const build = today.builds.find((each) => each.folder === folder && !each.byProject);
    const isBuilt = needsBuild && (leavesFiles || (build !== undefined && build.state !== 'unbuilt'));
    const answers = await Promise.all(successors.map((successor) => hasInstallScript(successor, site.registry)));
    const scripted = successors.filter((_, index) => answers[index] !== false);
    const isInDoubt =
      edits === null && !needsBuild && successors.length > 0 && !isPatchedByManager(site.inventory.root, copy);
    // A package's own script explains added files. If the new version has a script too, the user is asked about it
    // anyway.
    const isEdited = mayBeEdited && (build ? edits === 'changed' && scripted.length === 0 : leavesFiles || isInDoubt);
    if (!isBuilt && !isEdited) return null;

    const to = sortedUnique((isEdited ? successors : scripted).map((successor) => successor.version));
    return {
      lost: [{ name, version, isEdited, leavesFiles }],
      moving: to.length > 0 ? [{ name, from: version, to, isEdited }] : [],
    };
  }

  const stakes = (await Promise.all(today.copies.map(stakeOf))).filter((stake) => stake !== null);
  const moving = stakes.flatMap((stake) => stake.moving);
  return {
    lost: stakes.flatMap(({ lost }) => lost),
    moving: sortedBy(uniqueBy(moving, describeMove), describeMove),
  };
}

/** An undo also brings back the versions whose builds the apply lost. */
export function withReturning({ lost, moving }: Stakes, returning: LostBuild[], today: BuildState | null): Stakes {
  const installed = new Set(today?.copies.map(labelOf));
  const absent = returning.filter((build) => !installed.has(labelOf(build)));
  const more = absent
    .filter(({ name }) => !moving.some((move) => move.name === name))
    .map(({ name, version, isEdited }) => {
      const from = today?.copies.find((copy) => copy.name === name)?.version ?? null;
      return { name, from, to: [version], isEdited };
    });
  return { lost: [...absent, ...lost], moving: sortedBy(uniqueBy([...moving, ...more], describeMove), describeMove) };
}

export function refuseToGuess(moving: MovingBuild[], runScripts: boolean | undefined): void {
  if (runScripts !== undefined || moving.length === 0) return;
  const names = firstFew(moving.map(describeMove), MOST_NAMED);
  throw new ApmError(SCRIPTS_UNDECIDED, `This replaces what install scripts have built or edited: ${names}.`, {
    hint: 'Nothing was changed. Pass --run-scripts to build again, or --ignore-scripts to leave that unbuilt.',
  });
}
