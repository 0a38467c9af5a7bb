import { detectPrng, monotonicFactory } from 'ulid';

export function sequence() {
  return monotonicFactory(detectPrng(true));
}
