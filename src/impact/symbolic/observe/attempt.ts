import type { Machine } from '../machine.ts';
import { sketchOf } from '../operators.ts';
import { get } from '../properties.ts';
import type { Source } from '../scope.ts';
import { Shape, Thrown, UNKNOWN, type Value } from '../values.ts';

/** Says where code must run. A mere mention, as of what browsers support, does not. */
const BROWSER_AS_PLACE =
  /\b(?:in|on|for|from|outside|of|requires?|needs?) (?:an? |the )?(?:web )?browser|browsers?[- ](?:only|environment|context)|non-browser|\b(?:window|DOM)\b/i;

export interface Attempt {
  result: Value;
  /** Set only for a `throw` in a package that nothing assumed led to. */
  thrown?: Thrown;
}

/** Follows one step of the project's code into a package. What throws there gives an unknown, and the project goes on. */
export function attempt(m: Machine, work: () => Value): Attempt {
  const { budget } = m;
  const { guesses } = budget;
  try {
    return { result: work(), thrown: undefined };
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    const source = error.at?.source;
    const isProved =
      source?.target !== undefined && budget.isReliable(source, guesses) && !mayWantBrowser(m, error, source);
    return { result: UNKNOWN, thrown: isProved ? error : undefined };
  }
}

/** Packages are followed as Node would load them. A `TypeError` is about the arguments, wherever the code runs. */
function mayWantBrowser(m: Machine, thrown: Thrown, source: Source): boolean {
  const isAboutArguments = thrown.value instanceof Shape && thrown.value.proto?.host === TypeError.prototype;
  return BROWSER_AS_PLACE.test(thrownMessageOf(m, thrown)) || (m.budget.hasAssumedNode(source) && !isAboutArguments);
}

export function thrownMessageOf(m: Machine, { value }: Thrown): string {
  return sketchOf(value instanceof Shape ? get(m, value, 'message') : value);
}
