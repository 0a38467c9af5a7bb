import { type Node, parseTree } from 'jsonc-parser';
import { compareText } from '../host/collections.ts';
import type { TextFile } from '../host/files.ts';
import { malformed } from '../host/json.ts';
import type { YamlSplice } from './yaml-edit.ts';

/** Replaces the string at `keys` in a JSON or YAML file. Every other byte stays. */
export async function withSpecifier(file: TextFile, keys: string[], specifier: string): Promise<string> {
  const edit = /\.ya?ml$/.test(file.path)
    ? (await import('./yaml-edit.ts')).yamlEdit(file, keys, specifier)
    : jsonEdit(file, keys, specifier);
  return file.text.slice(0, edit.start) + edit.text + file.text.slice(edit.end);
}

/** Adds a dependency to a section that has others, in order and laid out as they are. One that is there stays. */
export function withDependency(file: TextFile, section: string, name: string, specifier: string): string {
  const { path, text } = file;
  const node = nodeAt(file, [section]);
  const entries = node?.type === 'object' ? (node.children ?? []) : [];
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) throw malformed(path, `it has no ${section} to add ${name} to`);
  if (nodeAt(file, [section, name])) return text;
  const [key, value] = first.children as [Node, Node];
  const space = text.slice(text.slice(0, first.offset).trimEnd().length, first.offset);
  const entry = JSON.stringify(name) + text.slice(key.offset + key.length, value.offset) + JSON.stringify(specifier);
  const next = entries.find(({ children }) => compareText(String(children?.[0]?.value), name) > 0);
  const at = next?.offset ?? last.offset + last.length;
  return text.slice(0, at) + (next ? `${entry},${space}` : `,${space}${entry}`) + text.slice(at);
}

function jsonEdit(file: TextFile, keys: string[], specifier: string): YamlSplice {
  const node = nodeAt(file, keys);
  if (node?.type !== 'string') throw malformed(file.path, `it has no specifier at ${keys.join(' > ')}`);
  return { start: node.offset, end: node.offset + node.length, text: JSON.stringify(specifier) };
}

function nodeAt({ path, text }: TextFile, keys: string[]): Node | undefined {
  // A space stands in for the byte-order mark, so that offsets hold.
  return keys.reduce<Node | undefined>(
    (parent, key) => {
      const matches = parent?.children?.filter((property) => property.children?.[0]?.value === key) ?? [];
      if (matches.length > 1) throw malformed(path, `"${key}" is there twice, so it is not clear which to change`);
      return matches[0]?.children?.[1];
    },
    parseTree(text.replace(/^\uFEFF/, ' ')),
  );
}
