import type { Blocker } from './resolution.schema.ts';

export function blocker(code: Blocker['code'], message: string, details: Partial<Blocker> = {}): Blocker {
  const without = details.package ? [details.package] : [];
  const none = { package: null, chain: [], remedy: [], fallback: null, holder: null, heldBackBy: [], companions: [] };
  return { code, message, ...none, without, ...details };
}

/** Carries a blocker out of a resolver's recipe, however deep. `Staging` turns it back into a value. */
export class Blocked extends Error {
  readonly blocker: Blocker;

  constructor(code: Blocker['code'], message: string) {
    super(message);
    this.blocker = blocker(code, message);
  }
}

/** The manager was offline, and its cache lacks something. That says nothing about the upgrade. */
export class NotCached extends Blocked {}
