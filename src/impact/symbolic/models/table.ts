import type { Model } from '../values.ts';

export type ModelTable = [builtin: unknown, model: Model][];

/** Pairs each model with the member of that name. */
export function modelsOn(owner: object, models: Record<PropertyKey, Model>): ModelTable {
  return Reflect.ownKeys(models).map((name) => [Reflect.get(owner, name), models[name] as Model]);
}
