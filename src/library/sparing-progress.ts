import type { Progress } from '../host/task.ts';

const STEPS = 20;

/** Thins out progress events, so that a count is reported at most twenty times. */
export function sparingly(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = '';
  return (progress) => {
    const { stage, message, done = 0, total } = progress;
    const key = `${stage} ${total ? Math.floor((done * STEPS) / total) : message}`;
    if (key !== last) report(progress);
    last = key;
  };
}
