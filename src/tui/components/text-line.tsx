import { Text } from 'ink';
import type { ReactNode } from 'react';
import { type Line, clipped } from '../text/line.ts';
import { styleOf } from '../text/theme.ts';

/** One row, cut to its width here because Ink's own truncation overruns on wide characters. */
export function TextLine({ line, width }: { line: Line; width: number }): ReactNode {
  if (line.length === 0) return <Text> </Text>;
  return (
    <Text>
      {clipped(line, width).map(({ text, tone }, index) =>
        tone === 'plain' ? (
          text
        ) : (
          <Text key={index} {...styleOf(tone)}>
            {text}
          </Text>
        ),
      )}
    </Text>
  );
}
