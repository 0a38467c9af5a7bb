import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import { type Instance, type SourceKind, instanceOf, isPeer } from '../../lock-graph.ts';
import { type Requirement, requirementsOf } from '../../manifest.ts';
import { parseSpecifier, splitDescriptor } from '../../specifier.ts';
import { localPathOf, parseReference, withoutProtocol } from './descriptors.ts';

/** A package in the lock, and the descriptors that lead to it. */
export interface BerryEntry {
  descriptors: string[];
  locator: string;
  fields: JsonObject;
}

/** The entry as an instance without edges. Its checksum is of Yarn's own zip, so it is no integrity. */
export function packageOf({ locator, fields }: BerryEntry): Instance {
  const conditions = stringOf(fields.conditions) ?? '';
  return instanceOf({
    id: locator,
    name: splitDescriptor(locator).name,
    version: stringOf(fields.version)?.replace(/-use\.local$/, '') ?? '0.0.0',
    ...originOf(locator),
    // Only the zips of cache version 10 can be made again.
    checksum: /^10(?:c\d)?\/\w+$/.exec(stringOf(fields.checksum) ?? '')?.[0] ?? '',
    os: platformsIn(conditions, 'os'),
    cpu: platformsIn(conditions, 'cpu'),
    commands: Object.keys(objectOf(fields.bin)),
  });
}

function originOf(locator: string): { source: SourceKind; resolved: string | null } {
  const { name, rest } = splitDescriptor(locator);
  if (rest?.startsWith('npm:')) {
    return {
      source: 'registry',
      resolved: rest.includes('::') ? parseReference(locator).parameters.get('__archiveUrl') : null,
    };
  }
  const { kind } = parseSpecifier(name, rest ?? '');
  if (kind === 'file' || kind === 'link' || kind === 'workspace') {
    return { source: kind, resolved: localPathOf(parseReference(locator)) };
  }
  return { source: kind === 'git' || kind === 'tarball' ? kind : 'unknown', resolved: rest };
}

/** Conditions read like `(os=darwin | os=linux) & !cpu=ia32`. */
function platformsIn(conditions: string, field: string): string[] {
  const terms = [...conditions.matchAll(/(!?)(\w+)=([\w-]+)/g)];
  return terms.filter(([, , name]) => name === field).map(([, negation, , value]) => `${negation}${value}`);
}

/** What an entry or a package extension asks for. An optional dependency is marked in a section of its own. */
export function requirementsIn(fields: JsonObject): Requirement[] {
  const isOptional = (name: string): boolean => objectOf(objectOf(fields.dependenciesMeta)[name]).optional === true;
  return requirementsOf(fields).map((requirement) => {
    const { name, kind, range } = requirement;
    return isPeer(requirement)
      ? requirement
      : { name, kind: isOptional(name) ? 'optional' : kind, range: withoutProtocol(range) };
  });
}
