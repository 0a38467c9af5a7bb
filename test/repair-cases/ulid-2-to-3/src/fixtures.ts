import { factory } from 'ulid';

export function fixedId(at: number) {
  const make = factory(() => 0.5);
  return make(at);
}
