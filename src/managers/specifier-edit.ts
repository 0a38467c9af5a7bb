import { type Node, parseTree } from 'jsonc-parser';
import type { TextFile } from '../host/files.ts';
import { malformed } from '../host/json.ts';
import type { Edit } from './yaml-edit.ts';

/** Replaces the string at `keys` in a JSON or YAML file. Every other byte stays. */
export async function withSpecifier(file: TextFile, keys: string[], specifier: string): Promise<string> {
  const edit = /\.ya?ml$/.test(file.path)
    ? (await import('./yaml-edit.ts')).yamlEdit(file, keys, specifier)
    : jsonEdit(file, keys, specifier);
  return file.text.slice(0, edit.start) + edit.text + file.text.slice(edit.end);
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
