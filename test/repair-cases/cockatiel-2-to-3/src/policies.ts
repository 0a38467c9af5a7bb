import { BulkheadRejectedError, Policy, TimeoutStrategy } from 'cockatiel';

export function withRetries<T>(work: () => Promise<T>): Promise<T> {
  const policy = Policy.handleAll().retry().attempts(3);
  return policy.execute(work);
}

export function withDeadline<T>(work: () => Promise<T>, ms: number): Promise<T> {
  const policy = Policy.timeout(ms, TimeoutStrategy.Aggressive);
  return policy.execute(work);
}

export function freeSlots(limit: number): number {
  return Policy.bulkhead(limit).executionSlots;
}

export const isOverload = (error: unknown): boolean => error instanceof BulkheadRejectedError;
