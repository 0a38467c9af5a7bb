import type { TextFile } from '../../host/files.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { Edit } from './repair.schema.ts';
import { withImports, withMoves, withoutUnusedImports } from './syntax/imports.ts';
import { type Splice, parseSource, spliced } from './syntax/source-file.ts';

/** The file's text with any choice of its repairs. Of two that exclude each other, the first is made. */
export function withRepairs({ path, text }: TextFile, repairs: readonly Edit[]): string {
  const made: Edit[] = [];
  for (const repair of repairs) if (!made.some((other) => collide(other, repair))) made.push(repair);
  if (made.length === 0) return text;
  const { splices, moves, imports } = combined(made);
  const body = withoutBom(text);
  const bom = text.slice(0, text.length - body.length);
  const edited = parseSource(path, spliced({ text }, splices).slice(bom.length));
  return bom + withoutUnusedImports(withImports(withMoves(edited, moves), imports), parseSource(path, body)).text;
}

/** Several edits as one. What more than one of them does is done once. */
export function combined(edits: readonly Edit[]): Edit {
  const once = <T>(items: T[]): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  return {
    splices: once(edits.flatMap(({ splices }) => splices)),
    moves: once(edits.flatMap(({ moves }) => moves)),
    imports: once(edits.flatMap(({ imports }) => imports)),
  };
}

export function collide(left: Edit, right: Edit): boolean {
  const same = (one: object, other: object): boolean => JSON.stringify(one) === JSON.stringify(other);
  const overlap = (one: Splice, other: Splice): boolean => one.start < other.end && other.start < one.end;
  return (
    left.splices.some((one) => right.splices.some((other) => overlap(one, other) && !same(one, other))) ||
    left.moves.some((one) => right.moves.some((other) => same(one.from, other.from) && !same(one.to, other.to)))
  );
}
