import { Text } from 'ink';
import { type ReactNode, memo } from 'react';
import { type Line, clipped } from '../text/line.ts';
import { styleOf } from '../text/theme.ts';

interface Props {
  line: Line;
  width: number;
}

/** One row, cut to its width here because Ink's own truncation overruns on wide characters. */
export const TextLine = memo(function TextLine({ line, width }: Props): ReactNode {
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
}, isSame);

function isSame(a: Props, b: Props): boolean {
  const matches = a.line.every(({ text, tone }, index) => text === b.line[index]?.text && tone === b.line[index]?.tone);
  return matches && a.width === b.width && a.line.length === b.line.length;
}
