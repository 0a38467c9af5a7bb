import type { Identifier } from '@babel/types';
import { GLOBALS, UNKNOWN_GLOBALS } from '../../../impact/symbolic/global-names.ts';
import type { Edit } from '../repair.schema.ts';
import { loadsIn } from './loads.ts';
import { type SourceFile, type Splice, endOf, inserting, spliced, startOf, textOf } from './source-file.ts';

// New text can mean something else because of what stands around it.

/** A line that starts so continues the one above, unless that ends in a semicolon. */
export const CONTINUES_LINE = /^[([`+/-]/;

/** The splices, with a semicolon before each statement that they would join to the one above. */
export function withSemicolons(file: SourceFile, splices: Splice[]): Splice[] {
  const guards = file.paths.flatMap(({ node, parent }) => {
    const start = startOf(node);
    if (node.type !== 'ExpressionStatement' || !splices.some((one) => one.start === start)) return [];
    const siblings = Object.values(parent?.node ?? {}).find((list) => Array.isArray(list) && list.includes(node));
    const above = siblings?.[siblings.indexOf(node) - 1];
    const edited = spliced(
      file,
      splices.filter((one) => one.start >= start),
    );
    return above && !textOf(file, above).endsWith(';') && CONTINUES_LINE.test(edited.slice(start))
      ? inserting(start, ';')
      : [];
  });
  return [...guards, ...splices];
}

/** Whether a variable of the project hides an import at a place where the edit writes its name. */
export function isHidden(file: SourceFile, { splices, imports }: Pick<Edit, 'splices' | 'imports'>): boolean {
  const loaded = loadsIn(file).flatMap(({ taken }) => taken.flatMap(({ references }) => references));
  const imported = new Set(
    loaded.map((path) => path.node.type === 'Identifier' && file.scopes.bindingOf(path.node, path)),
  );
  return imports.some(({ name, local = name }) =>
    splices.some(({ start, text }) => {
      const around = file.paths.findLast(({ node }) => startOf(node) <= start && start < endOf(node));
      const isWritten = text.split(/[^\w$]+/).includes(local);
      const binding = around && file.scopes.bindingOf({ type: 'Identifier', name: local } as Identifier, around);
      return isWritten && binding !== undefined && binding.scope.type !== 'Program' && !imported.has(binding);
    }),
  );
}

/** A name that only the edited file reads, and that neither it nor the runtime has. In JavaScript no check would object. */
export function undeclaredIn(edited: SourceFile, original: SourceFile): string | undefined {
  const known = new Set([
    ...original.scopes.freeNames,
    ...`${GLOBALS} ${UNKNOWN_GLOBALS} globalThis process require`.split(' '),
  ]);
  return edited.scopes.freeNames.find((name) => !known.has(name));
}
