import { groupBy, uniqueBy } from '../../host/collections.ts';
import { cleanTreeOf } from '../../usage/syntax/parse.ts';
import type { Skip } from '../detection.ts';
import type { Side } from '../job.ts';
import { Machine } from '../symbolic/machine.ts';
import { fromData } from '../symbolic/models/primitives.ts';
import { attempt } from '../symbolic/observe/attempt.ts';
import { get, set } from '../symbolic/properties.ts';
import { BLURRED, type Picture, pictureOf } from '../symbolic/rehearsal.ts';
import type { Workspace } from '../workspace.ts';
import { isBlurred, isEmpty, pictureText } from './pictures.ts';
import { PackageSources } from './sources.ts';

/** An expression of the project, to interpret with one name of today's version and with others of the new one. */
export interface Sampling {
  file: string;
  target: string;
  /** Code that sets the global `sampled` to a function, cut where the name goes. */
  script: string[];
  name: string;
  rivals: string[];
  /** Lists of arguments for that function. */
  inputs: unknown[][];
}

/** A rival that gave today's result for every input. */
export interface Match {
  rival: string;
  inputs: number;
  /** How many different results there were, other than empty ones and the input itself. */
  variety: number;
  example: string;
}

export interface SamplingResult {
  /** For each sampling of the job's files, by its index. */
  matches: [index: number, found: Match[]][];
  skipped: Skip[];
}

interface Run {
  input: unknown[];
  result: Picture;
  /** The result, the arguments afterwards, and whether the package's state changed. Equal text means equal values. */
  text: string;
}

type Sampled = (input: unknown[]) => Run | undefined;

const MOST_RUNS = 60;

/** Finds the rivals that do what today's name does. No code runs: both versions are interpreted. */
export function sampleNames(workspace: Workspace, samplings: Sampling[]): SamplingResult {
  const sources = new PackageSources(workspace);
  const machines = { before: new Machine(sources.hostFor('before')), after: new Machine(sources.hostFor('after')) };

  function prepared(side: Side, { file, target, script }: Sampling, name: string): Sampled {
    const [m, text] = [machines[side], script.join(name)];
    const own = sources.ofProject(workspace.pathOf(file));
    const program = cleanTreeOf({ code: text, dialect: 'tsx', markup: [] });
    if (!own || !program) return () => undefined;
    set(m, m.realm.global, 'sampled', undefined);
    // As a part of the package, it gets each throw, and none of its calls is cut short for being a repeat.
    m.modules.enter({ ...own, text, program, target });
    const callee = get(m, m.realm.global, 'sampled');
    return (input) => {
      let pictures: Picture[] = [BLURRED];
      const perform = (): void => {
        const args = input.map((one) => fromData(m, one));
        const { unknownCalls } = m;
        const { result } = attempt(m, () => m.call(callee, undefined, args));
        // A call that was not followed, such as one that writes a file, may be the whole point.
        const isWhole = !m.budget.isSpent && m.unknownCalls === unknownCalls;
        pictures = isWhole ? [result, ...args].map((one) => (one === null ? null : pictureOf(m, one))) : [BLURRED];
      };
      // Loading a module on first use makes calls of its own, so the first run may not count.
      m.heap.probe(() => m.budget.allot('sample', perform));
      const keepsState = m.heap.probe(() => m.budget.allot('sample', perform));
      const isKnown = m.faults.size === 0 && !isBlurred(pictures);
      return isKnown ? { input, result: pictures[0], text: exactly([pictures, keepsState]) } : undefined;
    };
  }

  const matches = [...samplings.entries()]
    .filter(([, { file }]) => workspace.job.files.includes(workspace.pathOf(file)))
    .map(([index, sampling]): [number, Match[]] => {
      const today = prepared('before', sampling, sampling.name);
      const runs = sampling.inputs.flatMap((input) => today(input) ?? []);
      // The types of input that the function is meant for are those that it tells apart best.
      const byTypes = groupBy(runs, ({ input }) =>
        input.map((one) => (Array.isArray(one) ? 'list' : typeof one)).join(),
      );
      const groups = [...byTypes.values()].map((all) => ({ all, telling: tellingOf(all) }));
      const variety = Math.max(0, ...groups.map(({ telling }) => telling.length));
      const meant = groups.filter(({ telling }) => telling.length * 2 > variety);
      const shown = meant.at(-1)?.telling.at(-1);
      if (!shown) return [index, []];
      const needed = [...new Set([...meant.flatMap(({ telling }) => telling), ...meant.flatMap(({ all }) => all)])];
      const welcome = groups.flatMap((one) => (one.telling.length > 1 && !meant.includes(one) ? one.all : []));
      const isMatch = (rival: string): boolean => {
        const now = prepared('after', sampling, rival);
        // The new version may refuse other types, and must not give something else for them.
        return (
          needed.slice(0, MOST_RUNS).every(({ input, text }) => now(input)?.text === text) &&
          welcome.slice(0, MOST_RUNS).every(({ input, text }) => (now(input)?.text ?? text) === text)
        );
      };
      const example = [shown.input.map(pictureText).join(', ') || [], pictureText(shown.result)].flat().join(' → ');
      const inputs = Math.min(needed.length, MOST_RUNS);
      return [index, sampling.rivals.filter(isMatch).map((rival) => ({ rival, inputs, variety, example }))];
    });
  return { matches, skipped: [] };
}

/** One run for each result. Many functions give nothing, what they were given or always false, so that says little. */
function tellingOf(runs: Run[]): Run[] {
  const isTelling = ({ input, result }: Run): boolean =>
    result !== null && !isEmpty(result) && !input.some((one) => exactly(one) === exactly(result));
  const telling = uniqueBy(runs.filter(isTelling), ({ result }) => exactly(result));
  return telling.length === 1 && typeof telling[0]?.result === 'boolean' ? [] : telling;
}

function exactly(picture: Picture): string {
  const isLost = (value: unknown): boolean =>
    value === undefined || value === BLURRED || ['bigint', 'number', 'symbol'].includes(typeof value);
  return JSON.stringify(picture, (_, value: unknown) => (isLost(value) ? `${typeof value} ${String(value)}` : value));
}
