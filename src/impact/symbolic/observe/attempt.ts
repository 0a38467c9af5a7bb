import type { Machine } from '../machine.ts';
import { sketchOf } from '../operators.ts';
import { get } from '../properties.ts';
import type { Source } from '../scope.ts';
import { Shape, Thrown, UNKNOWN, type Value } from '../values.ts';

/** Matches an error message that demands a browser, but not one that just mentions browsers. */
const BROWSER_AS_PLACE =
  /\b(?:in|on|for|from|outside|of|requires?|needs?) (?:an? |the )?(?:web )?browser|browsers?[- ](?:only|environment|context)|non-browser|\b(?:window|DOM)\b/i;

export interface Attempt {
  result: Value;
  /** Set only if a package threw, and the interpreter made no guess on the way there. */
  thrown?: Thrown;
  /** A package threw after a guess, which may be all that led there. */
  doubted?: Thrown;
}

/**
 * Interprets one step from the project's code into a package. If the package throws, the result is unknown and the
 * project's code continues.
 */
export function attempt(m: Machine, work: () => Value): Attempt {
  const { budget } = m;
  const { guesses } = budget;
  try {
    return { result: work() };
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    const source = error.at?.source;
    if (source?.target === undefined || mayWantBrowser(m, error, source)) return { result: UNKNOWN };
    return budget.isReliable(source, guesses)
      ? { result: UNKNOWN, thrown: error }
      : { result: UNKNOWN, doubted: error };
  }
}

/** Unknown where a getter throws. */
export function memberOf(m: Machine, owner: Value, key: string): Value {
  return attempt(m, () => get(m, owner, key)).result;
}

/**
 * Packages are interpreted as if in Node, so browser code may throw for that reason alone. A `TypeError` is taken to be
 * about the arguments.
 */
function mayWantBrowser(m: Machine, thrown: Thrown, source: Source): boolean {
  const isAboutArguments = thrown.value instanceof Shape && thrown.value.proto?.host === TypeError.prototype;
  return BROWSER_AS_PLACE.test(thrownMessageOf(m, thrown)) || (m.budget.hasAssumedNode(source) && !isAboutArguments);
}

export function thrownMessageOf(m: Machine, { value }: Thrown): string {
  return sketchOf(value instanceof Shape ? get(m, value, 'message') : value);
}
