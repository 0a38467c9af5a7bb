import validRange from 'semver/ranges/valid.js';
import { LIMITS } from '../host/limits.ts';

export interface RegistrySpecifier {
  kind: 'registry';
  /** The published name: for an alias, not the manifest's key. */
  packageName: string;
  /** What stands before the range, such as `npm:uuid@`. */
  prefix: string;
  /** A semver range, or a dist-tag. */
  range: string;
  isTag: boolean;
}

export type Specifier =
  | RegistrySpecifier
  | { kind: 'catalog'; catalog: string }
  | { kind: 'git' | 'tarball' | 'file' | 'link' | 'workspace' | 'unknown' };

export const DEFAULT_CATALOG = 'default';

const NON_REGISTRY_FORMS = [
  ['workspace', /^workspace:/],
  ['link', /^(?:link|portal):/],
  ['file', /^(?:file:|\.{1,2}(?:[/\\]|$)|~\/|\/|[a-z]:[/\\])/i],
  ['git', /^(?:git(?:\+\w+)?|github|gitlab|bitbucket|gist|sourcehut|ssh):|^git@|^https?:.*\.git(?:#|$)/],
  ['git', /^https?:\/\/(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/#]+(?:#|$)/],
  ['tarball', /^https?:/],
  ['git', /^[^@:/\s#]+\/[^:/\s#]+(?:#.*)?$/],
  ['file', /^[^:]*\.(?:tgz|tar\.gz|tar)$/],
] as const;

/** Reads the specifier of the dependency `name`, in the protocols of all four managers. */
export function parseSpecifier(name: string, text: string): Specifier {
  // Nearly all are this plain, and a large workspace has thousands.
  if (/^[\^~]?\d{1,9}\.\d{1,9}\.\d{1,9}$/.test(text) && isPackageName(name))
    return { kind: 'registry', packageName: name, prefix: '', range: text, isTag: false };
  if (text.length > LIMITS.specifierCharacters) return { kind: 'unknown' };
  if (text.startsWith('catalog:'))
    return { kind: 'catalog', catalog: text.slice('catalog:'.length).trim() || DEFAULT_CATALOG };
  if (text.startsWith('npm:')) return parseAlias(name, text.slice('npm:'.length));
  if (text.startsWith('patch:')) return parsePatched(name, text.slice('patch:'.length));
  const form = NON_REGISTRY_FORMS.find(([, pattern]) => pattern.test(text));
  return form ? { kind: form[0] } : registrySpecifier(name, '', text);
}

/** Splits `name@rest` at the `@` that follows the name. */
export function splitDescriptor(descriptor: string): { name: string; rest: string | null } {
  const at = descriptor.indexOf('@', 1);
  return at < 0 ? { name: descriptor, rest: null } : { name: descriptor.slice(0, at), rest: descriptor.slice(at + 1) };
}

export function scopeOf(name: string): string | null {
  return /^@[^/]+/.exec(name)?.[0] ?? null;
}

/** The names that registries serve, older ones with capitals included. None can climb out of a path or a URL. */
export function isPackageName(name: string): boolean {
  return name.length <= 214 && /^(?:@[\w~*'!()-][\w.~*'!()-]*\/)?[\w~*'!()-][\w.~*'!()-]*$/.test(name);
}

function parseAlias(name: string, body: string): Specifier {
  // Yarn allows `npm:^1.0.0`, with no name.
  if (validRange(body) !== null && !/^[a-z]+$/i.test(body)) return registrySpecifier(name, 'npm:', body);
  const { name: packageName, rest } = splitDescriptor(body);
  return registrySpecifier(packageName, `npm:${packageName}@`, rest ?? '*');
}

/** Yarn's `patch:name@npm%3A1.2.3#file` wraps another specifier. */
function parsePatched(name: string, body: string): Specifier {
  const { name: patchedName, rest } = splitDescriptor(body.replace(/#.*/s, ''));
  const inner = new URLSearchParams(`s=${(rest ?? '').replaceAll('+', '%2B')}`).get('s') ?? '';
  return parseSpecifier(patchedName || name, inner);
}

function registrySpecifier(packageName: string, prefix: string, range: string): Specifier {
  const isTag = validRange(range, { loose: true }) === null;
  if (!isPackageName(packageName) || (isTag && !/^[\w.-]+$/.test(range))) return { kind: 'unknown' };
  return { kind: 'registry', packageName, prefix, range, isTag };
}
