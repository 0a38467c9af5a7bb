import npmDefaults from 'npm-registry-fetch/lib/default-opts.js';

export const PUBLIC_REGISTRY: string = npmDefaults.registry;

/** Yarn has a host of its own for the public registry, and Yarn Classic writes it into a lock whichever it was given. */
export function canonicalAddress(url: string): string {
  return url.replace(/^https?:\/\/registry\.yarnpkg\.com\//, PUBLIC_REGISTRY);
}
