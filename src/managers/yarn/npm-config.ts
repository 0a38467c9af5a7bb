import type { NpmConfig } from '../manager.ts';
import { PUBLIC_REGISTRY } from '../public-registry.ts';

/** The registry that the user gave npm, or null where npm is left with its default. */
export function chosenRegistry({ registry }: NpmConfig): string | null {
  return typeof registry === 'string' && registry !== PUBLIC_REGISTRY ? registry : null;
}

export function isScopeRegistry(key: string): boolean {
  return /^@[^:]+:registry$/.test(key);
}

/** The npmrc key of a credential for one registry, such as `//host/path/:_authToken`. */
export function credentialKey(registry: string, field: string): string {
  return `${registry.replace(/^[a-z]+:(?=\/\/)/i, '').replace(/\/*$/, '/')}:${field}`;
}

export function settingsWhere(config: NpmConfig, keep: (key: string) => boolean): NpmConfig {
  return Object.fromEntries(Object.entries(config).filter(([key, value]) => keep(key) && isSet(value)));
}

/** Without the unset ones, which would hide a weaker layer's value. */
export function setOnly(config: NpmConfig): NpmConfig {
  return settingsWhere(config, () => true);
}

function isSet(value: unknown): boolean {
  return value !== undefined && value !== null && value !== '';
}
