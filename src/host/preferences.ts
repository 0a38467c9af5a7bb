import type Conf from 'conf';
import { configDirectory } from './directories.ts';
import { ApmError } from './errors.ts';
import { exists } from './files.ts';
import { type JsonObject, parseJsonObject } from './json.ts';
import { didYouMean } from './suggestion.ts';

export interface Preferences {
  /** Registry look-ups at once. */
  concurrency: number;
  /** The most names that one run looks up. */
  lookupBudget: number;
  /** How long a registry answer is used without asking again. */
  cacheMinutes: number;
  /** The size above which the cache loses what was used longest ago. */
  cacheMegabytes: number;
  /** Keep `^` or `~` on a version outside the declared range. */
  keepOperator: boolean;
  /** Keep what the source scan found in the cache. */
  sourceCache: boolean;
  /** The most times that a plan resolves and asks the planners. */
  rounds: number;
}

export const DEFAULT_PREFERENCES: Preferences = {
  concurrency: 8,
  lookupBudget: 4096,
  cacheMinutes: 5,
  cacheMegabytes: 4096,
  keepOperator: false,
  sourceCache: false,
  rounds: 4,
};

const BOUNDS: Partial<Record<keyof Preferences, [number, number]>> = {
  concurrency: [1, 64],
  lookupBudget: [0, 1_000_000],
  cacheMinutes: [0, 10_080],
  cacheMegabytes: [1, 1_000_000],
  rounds: [1, 32],
};

const FILE_NAME = 'config.json';

/** The stored preferences, overridden by the values that the caller gave for this run. */
export async function readPreferences(overrides: Partial<Preferences> = {}): Promise<Preferences> {
  const stored = await storedValues();
  const entries = Object.entries(DEFAULT_PREFERENCES).map(([name, fallback]) => {
    const key = preferenceKey(name);
    const given = overrides[key];
    if (given !== undefined) return [key, validated(key, given, key)];
    return [key, validated(key, stored[key] ?? fallback, `${key} in ${configDirectory(FILE_NAME)}`)];
  });
  return Object.fromEntries(entries) as Preferences;
}

/** Whether the user has set it, even to its default. */
export async function isPreferenceSet(key: keyof Preferences): Promise<boolean> {
  return ((await storedValues())[key] ?? null) !== null;
}

export async function writePreference(name: string, value: unknown): Promise<void> {
  const key = preferenceKey(name);
  (await openStore()).set(key, validated(key, value, key));
}

export function preferenceKey(name: string): keyof Preferences {
  if (Object.hasOwn(DEFAULT_PREFERENCES, name)) return name as keyof Preferences;
  const keys = Object.keys(DEFAULT_PREFERENCES);
  throw new ApmError('unknown-preference', `There is no preference named "${name}".`, {
    hint: didYouMean(name, keys) ?? `The preferences are ${keys.join(', ')}.`,
  });
}

function validated(key: keyof Preferences, value: unknown, label: string): unknown {
  const bounds = BOUNDS[key];
  const valid = bounds
    ? Number.isInteger(value) && Number(value) >= bounds[0] && Number(value) <= bounds[1]
    : typeof value === 'boolean';
  if (valid) return value;
  const expected = bounds ? `a whole number from ${bounds[0]} to ${bounds[1]}` : 'true or false';
  throw new ApmError('invalid-preference', `${label} must be ${expected}, not ${JSON.stringify(value)}.`);
}

/** Most people never set a preference, and they don't pay for loading the store. */
async function storedValues(): Promise<JsonObject> {
  return exists(configDirectory(), FILE_NAME) ? (await openStore()).store : {};
}

async function openStore(): Promise<Conf<JsonObject>> {
  const { default: Store } = await import('conf');
  const path = configDirectory(FILE_NAME);
  return new Store<JsonObject>({ cwd: configDirectory(), deserialize: (text) => parseJsonObject({ path, text }) });
}
