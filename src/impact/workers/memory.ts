import { availableParallelism, freemem, totalmem } from 'node:os';
import { ApmError } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';

/** The share of the available memory that all workers together may take. */
const SHARE = 0.6;

/** A little above the peak resident memory of a worker and its compiler. docs/figures.md has the measurements. */
const COST = { fixed: 160 * MEBIBYTE, perSourceByte: 45, perDeclarationByte: 9 };

const ROOMY_LANE = 1024 * MEBIBYTE;
const MOST_LANES = 6;

export interface ResourceOptions {
  /** The most memory for all workers together, in MiB. It can lower the reservation, never raise it. */
  maxMemory?: number;
  /** The most workspaces to analyse at once. */
  workers?: number;
}

export function estimateMemory(sourceBytes: number, declarationBytes: number): number {
  return COST.fixed + COST.perSourceByte * sourceBytes + COST.perDeclarationByte * declarationBytes;
}

/** A container's limit counts. On macOS the free memory leaves out the file cache, so half of the total stands in. */
export function availableMemory(): number {
  const free = process.platform === 'darwin' ? Math.max(freemem(), totalmem() / 2) : freemem();
  const limit = process.constrainedMemory();
  return limit > 0 && limit < totalmem() ? Math.min(free, limit - process.memoryUsage.rss()) : free;
}

export function reservationOf(available: number, { maxMemory = Infinity }: ResourceOptions): number {
  return Math.floor(Math.min(available * SHARE, maxMemory * MEBIBYTE));
}

/** How many workers run at once, so that each one's equal share holds the largest estimate. */
export function concurrencyOf(
  reservation: number,
  estimates: number[],
  { workers = Infinity }: ResourceOptions,
  cpus: number = availableParallelism(),
): number {
  return Math.max(1, Math.min(cpus, workers, estimates.length, Math.floor(reservation / Math.max(...estimates))));
}

/** How many questions about a project of unknown size to work on at once. */
export function lanesOf(reservation: number, { workers = MOST_LANES }: ResourceOptions): number {
  return Math.max(1, Math.min(availableParallelism(), workers, Math.floor(reservation / ROOMY_LANE)));
}

export function validateResources({ maxMemory, workers }: ResourceOptions): void {
  for (const [label, value] of [
    ['The memory limit', maxMemory],
    ['The number of workers', workers],
  ] as const) {
    if (value === undefined || (Number.isInteger(value) && value > 0)) continue;
    throw new ApmError('invalid-option', `${label} must be a whole number, 1 or more.`);
  }
}
