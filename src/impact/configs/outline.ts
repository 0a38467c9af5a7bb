import { type JsonObject, isObject, objectOf, stringsOf } from '../../host/json.ts';
import type { Literal } from '../../usage/tooling/settings.ts';
import type { Sides } from '../job.ts';
import { type Entry, kindOf } from './entries.ts';

/**
 * What a version says that a config may hold, as a JSON Schema. No validator would do here: a config in code has parts
 * that are unknown, and an answer is needed for each key.
 */
export interface Outline {
  /** Where it is from, for people. */
  source: string;
  schema: JsonObject;
}

/**
 * `unnamed` means that any key is allowed there, and this one has left those that are described. `narrowed` means that the schema allows
 * less than today, and may refuse this value.
 */
export type OutlineAnswer = 'accepted' | 'unnamed' | 'key-refused' | 'value-refused' | 'narrowed' | 'open';

/** The keywords that apm evaluates or that only document. Any other counts as met if today's schema has it too. */
const UNDERSTOOD =
  /^(?:\$.*|type|enum|const|properties|patternProperties|additionalProperties|items|additionalItems|(?:any|one|all)Of|definitions|title|(?:markdown)?description|default|examples|deprecated|link|cli|tsType|id|experimental|x-.*)$/i;
/** A package's pattern is only tried on short text, which keeps backtracking short too. */
const LONGEST_MATCHED = 40;
const ANYTHING: JsonObject = {};
/** A key that is named, and whose value is described nowhere that can be read. */
const UNTOLD: JsonObject = {};

/**
 * Each version's answer for an entry. Without today's outline, an entry is only accepted if that needs no comparison.
 */
export function answersOn(entry: Entry, outlines: Partial<Sides<Outline>>): Sides<OutlineAnswer> {
  const [was, now] = [outlines.before, outlines.after].map((one) => (one ? schemasAt(one.schema, entry.path) : null));
  const conditions = (schema: JsonObject): string[] =>
    Object.keys(schema)
      .filter((key) => !UNDERSTOOD.test(key) && !(key === 'pattern' && matches(schema, entry.value)))
      .map((key) => JSON.stringify([key, schema[key]]));
  const met = new Set((was ?? []).filter((one) => takes(one, entry.value)).flatMap(conditions));
  const answer = (schemas: JsonObject[] | null | undefined): OutlineAnswer => {
    if (!schemas) return 'open';
    if (schemas.length === 0) return 'key-refused';
    if (schemas.every((one) => one === ANYTHING)) return hasLeftNames(entry, outlines) ? 'unnamed' : 'open';
    const taking = schemas.filter((one) => takes(one, entry.value));
    if (taking.length === 0) return 'value-refused';
    if (taking.every(isBlank)) return 'open';
    return taking.some((one) => !isBlank(one) && conditions(one).every((rule) => met.has(rule)))
      ? 'accepted'
      : 'narrowed';
  };
  const answers = { before: answer(was), after: answer(now) };
  if (answers.after !== 'accepted' || kindOf(entry.value) !== 'unknown') return answers;
  // A value that is worked out at run time fits as long as every form that it may have today still does.
  const forms = (schemas: JsonObject[] | null | undefined): string[] =>
    (schemas ?? []).flatMap((one) => [JSON.stringify([one.type, one.enum, one.const]), ...namedIn(one)]);
  const kept = new Set(forms(now));
  if (forms(was).some((one) => !kept.has(one))) return { ...answers, after: 'narrowed' };
  return was && entry.path.length > 0 && now?.flatMap(namedIn).length === 0 ? answers : { ...answers, after: 'open' };
}

/** A key of the user's own choice never had a name, and a table that names no key says nothing of any. */
function hasLeftNames({ path }: Entry, outlines: Partial<Sides<Outline>>): boolean {
  const [was = [], now = []] = [outlines.before, outlines.after].map(
    (one) => one && schemasAt(one.schema, path.slice(0, -1))?.flatMap(namedIn),
  );
  return was.includes(String(path.at(-1))) && now.length > 0;
}

function isBlank(schema: JsonObject): boolean {
  return schema === ANYTHING || schema === UNTOLD;
}

function namedIn({ properties }: JsonObject): string[] {
  return Object.keys(objectOf(properties));
}

/** The keys that it names at its top. */
export function keysOf({ schema }: Outline): string[] {
  return formsOf(schema, schema).flatMap(namedIn);
}

/**
 * The forms that a value may have at a path. Null if a key above it is not described, which is then reported for that
 * key.
 */
function schemasAt(root: JsonObject, path: Entry['path']): JsonObject[] | null {
  let schemas = formsOf(root, root);
  for (const step of path) {
    const holders = schemas.filter((one) => takes(one, { is: typeof step === 'number' ? 'array' : 'object' }));
    if (holders.every(isBlank)) return null;
    schemas = holders.flatMap((one) => membersOf(one, step).flatMap((member) => formsOf(member, root)));
  }
  return schemas;
}

function membersOf(schema: JsonObject, step: string | number): unknown[] {
  if (typeof step === 'number')
    return [Array.isArray(schema.items) ? (schema.items[step] ?? schema.additionalItems) : schema.items];
  const properties = objectOf(schema.properties);
  if (Object.hasOwn(properties, step)) return [properties[step] === true ? UNTOLD : properties[step]];
  // Patterns for keys are not run.
  return schema.patternProperties ? [UNTOLD] : [schema.additionalProperties];
}

function formsOf(schema: unknown, root: JsonObject, seen: unknown[] = []): JsonObject[] {
  if (schema === false || seen.includes(schema)) return [];
  if (!isObject(schema)) return [ANYTHING];
  const inner = (one: unknown): JsonObject[] => formsOf(one, root, [...seen, schema]);
  if (typeof schema.$ref === 'string') {
    const [file, ...steps] = schema.$ref.split('/');
    const found = file === '#' ? steps.reduce<unknown>((at, step) => Reflect.get(Object(at), step), root) : undefined;
    return inner(found ?? UNTOLD);
  }
  const choices = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list): unknown[] =>
    Array.isArray(list) ? list : [],
  );
  if (choices.length === 0 || schema.properties) return [schema];
  return choices.flatMap(inner);
}

/** Undefined where there is no pattern, or it can't be tried. */
function matches({ pattern }: JsonObject, value: Literal): boolean | undefined {
  if (typeof pattern !== 'string' || typeof value !== 'string' || value.length > LONGEST_MATCHED) return undefined;
  try {
    return new RegExp(pattern, 'u').test(value);
  } catch {
    return undefined;
  }
}

function takes(schema: JsonObject, value: Literal): boolean {
  const kind = kindOf(value);
  if (kind === 'unknown') return true;
  if (matches(schema, value) === false) return false;
  const allowed: unknown = 'const' in schema ? [schema.const] : schema.enum;
  if (Array.isArray(allowed)) return allowed.some((one) => one === value || (isObject(value) && Object(one) === one));
  const types = stringsOf([schema.type].flat());
  if (types.length === 0) return !schema.instanceof;
  return types.includes(kind) || (types.includes('integer') && Number.isInteger(value));
}
