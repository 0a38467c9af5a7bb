import { groupBy } from '../../../host/collections.ts';
import type { CatalogEntry, ManagedRoot } from '../../manager.ts';
import { parseSpecifier, splitDescriptor } from '../../specifier.ts';
import { underlyingLocator, withProtocol } from './descriptors.ts';
import type { BerryEntry } from './packages.ts';
import { type BerryResolution, applies, resolutionsOf } from './resolutions.ts';

/**
 * Finds what a dependency resolves to. The lock records what each package asks for, but keys its entries by what is
 * left of that after `resolutions` and catalogs, so those have to be applied as Yarn applies them.
 */
export class LockIndex {
  /** Without the entries of patches: a patched package is the same version with the same dependencies. */
  readonly packages: BerryEntry[];
  /** The entries of workspaces, by path. */
  readonly workspaces = new Map<string, BerryEntry>();
  readonly #locators = new Map<string, string>();
  readonly #resolutions: Map<string, BerryResolution[]>;
  readonly #catalogs: Map<string, CatalogEntry[]>;

  constructor(entries: BerryEntry[], root: ManagedRoot) {
    this.packages = entries.filter(({ locator }) => underlyingLocator(locator) === locator);
    this.#resolutions = groupBy(resolutionsOf(root), ({ target }) => target.name);
    this.#catalogs = groupBy(root.settings.catalogs, ({ name }) => name);
    for (const entry of entries) {
      const { rest } = splitDescriptor(entry.locator);
      if (rest?.startsWith('workspace:')) this.workspaces.set(rest.slice('workspace:'.length), entry);
      for (const descriptor of entry.descriptors) this.#locators.set(descriptor, underlyingLocator(entry.locator));
    }
  }

  /** The locator of the package that `parent` gets when it asks for `name` at `range`. */
  resolve(parent: string, name: string, range: string): string | null {
    const resolution = this.#resolutions.get(name)?.find((candidate) => applies(candidate, parent, range));
    const asked = this.#fromCatalog(name, resolution?.range ?? range);
    const descriptor = `${name}@${withProtocol(withoutJsr(name, asked))}`;
    const known = this.#locators.get(descriptor) ?? this.#locators.get(`${name}@${asked}`);
    if (known) return known;
    // A relative path is bound to the package that wrote it. Resolutions and catalogs are the root's.
    const owner = resolution || asked !== range ? this.workspaces.get('.')?.locator : parent;
    const binding = `${descriptor.includes('::') ? '&' : '::'}locator=${encodeURIComponent(owner ?? '')}`;
    return this.#locators.get(descriptor + binding) ?? null;
  }

  #fromCatalog(name: string, range: string): string {
    const specifier = range.startsWith('catalog:') ? parseSpecifier(name, range) : null;
    if (specifier?.kind !== 'catalog') return range;
    return this.#catalogs.get(name)?.find(({ catalog }) => catalog === specifier.catalog)?.range ?? range;
  }
}

/** Yarn takes `jsr:` packages from JSR's npm registry, where `@scope/name` is `@jsr/scope__name`. */
function withoutJsr(name: string, range: string): string {
  const [, jsrName = name, jsrRange] = /^jsr:(?:(@[^@]+)@)?(.+)/.exec(range) ?? [];
  return jsrRange === undefined ? range : `npm:@jsr/${jsrName.replace(/^@/, '').replace('/', '__')}@${jsrRange}`;
}
