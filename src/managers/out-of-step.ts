import { sortedUnique } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';

/** Something in `file` that makes the manager's frozen install refuse the lock. */
export interface Mismatch {
  file: string;
  cause: string;
}

export function outOfStep(manager: string, lockfile: string, mismatches: Mismatch[]): Diagnostic[] {
  return mismatches.map(({ file, cause }) => ({
    code: 'lock-out-of-step',
    message: `${lockfile} is out of step with ${file}: ${cause}. Run \`${manager} install\` to mend it.`,
  }));
}

/** Compares a section of settings with the lock's copy of it. A written value of null agrees with any. */
export function sectionMismatches(
  noun: string,
  file: string,
  written: Map<string, string | null>,
  locked: Map<string, string>,
): Mismatch[] {
  return sortedUnique([...written.keys(), ...locked.keys()]).flatMap((key) => {
    const [wanted, held] = [written.get(key), locked.get(key)];
    if (held === undefined) return { file, cause: `it lacks the ${noun} ${key}` };
    if (wanted === undefined) return { file, cause: `it still has the ${noun} ${key}` };
    return wanted === null || wanted === held ? [] : { file, cause: `its ${noun} ${key} is ${held}, not ${wanted}` };
  });
}
