import chalk from 'chalk';

type Paint = (text: string) => string;

const plain: Paint = (text) => text;

// Only the terminal's own named colours, which its owner has made readable on their background.
const TONES = {
  plain,
  strong: chalk.bold,
  muted: chalk.dim,
  accent: chalk.bold.cyan,
  good: chalk.green,
  warning: chalk.yellow,
  bad: chalk.red,
  caret: chalk.inverse,
} satisfies Record<string, Paint>;

export type Tone = keyof typeof TONES;

// Most palettes' cyan and yellow fade into white.
const ON_LIGHT = { ...TONES, accent: chalk.bold.blue, warning: chalk.magenta };

// Weight stays: it is not colour.
const WITHOUT_COLOUR = { ...TONES, accent: chalk.bold, good: plain, warning: plain, bad: plain };

/** Chalk ignores NO_COLOR. COLORFGBG ends in the background's place in the palette, where 7 and 15 are the whites. */
export function theme(): Record<Tone, Paint> {
  if (process.env.NO_COLOR) return WITHOUT_COLOUR;
  return /;(?:7|15)$/.test(process.env.COLORFGBG ?? '') ? ON_LIGHT : TONES;
}
