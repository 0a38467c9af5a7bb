import type { Measure } from '../report.schema.ts';

export const UNAVAILABLE: Measure = { value: null, quality: 'unavailable' };

export function exact(value: number): Measure {
  return { value, quality: 'exact' };
}

/** A sum is only as good as its worst part. */
export function sumOf(parts: Iterable<Measure>): Measure {
  const sum = { value: 0, quality: 'exact' as Measure['quality'] };
  for (const { value, quality } of parts) {
    if (value === null) return UNAVAILABLE;
    sum.value += value;
    if (quality === 'estimated') sum.quality = quality;
  }
  return sum;
}

export function negated({ value, quality }: Measure): Measure {
  return { value: value === null ? null : 0 - value, quality };
}

export function estimatedIf(isEstimate: boolean, measure: Measure): Measure {
  return isEstimate && measure.value !== null ? { ...measure, quality: 'estimated' } : measure;
}
