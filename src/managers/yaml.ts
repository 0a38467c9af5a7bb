import { FAILSAFE_SCHEMA, YAMLException, boolCoreTag, loadAll, mergeTag, nullCoreTag } from 'js-yaml';
import type { TextFile } from '../host/files.ts';
import { type JsonObject, isObject, malformed, refuseConflictMarkers } from '../host/json.ts';
import { LIMITS } from '../host/limits.ts';
import { withoutBom } from '../host/text-form.ts';

// Numbers stay text: as a number, the range `1.10` would be `1.1`.
const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag, boolCoreTag, mergeTag);

const ANCHOR = /(?<![^\s[{,:])&[^\s&]/;

/** Parses a file that must hold one YAML mapping, or nothing. Its scalars are strings, booleans and null. */
export function parseYamlObject(file: TextFile): JsonObject {
  const [first = {}, second] = parseYamlDocuments(file);
  if (second) throw malformed(file.path, 'it must hold one YAML document');
  return first;
}

/** The documents of a file, without the empty ones. Each must be a mapping. */
export function parseYamlDocuments(file: TextFile): JsonObject[] {
  const documents = load(file).filter((document) => document !== null && document !== '');
  if (!documents.every(isObject)) throw malformed(file.path, 'it must hold a YAML mapping');
  if (ANCHOR.test(file.text)) refuseEndlessAliases(file, documents);
  return documents;
}

/** A few lines of aliases can stand for billions of values, or for a loop, and whatever walked them would never end. */
function refuseEndlessAliases({ path, text }: TextFile, documents: JsonObject[]): void {
  let left = text.length + LIMITS.aliasedValues;
  const fits = (value: unknown, depth: number): boolean =>
    --left >= 0 &&
    depth <= LIMITS.nesting &&
    (typeof value !== 'object' || Object.values(value ?? {}).every((inner) => fits(inner, depth + 1)));
  if (!documents.every((document) => fits(document, 0)))
    throw malformed(path, `its aliases form a loop, or add more than the limit of ${LIMITS.aliasedValues} values`);
}

function load(file: TextFile): unknown[] {
  try {
    return loadAll(withoutBom(file.text), { schema, maxDepth: LIMITS.nesting });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    refuseConflictMarkers(file);
    // The library's own message quotes the lines around the fault, which can hold a token.
    const place = error.mark ? ` at line ${error.mark.line + 1}` : '';
    throw malformed(file.path, `it is not valid YAML (${error.reason}${place})`);
  }
}
