// V8 optimises and collects on background threads, which take cores from the workers. An analysis passes through much code
// that is only hot for a moment, so a third of its processor time went there.

/**
 * For each release of Node, how often code must run to be optimised. From 24 on, V8 has a cheaper tier for such code.
 * V8 refuses a flag that it does not know, so other releases get none.
 */
const THRESHOLDS: Record<number, Record<string, number>> = {
  20: { 'interrupt-budget': 67_584 },
  22: { 'invocation-count-for-turbofan': 3000 },
  24: {},
};

let mayTune = false;

/** The flags of V8 for a process that analyses, or else their usual values. */
export function engineFlags(isTuned: boolean = true): string[] {
  const thresholds = THRESHOLDS[parseInt(process.versions.node)];
  if (!thresholds) return [];
  return [
    ...['turbo-inlining', 'parallel-scavenge'].map((name) => `--${isTuned ? 'no-' : ''}${name}`),
    ...Object.entries(thresholds).map(([name, usual]) => `--${name}=${usual * (isTuned ? 10 : 1)}`),
  ];
}

/** Says that this process is apm's own. A program that only imports the library keeps its flags. */
export function allowEngineTuning(): void {
  mayTune = true;
}

/** V8 refuses saved bytecode under other flags. So this waits for an analysis, and is undone before bytecode is saved. */
export function tuneEngine(): void {
  if (!mayTune) return;
  mayTune = false;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  const set = (isTuned: boolean): void => engineFlags(isTuned).forEach((flag) => setFlagsFromString(flag));
  set(true);
  process.prependListener('exit', () => set(false));
}
