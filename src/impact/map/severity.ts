import type { RiskArea } from './impact-map.schema.ts';

const RANKS = { high: 0, medium: 1, low: 2 };

/** A sort key that puts the gravest first. */
export function bySeverity({ severity }: Pick<RiskArea, 'severity'>): number {
  return RANKS[severity];
}
