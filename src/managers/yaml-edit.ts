import { isAlias, isScalar, parse, parseDocument } from 'yaml';
import type { TextFile } from '../host/files.ts';
import { malformed } from '../host/json.ts';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Replaces one scalar, in its own quotes. Printing the document instead would indent all of it anew. */
export function yamlEdit({ path, text }: TextFile, keys: string[], specifier: string): Edit {
  const node = parseDocument(text, { schema: 'failsafe' }).getIn(keys, true);
  if (!(isScalar(node) || isAlias(node)) || !node.range)
    throw malformed(path, `it has no specifier at ${keys.join(' > ')}`);

  const [start, end] = node.range;
  const readsBackPlain = /^[\w^~][^\s,#[\]{}]*$/.test(specifier) && parse(specifier) === specifier;
  if (text[start] === '"') return { start, end, text: JSON.stringify(specifier) };
  if (text[start] !== "'" && readsBackPlain) return { start, end, text: specifier };
  return { start, end, text: `'${specifier.replaceAll("'", "''")}'` };
}
