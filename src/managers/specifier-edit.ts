import { type Node, parseTree } from 'jsonc-parser';
import type { TextFile } from '../host/files.ts';
import { malformed } from '../host/json.ts';

/** Replaces the string at `keys` in a JSON or YAML file. Every other byte stays. */
export async function withSpecifier(file: TextFile, keys: string[], specifier: string): Promise<string> {
  const edit = /\.ya?ml$/.test(file.path) ? await yamlEdit(file, keys, specifier) : jsonEdit(file, keys, specifier);
  return file.text.slice(0, edit.start) + edit.text + file.text.slice(edit.end);
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

function jsonEdit({ path, text }: TextFile, keys: string[], specifier: string): Edit {
  // A space stands in for the byte-order mark, so that offsets hold.
  const node = keys.reduce<Node | undefined>(
    (parent, key) => {
      const matches = parent?.children?.filter((property) => property.children?.[0]?.value === key) ?? [];
      if (matches.length > 1) throw malformed(path, `"${key}" is there twice, so it is not clear which to change`);
      return matches[0]?.children?.[1];
    },
    parseTree(text.replace(/^\uFEFF/, ' ')),
  );
  if (node?.type !== 'string') throw malformed(path, `it has no specifier at ${keys.join(' > ')}`);
  return { start: node.offset, end: node.offset + node.length, text: JSON.stringify(specifier) };
}

async function yamlEdit({ path, text }: TextFile, keys: string[], specifier: string): Promise<Edit> {
  const { isAlias, isScalar, parse, parseDocument } = await import('yaml');
  const node = parseDocument(text, { schema: 'failsafe' }).getIn(keys, true);
  if (!(isScalar(node) || isAlias(node)) || !node.range)
    throw malformed(path, `it has no specifier at ${keys.join(' > ')}`);

  const [start, end] = node.range;
  const readsBackPlain = /^[\w^~][^\s,#[\]{}]*$/.test(specifier) && parse(specifier) === specifier;
  if (text[start] === '"') return { start, end, text: JSON.stringify(specifier) };
  if (text[start] !== "'" && readsBackPlain) return { start, end, text: specifier };
  return { start, end, text: `'${specifier.replaceAll("'", "''")}'` };
}
