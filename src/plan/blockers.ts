import { groupBy, sortedBy } from '../host/collections.ts';
import type { Blocker } from './resolution.schema.ts';

export function blocker(code: Blocker['code'], message: string, details: Partial<Blocker> = {}): Blocker {
  const without = details.package ? [details.package] : [];
  const none = { package: null, chain: [], remedy: [], fallback: null, holder: null, heldBackBy: [], companions: [] };
  return { code, message, ...none, without, ...details };
}

/**
 * Groups the blockers by their remedy, so that each remedy is shown once. Those with no remedy come first, by package.
 */
export function byRemedy(blockers: Blocker[]): [Blocker, ...Blocker[]][] {
  const groups = groupBy(blockers, ({ remedy, package: name }) => (remedy.length > 0 ? remedy.join(' ') : `:${name}`));
  return sortedBy(groups.values(), ([first]) => Math.sign(first.remedy.length));
}

/** Thrown to carry a blocker out of a resolver. `Staging` catches it and returns the blocker. */
export class Blocked extends Error {
  readonly blocker: Blocker;

  constructor(code: Blocker['code'], message: string) {
    super(message);
    this.blocker = blocker(code, message);
  }
}

/** The manager was offline, and its cache lacks something. That says nothing about the upgrade. */
export class NotCached extends Blocked {}
