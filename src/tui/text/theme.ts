import type { TextProps } from 'ink';

// Only the terminal's own named colours, which its owner has made readable on their background.
const TONES = {
  plain: {},
  strong: { bold: true },
  muted: { dimColor: true },
  accent: { color: 'cyan', bold: true },
  good: { color: 'green' },
  warning: { color: 'yellow' },
  bad: { color: 'red' },
  caret: { inverse: true },
} satisfies Record<string, TextProps>;

export type Tone = keyof typeof TONES;

/** Ink ignores NO_COLOR, so it is honoured here. Weight stays: it is not colour. */
export function styleOf(tone: Tone): TextProps {
  return process.env.NO_COLOR ? { ...TONES[tone], color: undefined } : TONES[tone];
}
