import { type Preferences, readPreferences, writePreference } from '../host/preferences.ts';

export function preferences(): Promise<Preferences> {
  return readPreferences();
}

export function setPreference<K extends keyof Preferences>(key: K, value: Preferences[K]): Promise<void> {
  return writePreference(key, value);
}
