import { isFunction } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { optionsOf, Shape } from '../symbolic/values.ts';
import { consumptionOf } from './consumption.ts';
import { type Executions, shortName, siteOf } from './executions.ts';

const PATTERN = /[\w/.-]\*|\*[\w/.]/;
const QUOTED = /'[^'\n]*'|"[^"\n]*"|`[^`]*`/g;
const ONLY_WHEN_ASKED = /\bif ?\(\w+\.glob ?(?:\)|&&)/;
const SPEAKS_OF_GLOBS = /\bglob(?!al)/i;

/** The calls that may now return a promise which nothing waits for. The types decide. */
export function unawaitedResults(runs: Executions): Symptom[] {
  const isWaitedFor = (call: CallObservation): boolean =>
    /^\s*\.(?:then|catch|finally)\b/.test(call.source.text.slice(call.node.end ?? 0, (call.node.end ?? 0) + 40)) ||
    consumptionOf(call) === 'awaited';
  const proof = 'It returns no promise today, and one in the new version. This code does not wait for that.';
  return callsAcrossMajors(runs)
    .filter((call) => call.node.type === 'CallExpression' && !isWaitedFor(call))
    .map((call) => leadAt(runs, call, 'result-changed', proof));
}

/** The calls that pass a pattern of paths to a package which no longer expands those, or only when it is told to. */
export function unexpandedPatterns(runs: Executions): Symptom[] {
  const { before, after } = runs.vocabularies;
  return callsAcrossMajors(runs).flatMap((call) => {
    const { target, node, source } = call;
    if (!passesPattern(call) || !before(target).says(SPEAKS_OF_GLOBS) || after(target).isEmpty) return [];
    const isAsked = SPEAKS_OF_GLOBS.test(source.text.slice(node.arguments[0]?.end ?? 0, node.end ?? 0));
    const now = !after(target).says(SPEAKS_OF_GLOBS)
      ? 'never mentions them'
      : !isAsked &&
        after(target).says(ONLY_WHEN_ASKED) &&
        !before(target).says(ONLY_WHEN_ASKED) &&
        'only does where an option asks for it';
    const proof = `This passes a pattern. Today's code expands globs, and the new version's ${now}.`;
    const option = after(target).says(SPEAKS_OF_GLOBS) ? 'glob' : undefined;
    return now ? leadAt(runs, call, 'behaviour-changed', proof, option) : [];
  });
}

/** A path is often joined from a folder that is not known and a pattern that is. */
function passesPattern({ args: [first], node, source }: CallObservation): boolean {
  const items =
    first instanceof Shape && first.kind === 'array'
      ? [...first.cells.values()].map(({ content }) => content)
      : optionsOf(first);
  const [written] = node.arguments;
  const isJoined = written && !isFunction(written) && written.type !== 'ObjectExpression';
  const parts = isJoined ? (source.text.slice(written.start ?? 0, written.end ?? 0).match(QUOTED) ?? []) : [];
  return [...items, ...parts].some((one) => typeof one === 'string' && PATTERN.test(one));
}

function callsAcrossMajors(runs: Executions): CallObservation[] {
  return [...runs.machines.after.observer.calls.values()].filter(({ target }) => runs.crossesMajor(target));
}

function leadAt(
  runs: Executions,
  call: CallObservation,
  kind: 'result-changed' | 'behaviour-changed',
  proof: string,
  option?: string,
): Symptom {
  const { node, source, target } = call;
  const path = shortName(call.name);
  return {
    target,
    level: 'possible',
    basis: 'code',
    change: {
      kind,
      name: path.split('.').at(-1) ?? path,
      owner: null,
      path,
      isOfInput: kind === 'behaviour-changed',
      option,
    },
    proof,
    sites: [siteOf(runs, { node: 'property' in node.callee ? node.callee.property : node, source })],
  };
}
