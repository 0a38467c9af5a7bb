import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import type { SessionEvent } from '../reducer.ts';
import { SMALLEST, isTooSmall } from '../screens/layout.ts';
import { pageOf } from '../screens/page.ts';
import type { State } from '../state/state.ts';
import { line, wholeParts } from '../text/line.ts';
import { KeyBar } from './key-bar.tsx';
import { Panes } from './panes.tsx';
import { StatusLine } from './status-line.tsx';
import { StepBar } from './step-bar.tsx';
import { TextLine } from './text-line.tsx';

/** The one frame of every screen: steps, a summary, list and detail, status, keys. */
export function App({ state, dispatch }: { state: State; dispatch: (event: SessionEvent) => void }): ReactNode {
  const { columns, rows } = state.view.size;
  if (isTooSmall(state.view.size)) {
    return (
      <Box width={columns} flexDirection="column">
        <Text bold>This terminal is too small.</Text>
        <Text>{`apm needs ${SMALLEST.columns}x${SMALLEST.rows}, and has ${columns}x${rows}.`}</Text>
        <Text>Enlarge it, or press q to quit.</Text>
      </Box>
    );
  }
  return (
    <Box width={columns} flexDirection="column">
      <StepBar state={state} />
      <TextLine line={line(' ', wholeParts(pageOf(state).screen.summary(state), columns - 2))} width={columns - 1} />
      <Panes state={state} dispatch={dispatch} />
      <StatusLine state={state} />
      <KeyBar state={state} />
    </Box>
  );
}
