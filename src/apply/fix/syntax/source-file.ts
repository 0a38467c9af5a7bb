import type { Node } from '@babel/types';
import { sortedBy } from '../../../host/collections.ts';
import { scriptsIn } from '../../../usage/analyzers.ts';
import { parseScript } from '../../../usage/syntax/parse.ts';
import { Scopes } from '../../../usage/syntax/scopes.ts';
import { type Path, walk } from '../../../usage/syntax/tree.ts';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A source file without its byte-order mark, parsed. Offsets in the nodes are offsets in `text`. */
export interface SourceFile {
  text: string;
  /** Every node, in source order. None where the file does not parse cleanly. */
  paths: Path[];
  scopes: Scopes;
}

export function parseSource(path: string, text: string): SourceFile {
  const scopes = new Scopes();
  const paths: Path[] = [];
  try {
    for (const script of scriptsIn(path, text)) {
      const { program, error } = parseScript(script);
      if (error) throw error;
      walk(program, (visited) => {
        scopes.add(visited);
        paths.push(visited);
      });
    }
  } catch {
    // The check reports such a file. Editing it would be guessing.
    return { text, paths: [], scopes };
  }
  return { text, paths: sortedBy(paths, ({ node }) => startOf(node)), scopes };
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

export function touches({ loc }: Node, lines: number[]): boolean {
  return lines.some((line) => loc && loc.start.line <= line && line <= loc.end.line);
}

export function replacing(node: Node, text: string): Splice {
  return { start: startOf(node), end: endOf(node), text };
}

export function inserting(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

/** The text with splices that don't overlap. Every other character stays. */
export function spliced({ text }: SourceFile, splices: Splice[]): string {
  return sortedBy(splices, ({ start }) => -start).reduce(
    (result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end),
    text,
  );
}
