import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { SessionEvent } from '../reducer.ts';
import { CURSOR_COLUMNS } from '../screens/layout.ts';
import { type Page, lastScroll, pageOf } from '../screens/page.ts';
import { screenName } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import { line, muted } from '../text/line.ts';
import { EntryList } from './entry-list.tsx';
import { Menu } from './menu.tsx';
import { TextLine } from './text-line.tsx';

/** The list and the detail, between two rules. */
export function Panes({ state, dispatch }: { state: State; dispatch: (event: SessionEvent) => void }): ReactNode {
  const page = pageOf(state);
  const { arrangement, list, detail } = page.layout;
  const { columns } = state.view.size;
  const isBeside = arrangement === 'beside';
  const scroll = Math.min(page.place.scroll, lastScroll(page));
  const header = page.screen.header?.(state, list.columns - CURSOR_COLUMNS - 1);
  const rule = (joint: string, remark: string = ''): ReactNode => (
    <Rule width={columns} joint={isBeside ? { at: list.columns, glyph: joint } : undefined} remark={remark} />
  );
  return (
    <>
      {rule('┬', scroll > 0 ? `↑ ${scroll} more` : '')}
      <Box flexDirection={isBeside ? 'row' : 'column'}>
        {arrangement !== 'detail-only' && (
          <Box key={screenName(state)} flexDirection="column" width={list.columns} height={list.rows}>
            {page.screen.isMenu ? <Menu page={page} dispatch={dispatch} /> : <EntryList page={page} header={header} />}
          </Box>
        )}
        {arrangement === 'stacked' && rule('')}
        <Box flexDirection="column" height={detail.rows} paddingLeft={1} {...(isBeside && DIVIDER)}>
          {page
            .detail()
            .slice(scroll, scroll + detail.rows)
            .map((each, index) => (
              <TextLine key={index} line={each} width={detail.columns} />
            ))}
        </Box>
      </Box>
      {rule('┴', moreBelow(page, scroll))}
    </>
  );
}

const DIVIDER = {
  borderStyle: 'single',
  borderDimColor: true,
  borderTop: false,
  borderRight: false,
  borderBottom: false,
} as const;

function moreBelow(page: Page, scroll: number): string {
  const hidden = lastScroll(page) - scroll;
  return hidden > 0 ? `↓ ${hidden} more${page.current && !page.place.reading ? ' · tab' : ''}` : '';
}

function Rule({
  width,
  joint,
  remark,
}: {
  width: number;
  joint?: { at: number; glyph: string };
  remark: string;
}): ReactNode {
  const start = joint ? '─'.repeat(joint.at) + joint.glyph : '';
  const end = remark && ` ${remark} ─`;
  return (
    <Box aria-label={remark} aria-hidden={remark === ''}>
      <TextLine line={line(muted(start.padEnd(width - end.length, '─') + end))} width={width} />
    </Box>
  );
}
