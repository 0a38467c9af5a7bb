import { type Preferences, isPreferenceSet, readPreferences, writePreference } from '../host/preferences.ts';

export function preferences(): Promise<Preferences> {
  return readPreferences();
}

export function setPreference<K extends keyof Preferences>(key: K, value: Preferences[K]): Promise<void> {
  return writePreference(key, value);
}

/** Null where the user has never set it. */
export async function chosenPreference<K extends keyof Preferences>(key: K): Promise<Preferences[K] | null> {
  return (await isPreferenceSet(key)) ? (await readPreferences())[key] : null;
}
