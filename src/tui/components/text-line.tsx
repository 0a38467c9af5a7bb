import { Text } from 'ink';
import { type ReactNode, memo } from 'react';
import { type Line, clipped } from '../text/line.ts';
import { theme } from '../text/theme.ts';

interface Props {
  line: Line;
  width: number;
}

/** One row, cut to its width here because Ink's own truncation overruns on wide characters. */
export const TextLine = memo(function TextLine({ line, width }: Props): ReactNode {
  const paint = theme();
  const painted = clipped(line, width).map(({ text, tone }) => paint[tone](text));
  return <Text>{painted.join('') || ' '}</Text>;
}, isSame);

function isSame(a: Props, b: Props): boolean {
  const matches = a.line.every(({ text, tone }, index) => text === b.line[index]?.text && tone === b.line[index]?.tone);
  return matches && a.width === b.width && a.line.length === b.line.length;
}
