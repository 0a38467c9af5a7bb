import is, { assert } from '@sindresorhus/is';

export function kindOf(plugin: unknown): string {
  if (is.class_(plugin)) return 'class';
  return is.plainObject(plugin) ? 'preset' : 'other';
}

export function resolveOption(option: unknown): unknown {
  return is.function_(option) ? option() : option;
}

export function withoutCleared(options: Record<string, unknown>) {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => !is.null_(value)));
}

export function normaliseName(name: unknown): string {
  assert.string(name);
  return is.emptyStringOrWhitespace(name) ? 'anonymous' : name;
}
