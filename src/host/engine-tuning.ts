// V8 optimises and collects on background threads, which take cores from the workers. An analysis passes through much code
// that is only hot for a moment, so a third of its processor time went there.

/** How often code must run to be optimised. V8 refuses a flag that it does not know, so other releases get none. */
const THRESHOLDS: Record<number, { flag: string; usual: number }> = {
  20: { flag: '--interrupt-budget', usual: 67_584 },
  22: { flag: '--invocation-count-for-turbofan', usual: 3000 },
  24: { flag: '--invocation-count-for-turbofan', usual: 3000 },
};

let mayTune = false;

/** The flags of V8 for a process that analyses, or else their usual values. */
export function engineFlags(isTuned: boolean = true): string[] {
  const threshold = THRESHOLDS[parseInt(process.versions.node)];
  const switches = ['turbo-inlining', 'parallel-scavenge'].map((name) => `--${isTuned ? 'no-' : ''}${name}`);
  return threshold ? [...switches, `${threshold.flag}=${threshold.usual * (isTuned ? 10 : 1)}`] : [];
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
