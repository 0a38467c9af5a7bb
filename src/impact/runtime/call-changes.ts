import { tagText } from '../deprecation-tag.ts';
import type { Machine } from '../symbolic/machine.ts';
import { type CallObservation, textOf } from '../symbolic/observe/observations.ts';
import { holdsPackageObject } from '../symbolic/observe/origins.ts';
import { findCell, get } from '../symbolic/properties.ts';
import { Shape, Unknown, type Value, agreed, isCallable, isPrimitive } from '../symbolic/values.ts';
import { argumentChange } from './argument-changes.ts';
import { behaviourChange } from './behaviour-changes.ts';
import { type CallPair, type Change, isResultUsed, symptomOf } from './call-pair.ts';
import { type Comparison, type RuntimeSymptom, isStub, oneLine, shortName, siteOf, throwing } from './comparison.ts';
import { namespaceSymptom } from './namespaces.ts';

const NOT_FOLLOWED = "Today's code could not be followed.";
const FAULTS = {
  'not-callable': ['is no longer a function', 'an object that is not a function'],
  'needs-new': ["can't be called without new", 'a class'],
  'not-constructor': ["can't be called with new", 'a function that is not a constructor'],
};

/** Calls that work today, and would fail or mean something else. */
export function callChanges(comparison: Comparison): RuntimeSymptom[] {
  const { machines, workspace } = comparison;
  return [...machines.after.observer.calls.values()].flatMap((now) => {
    const was = machines.before.observer.calls.get(now.node);
    const isKnownToWork = workspace.isEdited(now.source.path) || worksToday(machines.before, was, now);
    if (!isKnownToWork && (now.worked || !(was?.callee instanceof Unknown))) return [];
    const name = shortName(now.name);
    const symbol = name.split('.').at(-1) ?? name;
    const reached = { before: was ?? now, after: now };
    const pair = { comparison, call: now, reached, implied: 0, name, symbol, label: workspace.labelOf(now.target) };
    const change =
      now.worked && !(now.thrown && isStub(now.callee))
        ? (occasionalThrow(pair) ??
          argumentChange(pair) ??
          changedResult(pair, was ?? now) ??
          behaviourChange(pair) ??
          deprecation(pair))
        : failure(pair, isKnownToWork);
    if (!change) return [];
    const symptom = symptomOf(pair, change);
    return isBehindDefault(machines.after, now)
      ? namespaceSymptom(comparison, now, now.callee, symptom.sites)
      : symptom;
  });
}

function isBehindDefault(m: Machine, { fault, worked, callee }: CallObservation): boolean {
  if (fault !== 'not-callable' || worked || !(callee instanceof Shape)) return false;
  return findCell(m, callee, 'default') !== undefined && isCallable(get(m, callee, 'default'));
}

/** Where the new function is a stub, it is enough that today's is there and is none, even if its call can't be followed. */
function worksToday({ observer }: Machine, was: CallObservation | undefined, now: CallObservation): boolean {
  if (!isStub(now.callee)) return was !== undefined && was.worked && !was.fault && !was.thrown;
  const member = 'property' in now.node.callee ? observer.members.get(now.node.callee.property) : undefined;
  return was && !(was.callee instanceof Unknown) ? !was.fault && !isStub(was.callee) : member?.worked === true;
}

/** Modules that are handed on as functions, and are no longer one. */
export function passedChanges(comparison: Comparison): RuntimeSymptom[] {
  const { machines, workspace } = comparison;
  return [...machines.after.observer.passed.values()]
    .filter(({ node, isFunction }) => !isFunction && machines.before.observer.passed.get(node)?.isFunction)
    .map((now): RuntimeSymptom => {
      const name = shortName(textOf(now));
      return {
        target: now.target,
        level: now.mustBeFunction ? 'breaking' : 'possible',
        cause: `call ${name}`,
        symbol: name,
        summary: `With ${workspace.labelOf(now.target)}, \`${name}\` ${FAULTS['not-callable'][0]}`,
        proof: `Today this passes a function. In the new version's code, ${name} is ${FAULTS['not-callable'][1]}.`,
        declaration: null,
        sites: [siteOf(comparison, now)],
      };
    });
}

/** Where today's function could not be followed, the project presumably runs, so the failure is a lead. */
function failure(
  { comparison, call: { fault, thrown, args, callee }, name, symbol, label }: CallPair,
  isKnownToWork: boolean,
): Change | undefined {
  if (fault) {
    const [effect, nature] = FAULTS[fault];
    const today = isKnownToWork ? "This call works on today's code." : NOT_FOLLOWED;
    const proof = `${today} In the new version's code, ${name} is ${nature}.`;
    return {
      level: isKnownToWork ? 'breaking' : 'possible',
      cause: `call ${name}`,
      summary: `With ${label}, \`${name}\` ${effect}`,
      proof,
    };
  }
  if (!thrown) return undefined;
  const today = isKnownToWork ? "Today's code accepts this call." : NOT_FOLLOWED;
  const proof = `${today} Given the same arguments, the new version's code always ${throwing(comparison, thrown)}.`;
  // A verdict on an object that the package made rests on all the work that went into making it.
  const isCertain = isStub(callee) || !args.some((arg) => holdsPackageObject(arg, 2));
  return {
    level: isKnownToWork && isCertain ? 'breaking' : 'possible',
    cause: `throws ${symbol} ${thrown.at?.node.start}`,
    summary: `With ${label}, this call of \`${name}\` throws`,
    proof,
  };
}

/** It threw on one visit and not on another, which had other arguments or another state. */
function occasionalThrow({ comparison, call: { thrown }, name, symbol, label }: CallPair): Change | undefined {
  if (!thrown) return undefined;
  return {
    level: 'possible',
    cause: `throws ${symbol} ${thrown.at?.node.start}`,
    summary: `With ${label}, this call of \`${name}\` can throw`,
    proof: `Today's code accepts this call. On one of the ways to it, the new version's code ${throwing(comparison, thrown)}.`,
  };
}

function changedResult(
  { comparison, call: now, name, symbol, label }: CallPair,
  was: CallObservation,
): Change | undefined {
  const [before, after] = [
    agreed(was.results.map((result) => describe(comparison.machines.before, result))),
    agreed(now.results.map((result) => describe(comparison.machines.after, result))),
  ];
  const preceding = now.source.text.slice(Math.max(0, (now.node.start ?? 0) - 20), now.node.start ?? 0);
  const isAwaited = /\bawait\s+$/.test(preceding) && [before, after].includes('a promise');
  const isKindOnly = [before, after].every((kind) => kind === 'an object' || kind === 'a function');
  if (before === undefined || after === undefined || before === after || !isResultUsed(now) || isAwaited || isKindOnly)
    return undefined;
  return {
    level: 'possible',
    cause: `result ${symbol}`,
    summary: `With ${label}, \`${name}\` returns something else`,
    proof: `From these arguments, today's code gives ${before}, and the new version's gives ${after}.`,
  };
}

function describe(m: Machine, value: Value): string | undefined {
  if (isPrimitive(value)) return typeof value === 'string' ? oneLine(JSON.stringify(value)) : String(value);
  if (!(value instanceof Shape)) return undefined;
  if (value.kind === 'array') return 'an array';
  if (findCell(m, value, 'then')) return 'a promise';
  return value.kind === 'function' ? 'a function' : 'an object';
}

function deprecation({ call: { callee }, symbol, label }: CallPair): Change | undefined {
  if (!(callee instanceof Shape)) return undefined;
  const { closure } = callee;
  const start = closure?.node.start ?? 0;
  const above = closure?.scope.source.text.slice(Math.max(0, start - 3000), start) ?? '';
  const comment = /\*\/\s*[^\n;{}]*$/.test(above) ? above.slice(above.lastIndexOf('/**')) : '';
  const text = callee.deprecation ?? (comment.includes('@deprecated') ? tagText(comment) : undefined);
  if (text === undefined) return undefined;
  return {
    level: 'deprecated',
    isByName: true,
    cause: `${symbol} ${text}`,
    summary: `${label} deprecates \`${symbol}\``,
    proof: `Its code marks it as deprecated${text ? `: ${text}` : '.'}`,
    deprecation: text,
  };
}
