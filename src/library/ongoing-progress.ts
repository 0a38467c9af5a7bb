import type { Progress } from '../host/task.ts';

/** Stages overlap. When one finishes, this reports the latest that has not, so that a wait never shows work that is over. */
export function ongoing(report: (progress: Progress) => void): (progress: Progress) => void {
  const unfinished = new Map<string, Progress>();
  return (progress) => {
    const { stage, done = 0, total } = progress;
    if (total === undefined) return report(progress);
    unfinished.delete(stage);
    if (done < total) unfinished.set(stage, progress);
    report([...unfinished.values()].at(-1) ?? progress);
  };
}
