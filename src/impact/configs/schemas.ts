import { posix } from 'node:path';
import { jsonOrNull, objectOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import type { Outline } from './outline.ts';
import type { PackageText } from './package-text.ts';

const SCHEMA_FILE = /(?:schema|options)[^/]*\.json$|\/schemas?\/(?!package\.)[^/]+\.json$/i;

/** The JSON Schemas that a package or one of its parts ships. */
export function schemasOf(text: PackageText): Outline[] {
  const { mount, parts } = text;
  return parts
    .flatMap((part) => text.filesOf(part))
    .filter((path) => SCHEMA_FILE.test(path))
    .map((path) => ({ source: mount.withoutLocations(path), schema: objectOf(jsonOrNull(mount.read(path) ?? '')) }));
}

/**
 * Whether the package enforces a schema. One that its code never loads is only for editors, so what it refuses may
 * still work. A native program's schema is generated from its parser, and so counts.
 */
export function isEnforced({ source }: Outline, text: PackageText): boolean {
  if (text.isNative) return true;
  const name = posix.basename(source, '.json');
  return (
    text.find(`/${name}`, new RegExp(`(?:require\\(|from )\\s*['"][^'"]*/${literalPattern(name)}(?:\\.json)?['"]`)) !==
    undefined
  );
}
