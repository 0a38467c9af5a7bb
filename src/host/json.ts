import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { ApmError } from './errors.ts';
import type { TextFile } from './files.ts';
import { LIMITS } from './limits.ts';
import { withoutBom } from './text-form.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value where it is an object, else an empty one. For optional sections of files that other people wrote. */
export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function stringOf(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}

/** The strings in a list, or in a single value. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** The entries of an object whose values are strings. */
export function stringEntriesOf(value: unknown): [string, string][] {
  return Object.entries(objectOf(value)).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

/** Parses JSON that may be anything, for callers that don't report errors. */
export function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    return null;
  }
}

/** Parses a file that must hold one JSON object. With `comments`, trailing commas are allowed too. */
export function parseJsonObject(file: TextFile, { comments = false }: { comments?: boolean } = {}): JsonObject {
  const text = withoutBom(file.text);
  refuseDeepNesting(file.path, text);
  const value = comments ? parseLocatingErrors(file.path, text, true) : parseStrictly(file.path, text);
  if (!isObject(value)) throw malformed(file.path, 'it must hold a JSON object');
  return value;
}

export function malformed(path: string, cause: string): ApmError {
  return new ApmError('malformed-file', `Can't read ${path}: ${cause}.`, {
    hint: 'Mend the file, or restore it from version control.',
  });
}

export function nestsTooDeep(path: string): ApmError {
  return malformed(path, `it nests deeper than the limit of ${LIMITS.nesting} levels`);
}

export function refuseConflictMarkers({ path, text }: TextFile): void {
  const marker = /^<{7}(?: |\r?$)/m.exec(text);
  if (!marker) return;
  throw new ApmError(
    'merge-conflict',
    `Can't read ${path}: it has merge-conflict markers at line ${lineAt(text, marker.index)}.`,
    {
      hint: 'Resolve the merge, then try again.',
    },
  );
}

function parseStrictly(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The engine's message differs between Node versions, and can quote the file's secrets.
    return parseLocatingErrors(path, text, false);
  }
}

function parseLocatingErrors(path: string, text: string, lenient: boolean): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: lenient, disallowComments: !lenient });
  const [first] = errors;
  if (!first) return value;
  refuseConflictMarkers({ path, text });
  if (text.trim() === '') throw malformed(path, 'it is empty');
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  throw malformed(path, `it is not valid JSON (${cause.toLowerCase()} at line ${lineAt(text, first.offset)})`);
}

function refuseDeepNesting(path: string, text: string): void {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"' || character === '\n') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > LIMITS.nesting) {
      throw nestsTooDeep(path);
    }
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
