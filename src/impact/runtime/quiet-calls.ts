import type { Symptom } from '../detection.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { optionsOf, Shape } from '../symbolic/values.ts';
import { consumptionOf } from './consumption.ts';
import { type Executions, shortName, siteOf } from './executions.ts';

const PATTERN = /(?:^|\/)\*(?:\*\/|\.[\w{])/;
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

/** The calls that pass a pattern of paths to a package which has lost all its code for those. */
export function unexpandedPatterns(runs: Executions): Symptom[] {
  const { before, after } = runs.vocabularies;
  const proof = "This passes a pattern. Today's code expands globs, and the new version's never mentions them.";
  return callsAcrossMajors(runs)
    .filter(({ args: [first] }) => {
      const items =
        first instanceof Shape && first.kind === 'array'
          ? [...first.cells.values()].map(({ content }) => content)
          : optionsOf(first);
      return items.some((one) => typeof one === 'string' && PATTERN.test(one));
    })
    .filter(
      ({ target }) =>
        before(target).says(SPEAKS_OF_GLOBS) && !after(target).isEmpty && !after(target).says(SPEAKS_OF_GLOBS),
    )
    .map((call) => leadAt(runs, call, 'behaviour-changed', proof));
}

function callsAcrossMajors(runs: Executions): CallObservation[] {
  return [...runs.machines.after.observer.calls.values()].filter(({ target }) => runs.crossesMajor(target));
}

function leadAt(
  runs: Executions,
  call: CallObservation,
  kind: 'result-changed' | 'behaviour-changed',
  proof: string,
): Symptom {
  const { node, source, target } = call;
  const path = shortName(call.name);
  return {
    target,
    level: 'possible',
    basis: 'code',
    change: { kind, name: path.split('.').at(-1) ?? path, owner: null, path },
    proof,
    sites: [siteOf(runs, { node: 'property' in node.callee ? node.callee.property : node, source })],
  };
}
