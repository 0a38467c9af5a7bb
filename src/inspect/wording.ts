import { formatBytes } from '../host/limits.ts';
import { counted } from '../host/plain-text.ts';
import type { Unit } from './protocol.schema.ts';
import type { Comparison, InspectReport, Measure, PackageShift, Preparation } from './report.schema.ts';

export const KINDS_OF_CHANGE = ['added', 'removed', 'moved', 'duplicated', 'deduplicated'] as const;
export const QUALITY_LEGEND = '~ estimated, ? unavailable';

export function measureInWords({ value, quality }: Measure, unit: Unit = 'bytes'): string {
  if (value === null) return '?';
  return (quality === 'estimated' ? '~' : '') + (unit === 'bytes' ? formatBytes(value) : value.toLocaleString('en-US'));
}

export function changeInWords({ value, quality }: Measure): string {
  if (value === null) return '?';
  const sign = value > 0 ? '+' : value < 0 ? '-' : '';
  return `${quality === 'estimated' ? '~' : ''}${sign}${formatBytes(Math.abs(value))}`;
}

export function contextInWords({ os, cpu, conditions }: InspectReport['context']): string {
  return `${os}/${cpu}, ${conditions.length > 0 ? `under ${conditions.join(', ')}` : 'with no conditions'}`;
}

/** Such as `3 packages (about 1.2 MiB unpacked)`. */
export function downloadsInWords({ downloads, estimate }: Preparation): string {
  const size = estimate.value === null ? 'size unknown' : `about ${formatBytes(estimate.value)} unpacked`;
  return `${counted(downloads.length, 'package')} (${size})`;
}

export function versionsInWords({ from, to }: PackageShift): string {
  return [from, to]
    .filter((versions) => versions.length > 0)
    .map((versions) => versions.join(', '))
    .join(' → ');
}

/** Such as `2 added, 1 moved`. */
export function changesInWords(comparison: Comparison): string {
  const kinds = KINDS_OF_CHANGE.filter((kind) => comparison[kind].length > 0);
  return kinds.map((kind) => `${comparison[kind].length} ${kind}`).join(', ') || 'no package changes';
}

export function otherContextInWords({ by, when }: InspectReport['otherContexts'][number]): string {
  return { platform: `on ${when}`, optional: `where ${when} installs`, condition: `under ${when}` }[by];
}
