import { needsNewerNode, projectNode } from '../candidates/node-fit.ts';
import { groupBy, sortedBy, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { objectOf, stringOf, stringsOf } from '../host/json.ts';
import { installsHere, requiredPackages } from '../managers/installed.ts';
import { type Instance, type LockGraph, labelOf } from '../managers/lock-graph.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { blocker } from './blockers.ts';
import type { PlannerTarget } from './planners/planner.ts';
import type { Blocker } from './resolution.schema.ts';
import { labelOfChoice } from './targets/choice.ts';

/** Where a target will not install or run, whichever machine makes the plan. */
export function platformWarnings(root: InstallRoot, targets: PlannerTarget[]): Diagnostic[] {
  return targets.flatMap((target) => [...nodeWarning(root, target), ...boundWarning(target)]);
}

function nodeWarning(root: InstallRoot, target: PlannerTarget): Diagnostic[] {
  const node = stringOf(objectOf(target.manifest.engines).node) ?? undefined;
  const tooOld = target.workspaces
    .flatMap((workspace) => projectNode(root, [workspace]) ?? [])
    .find(({ range }) => needsNewerNode({ version: target.to, node }, range));
  const message = `${labelOfChoice(target)} needs Node ${node}, and ${tooOld?.source} says ${tooOld?.range}.`;
  return tooOld ? [{ code: 'needs-newer-node', message }] : [];
}

function boundWarning(target: PlannerTarget): Diagnostic[] {
  const platforms = [...stringsOf(target.manifest.os), ...stringsOf(target.manifest.cpu)];
  if (target.transitive || platforms.length === 0) return [];
  const message = `${labelOfChoice(target)} installs only on these platforms: ${platforms.join(', ')}.`;
  return [{ code: 'platform-bound', message }];
}

/**
 * Packages that every install would need, and that refuse this machine. A project that had one already is meant for
 * some other machine, about which this one can say nothing.
 */
export function platformBlockers(before: LockGraph, after: LockGraph, targets: PlannerTarget[]): Blocker[] {
  const byLabel = groupBy(targets, labelOfChoice);
  const targetOf = (instance: Instance): PlannerTarget | undefined => byLabel.get(labelOf(instance))?.[0];
  // Some locks record the platforms of optional packages only.
  const asPublished = (instance: Instance): Instance => {
    const { os, cpu } = targetOf(instance)?.manifest ?? {};
    return os || cpu
      ? { ...instance, os: stringsOf(os ?? instance.os), cpu: stringsOf(cpu ?? instance.cpu) }
      : instance;
  };
  const foreign = requiredPackages(after)
    .map(asPublished)
    .filter((instance) => !installsHere(instance));
  if (foreign.length === 0 || !requiredPackages(before).every(installsHere)) return [];
  return sortedBy(uniqueBy(foreign, labelOf), labelOf).map((instance) => {
    const platforms = [...instance.os, ...instance.cpu].join(', ');
    const message = `${labelOf(instance)} installs only on ${platforms}, and this is ${process.platform} ${process.arch}. Choose another version, or plan on such a machine.`;
    return blocker('unresolved-target', message, { package: targetOf(instance)?.name ?? null });
  });
}
