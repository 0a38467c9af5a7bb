import type { Node } from '@babel/types';
import { sortedBy } from '../../../host/collections.ts';
import { attempt } from '../../../host/errors.ts';
import { scriptsIn } from '../../../usage/analyzers.ts';
import { cleanTreeOf } from '../../../usage/syntax/parse.ts';
import { Scopes } from '../../../usage/syntax/scopes.ts';
import { type Path, walk } from '../../../usage/syntax/tree.ts';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A source file without its byte-order mark, parsed. Offsets in the nodes are offsets in `text`. */
export interface SourceFile {
  path: string;
  text: string;
  /** Every node, in source order. None where the file does not parse cleanly. */
  paths: Path[];
  scopes: Scopes;
}

export function parseSource(path: string, text: string): SourceFile {
  const programs = (attempt(() => scriptsIn(path, text)) ?? []).map(cleanTreeOf);
  const walked: Path[] = [];
  // The check reports a file that does not parse. Editing it would be guessing.
  if (programs.every((one) => one !== null)) for (const program of programs) walk(program, (one) => walked.push(one));
  let scopes: Scopes | undefined;
  return {
    path,
    text,
    paths: walked.toSorted((left, right) => startOf(left.node) - startOf(right.node)),
    get scopes(): Scopes {
      return (scopes ??= scopesOf(walked));
    },
  };
}

function scopesOf(walked: Path[]): Scopes {
  const scopes = new Scopes();
  for (const path of walked) scopes.add(path);
  return scopes;
}

export function startOf(node: Node): number {
  return node.start ?? 0;
}

export function endOf(node: Node): number {
  return node.end ?? 0;
}

export function textOf({ text }: SourceFile, node: Node): string {
  return text.slice(startOf(node), endOf(node));
}

/** The way to a node that another holds directly. */
export function childOf(parent: Path, node: Node): Path {
  const [key = ''] = Object.entries(parent.node).find(([, value]) => [value].flat().includes(node)) ?? [];
  return { node, parent, key };
}

/** A node and all that it holds, in source order. */
export function nodesIn({ paths }: SourceFile, node: Node): Path[] {
  let [low, high] = [0, paths.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(paths[middle]?.node ?? node) < startOf(node)) low = middle + 1;
    else high = middle;
  }
  while (high < paths.length && startOf(paths[high]?.node ?? node) < endOf(node)) high++;
  const near = paths.slice(low, high);
  return near.slice(near.findIndex((path) => path.node === node));
}

export function touches({ loc }: Node, lines: number[]): boolean {
  return lines.some((line) => loc && loc.start.line <= line && line <= loc.end.line);
}

export function replacing(node: Node, text: string): Splice {
  return { start: startOf(node), end: endOf(node), text };
}

export function inserting(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

export function removing(start: number, end: number): Splice {
  return { start, end, text: '' };
}

export function lineAt({ text }: SourceFile, line: number): { start: number; text: string } {
  const found = [...text.matchAll(/^.*(?:\r\n|[^]|$)/gm)][line - 1];
  return { start: found?.index ?? 0, text: found?.[0] ?? '' };
}

export function lineBreakOf({ text }: SourceFile): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function indentAt({ text }: SourceFile, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.slice(0, offset).lastIndexOf('\n') + 1))?.[0] ?? '';
}

/** A string in the quotes of the file's first one. */
export function quotedIn(file: SourceFile, text: string): string {
  const first = file.paths.find(
    ({ node, parent }) => node.type === 'StringLiteral' && parent?.node.type !== 'JSXAttribute',
  );
  const isDouble = (first && textOf(file, first.node).startsWith('"')) || /['\\\n]/.test(text);
  return isDouble ? JSON.stringify(text) : `'${text}'`;
}

/** The text with splices that don't overlap. Insertions at one place keep their order, and every other character stays. */
export function spliced({ text }: { text: string }, splices: Splice[]): string {
  return sortedBy(
    splices,
    ({ start }) => start,
    ({ end }) => end,
  ).reduceRight((result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end), text);
}
