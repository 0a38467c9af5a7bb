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

// Most palettes' cyan and yellow fade into white.
const ON_LIGHT: Partial<Record<Tone, TextProps['color']>> = { accent: 'blue', warning: 'magenta' };

/** Ink ignores NO_COLOR, so it is honoured here. Weight stays: it is not colour. */
export function styleOf(tone: Tone): TextProps {
  if (process.env.NO_COLOR) return { ...TONES[tone], color: undefined };
  const color = hasLightBackground() && ON_LIGHT[tone];
  return color ? { ...TONES[tone], color } : TONES[tone];
}

/** COLORFGBG ends in the background's place in the palette, where 7 and 15 are the whites. */
function hasLightBackground(): boolean {
  return /;(?:7|15)$/.test(process.env.COLORFGBG ?? '');
}
