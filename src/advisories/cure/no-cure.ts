import type { NoCure, Vulnerability } from '../advisories.schema.ts';
import { flawOf } from '../advisory.ts';
import type { PackageVersion } from '../service.ts';
import type { Successors } from './successors.ts';

export const BRINGS_ANOTHER: NoCure = {
  code: 'brings-another',
  message: 'Every upgrade that clears it brings another advisory.',
};

/** Why no steps lead away from a vulnerable version. `stuckAt` is the package at the top that could not be freed. */
export async function whyNoCure(successors: Successors, goal: Vulnerability, stuckAt: PackageVersion): Promise<NoCure> {
  const clearing = (await successors.of(goal)).filter(({ flaws }) => !flaws.has(flawOf(goal)));
  const safe = clearing.filter(({ bringsAnother }) => !bringsAnother);
  const first = safe.find(({ withheldBy }) => !withheldBy) ?? safe[0];
  if (clearing.length === 0) {
    const above = stuckAt.name === goal.name ? '' : `, and none of ${stuckAt.name} does without it`;
    return { code: 'no-release', message: `No later release of ${goal.name} clears it${above}.` };
  }
  if (!first) return BRINGS_ANOTHER;
  const label = `${goal.name}@${first.version}`;
  if (first.withheldBy)
    return { code: 'too-young', message: `${label} clears it, but is too recent for ${first.withheldBy}.` };
  const obstacle =
    stuckAt.name === goal.name
      ? 'nothing in the project declares it or asks for it'
      : `no later release of ${stuckAt.name} leads to that`;
  return { code: 'out-of-reach', message: `${label} clears it, but ${obstacle}.` };
}
