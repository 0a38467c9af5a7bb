import { type ReactNode, useState } from 'react';
import { CURSOR_COLUMNS } from '../screens/layout.ts';
import type { Page } from '../screens/page.ts';
import type { Entry } from '../screens/screen.ts';
import { type Line, accent, line, muted } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

/** Draws only the entries in view, so that a key costs the same with 20 rows and with 2,000. */
export function EntryList({ page, header }: { page: Page; header: Line | undefined }): ReactNode {
  const { entries, current, layout, place } = page;
  const { columns, rows } = layout.list;
  const height = rows - (header ? 1 : 0);
  const top = useWindow(current ? entries.indexOf(current) : 0, entries.length, height);
  const cursor = place.reading ? muted(' ❯ ') : accent(' ❯ ');
  const lead = (entry: Entry): Line => line(entry === current ? cursor : entry.isHeading ? ' ' : '   ');
  return (
    <>
      {header && <TextLine line={line('   ', header)} width={columns - 1} />}
      {entries.slice(top, top + height).map((entry) => (
        <TextLine
          key={entry.id}
          line={line(lead(entry), entry.label(columns - CURSOR_COLUMNS - 1, page.state))}
          width={columns - 1}
        />
      ))}
    </>
  );
}

/** The first row in view. It moves only when the cursor comes within a row of an edge. */
function useWindow(cursor: number, count: number, height: number): number {
  const [last, setLast] = useState(0);
  const margin = height > 2 ? 1 : 0;
  const following = Math.min(Math.max(last, cursor + margin + 1 - height), cursor - margin);
  const top = Math.max(0, Math.min(following, count - height));
  if (top !== last) setLast(top);
  return top;
}
