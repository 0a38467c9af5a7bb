import { sortedBy } from '../../host/collections.ts';
import type { Element } from '../../inspect/protocol.schema.ts';
import { ALL_PACKAGES, type InspectorState, WORKSPACES } from './inspector-state.ts';

/** An element at one place in the tree. A package that several others need has a row under each. */
export interface TreeRow {
  id: string;
  parent: string | null;
  depth: number;
  element: Element;
  isOpen: boolean;
}

type Shape = Pick<InspectorState, 'branches' | 'open' | 'isFlat' | 'bySize'>;

let last: (Shape & { rows: TreeRow[] }) | undefined;

export function rowId(...elementIds: string[]): string {
  return elementIds.join('\0');
}

export function topBranch({ isFlat }: Shape): string {
  return isFlat ? ALL_PACKAGES : WORKSPACES;
}

/** The rows in view. They are worked out again only when the tree's shape changes, and not as the cursor moves. */
export function treeRows({ branches, open, isFlat, bySize }: Shape): TreeRow[] {
  const shape = { branches, open, isFlat, bySize };
  if (last?.branches !== branches || last.open !== open || last.isFlat !== isFlat || last.bySize !== bySize)
    last = { ...shape, rows: rowsUnder(shape, topBranch(shape), null, 0) };
  return last.rows;
}

function rowsUnder(shape: Shape, branch: string, parent: string | null, depth: number): TreeRow[] {
  const elements = shape.branches.get(branch)?.elements ?? [];
  const ordered = shape.bySize
    ? sortedBy(
        elements,
        ({ kind }) => Number(kind === 'file'),
        ({ bytes }) => -(bytes.inclusive.value ?? -1),
      )
    : elements;
  return ordered.flatMap((element) => {
    const id = parent === null ? element.id : rowId(parent, element.id);
    const isOpen = element.hasChildren && shape.open.has(id);
    return [{ id, parent, depth, element, isOpen }, ...(isOpen ? rowsUnder(shape, element.id, id, depth + 1) : [])];
  });
}
