import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import validRange from 'semver/ranges/valid.js';
import { splitDescriptor } from '../../specifier.ts';

// Berry's words: a descriptor asks for a package (`ms@npm:^2.1.1`), and a locator names one (`ms@npm:2.1.3`).

/** A key in the lock lists every descriptor that leads to its entry. */
export function descriptorsIn(key: string): string[] {
  return key.split(',').map((descriptor) => descriptor.trim());
}

/** A plain range or a tag gains the `npm:` that the lock gives it. */
export function withProtocol(range: string): string {
  // The patterns settle nearly all, and parsing a range is slow.
  const isPlain =
    /^[\^~]\d{1,9}\.\d{1,9}\.\d{1,9}$|^(?!v)[\w.-]+$/i.test(range) ||
    (!range.includes(':') && validRange(range) !== null);
  return isPlain ? `npm:${range}` : range;
}

/** The reverse of `withProtocol`. An alias keeps its prefix. */
export function withoutProtocol(range: string): string {
  const plain = range.replace(/^npm:/, '');
  return withProtocol(plain) === range ? plain : range;
}

interface Reference {
  name: string;
  /** Without its colon. Empty where there is none. */
  protocol: string;
  /** What stands between the protocol and the `#`. */
  source: string;
  selector: string;
  parameters: URLSearchParams;
}

/** Splits `name@protocol:source#selector::parameters`. */
export function parseReference(text: string): Reference {
  const { name, rest } = splitDescriptor(text);
  const [, protocol = '', source = '', selector = '', parameters] =
    /^(?:([a-z+]+):)?(.*?)(?:#(.*?))?(?:::(.*))?$/s.exec(rest ?? '') ?? [];
  return {
    name,
    protocol,
    source: unescape(source),
    selector: unescape(selector),
    parameters: new URLSearchParams(parameters),
  };
}

/** The package under any patches, and under the virtual copies that Yarn makes for each set of peers. */
export function underlyingLocator(locator: string): string {
  const real = locator.replace(/@virtual:[^#]*#/, '@');
  return real.includes('@patch:') && parseReference(real).protocol === 'patch'
    ? underlyingLocator(parseReference(real).source)
    : real;
}

/** A path in a local reference starts from the package that asks for it, which the `locator` parameter names. */
export function localPathOf({ source, parameters }: Reference): string {
  const parent = parameters.get('locator');
  return parent === null || posix.isAbsolute(source) ? source : posix.join(localPathOf(parseReference(parent)), source);
}
