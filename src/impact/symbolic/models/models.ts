import type { Model } from '../values.ts';
import { ARRAY_MODELS } from './arrays.ts';
import { COLLECTION_MODELS } from './collections.ts';
import { FUNCTION_MODELS } from './functions.ts';
import { OBJECT_MODELS } from './objects.ts';
import { PRIMITIVE_MODELS } from './primitives.ts';

/** What each built-in function does to abstract values, by the function that it stands for. */
export const MODELS: Map<unknown, Model> = new Map(
  [OBJECT_MODELS, ARRAY_MODELS, FUNCTION_MODELS, COLLECTION_MODELS, PRIMITIVE_MODELS].flat(),
);

const FORGETFUL: unknown[] = [Promise.race, Promise.allSettled];

/** Whether the values that a built-in is given can be followed out of it again. */
export function keepsTrack(builtin: unknown): boolean {
  return MODELS.has(builtin) && !FORGETFUL.includes(builtin);
}
