import SelectInput, { type IndicatorProps, type ItemProps } from 'ink-select-input';
import { type ReactNode, createContext, use, useState } from 'react';
import type { SessionEvent } from '../reducer.ts';
import { CURSOR_COLUMNS } from '../screens/layout.ts';
import type { Page } from '../screens/page.ts';
import { accent, line } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

const MenuPage = createContext<Page | null>(null);

/**
 * A single choice. The key table passes it up, down and enter, one at a time. It keeps a cursor of its own and can't be
 * told to move it, so a jump, a filter or a new height mounts it afresh.
 */
export function Menu({ page, dispatch }: { page: Page; dispatch: (event: SessionEvent) => void }): ReactNode {
  const { stops, current, layout, place } = page;
  const [own, setOwn] = useState({ cursor: current?.id, jumps: 0 });
  if (own.cursor !== current?.id) setOwn({ cursor: current?.id, jumps: own.jumps + 1 });
  return (
    <MenuPage value={page}>
      <SelectInput
        key={[own.jumps, layout.list.rows, place.filter, stops.length].join()}
        items={stops.map(({ id }) => ({ label: id, value: id }))}
        initialIndex={current ? stops.indexOf(current) : 0}
        limit={layout.list.rows}
        indicatorComponent={Indicator}
        itemComponent={Item}
        onHighlight={({ value }) => {
          setOwn({ ...own, cursor: value });
          dispatch({ type: 'menu-moved', id: value });
        }}
        onSelect={({ value }) => dispatch({ type: 'menu-chose', id: value })}
      />
    </MenuPage>
  );
}

function Indicator({ isSelected }: IndicatorProps): ReactNode {
  return <TextLine line={line(isSelected ? accent(' ❯ ') : '   ')} width={CURSOR_COLUMNS} />;
}

function Item({ label }: ItemProps): ReactNode {
  const page = use(MenuPage);
  const width = (page?.layout.list.columns ?? 0) - CURSOR_COLUMNS - 1;
  return <TextLine line={page?.stops.find(({ id }) => id === label)?.label(width, page.state) ?? []} width={width} />;
}
