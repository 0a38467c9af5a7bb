import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Node, applyEdits, createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser';
import { type TextFile, writeFileAtomically } from '../../host/files.ts';
import { malformed } from '../../host/json.ts';
import { withoutBom } from '../../host/text-form.ts';
import { type InstallRoot, projectPath } from '../install-root.ts';
import { CONFIG_FILE, configFileOf, parseProjectConfig } from './config.ts';
import type { HoldEntry } from './holds.schema.ts';

/** Sets one hold, or with no entry removes it. The rest of the file stays as it was saved. */
export async function writeHold(root: InstallRoot, name: string, entry: HoldEntry | undefined): Promise<void> {
  const file: TextFile = configFileOf(root) ?? { path: projectPath(root, CONFIG_FILE), text: '{\n}\n' };
  const body = withoutBom(file.text);
  const text = file.text.slice(0, -body.length) + (entry ? withEntry(body, name, entry) : withoutEntry(body, name));
  const { holds = {} } = parseProjectConfig({ ...file, text });
  if (!isDeepStrictEqual(Object.hasOwn(holds, name) ? holds[name] : undefined, entry))
    throw malformed(file.path, `"holds" or "${name}" is there twice, so it is not clear which to change`);
  await writeFileAtomically(resolve(root.directory, CONFIG_FILE), text);
}

/** Inserts the entry by hand, because jsonc-parser would reformat the neighbouring lines. */
function withEntry(text: string, name: string, entry: HoldEntry): string {
  const tree = parseTree(text) as Node;
  const holds = findNodeAtLocation(tree, ['holds']);
  const old = holds && findNodeAtLocation(holds, [name]);
  const parent = holds ?? tree;
  const last = parent.children?.at(-1);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const isOneLine = /^.*"/.test(text.slice((last ? parent : tree).offset));
  const lineAt = (depth: number): string => (isOneLine ? ' ' : (/\r?\n/.exec(text)?.[0] ?? '\n') + unit.repeat(depth));
  const fields = Object.entries(entry).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  const value = `{ ${fields.join(', ')} }`;
  if (old) return applyEdits(text, [{ offset: old.offset, length: old.length, content: value }]);

  const depth = holds ? 2 : 1;
  const property = `${JSON.stringify(name)}: ${value}`;
  const added = lineAt(depth) + (holds ? property : `"holds": {${lineAt(2)}${property}${lineAt(1)}}`);
  const closing = parent.offset + parent.length - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const comma = last && !hasTrailingComma ? last.offset + last.length : null;
  const head = comma === null ? text.slice(0, end) : `${text.slice(0, comma)},${text.slice(comma, end)}`;
  return head + added + (hasTrailingComma ? ',' : '') + (end === closing ? lineAt(depth - 1) : '') + text.slice(end);
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Removes the entry by hand, because jsonc-parser would also remove the comments around it. */
function withoutEntry(text: string, name: string): string {
  const property = findNodeAtLocation(parseTree(text) as Node, ['holds', name])?.parent;
  if (!property) return text;
  const previous = property.parent?.children?.findLast(({ offset }) => offset < property.offset);
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const end = property.offset + property.length;
  // The line break before the entry goes too. But if something follows the entry, the break stays, or a comment on the
  // line before would swallow it.
  const blank = /^,?[ \t]*\r?\n/.test(text.slice(end)) ? /(?:\r?\n)?[ \t]*$/ : /[ \t]*$/;
  const start = text.slice(0, property.offset).replace(blank, '').length;
  return applyEdits(text, [
    { offset: start, length: end - start, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}
