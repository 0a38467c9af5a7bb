import { plainLine } from '../host/plain-text.ts';
import type { Progress } from '../host/task.ts';

const CLEAR_LINE = '\r\u001B[K';

/** One line on stderr that each event replaces. Where stderr is not a terminal, nothing is shown. */
export function progressLine(): { show: (progress: Progress) => void; clear: () => void } {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return { show: () => undefined, clear: () => undefined };
  return {
    show({ message, done, total }) {
      const line = plainLine(total === undefined ? message : `${message} ${done ?? 0}/${total}`);
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    },
    clear: () => void stderr.write(CLEAR_LINE),
  };
}
