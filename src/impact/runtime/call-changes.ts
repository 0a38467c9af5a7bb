import type { Function as FunctionNode } from '@babel/types';
import { tagText } from '../deprecation-tag.ts';
import { constructorOf, isClass, usesArguments } from '../symbolic/calls.ts';
import type { Machine } from '../symbolic/machine.ts';
import type { CallObservation } from '../symbolic/observations.ts';
import { textOf } from '../symbolic/observer.ts';
import { findCell, get } from '../symbolic/properties.ts';
import { namesIn } from '../symbolic/scope.ts';
import { type Content, Shape, type Value, agreed, isCallable, isPrimitive } from '../symbolic/values.ts';
import {
  type Comparison,
  type RuntimeSymptom,
  oneLine,
  shortName,
  signatureOf,
  siteOf,
  throwing,
} from './comparison.ts';
import { namespaceSymptom } from './namespaces.ts';

type Change = Pick<RuntimeSymptom, 'level' | 'cause' | 'summary' | 'proof' | 'isByName' | 'deprecation'>;

interface Pair {
  comparison: Comparison;
  was: CallObservation;
  now: CallObservation;
  /** What the project calls it, and the target with its version. */
  name: string;
  label: string;
}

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
    if (!workspace.isEdited(now.source.path) && !worksToday(machines.before, was, now)) return [];
    const { target, callee, node } = now;
    const name = shortName(now.name);
    const at = 'callee' in node && 'property' in node.callee ? node.callee.property : node;
    const sites = [siteOf(comparison, { node: at, source: now.source })];
    const m = machines.after;
    if (
      now.fault === 'not-callable' &&
      !now.worked &&
      callee instanceof Shape &&
      findCell(m, callee, 'default') &&
      isCallable(get(m, callee, 'default'))
    ) {
      return namespaceSymptom(comparison, now, callee, sites);
    }
    const pair = { comparison, was: was ?? now, now, name, label: workspace.labelOf(target) };
    const change =
      now.worked && !(now.thrown && isStub(callee))
        ? (droppedArgument(pair) ?? changedResult(pair) ?? deprecation(pair))
        : failure(pair);
    const [before, after] = [signatureOf(was?.callee), signatureOf(callee)];
    const declaration = before === after || after === null ? null : { before, after };
    return change ? { ...change, target, symbol: name.split('.').at(-1) ?? name, declaration, sites } : [];
  });
}

/** Where the new function is a stub, it is enough that today's is there and is none, even if its call can't be followed. */
function worksToday({ observer }: Machine, was: CallObservation | undefined, now: CallObservation): boolean {
  if (!isStub(now.callee)) return was !== undefined && was.worked && !was.fault && !was.thrown;
  const member =
    'callee' in now.node && 'property' in now.node.callee ? observer.members.get(now.node.callee.property) : undefined;
  return was ? !was.fault && !isStub(was.callee) : member?.worked === true;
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
        summary: `With ${workspace.labelOf(now.target)}, ${name} ${FAULTS['not-callable'][0]}`,
        proof: `Today this passes a function. In the new version's code, ${name} is ${FAULTS['not-callable'][1]}.`,
        declaration: null,
        sites: [siteOf(comparison, now)],
      };
    });
}

function holdsPackageObject(value: Content, depth: number): boolean {
  if (!(value instanceof Shape) || value.kind === 'function') return false;
  if (value.home?.target !== undefined) return true;
  return depth > 0 && [...value.cells.values()].some(({ content }) => holdsPackageObject(content, depth - 1));
}

function isStub(callee: Value): boolean {
  const body = callee instanceof Shape ? callee.closure?.node.body : undefined;
  return body?.type === 'BlockStatement' && body.body[0]?.type === 'ThrowStatement';
}

function failure({ comparison, now: { fault, thrown, args, callee }, name, label }: Pair): Change | undefined {
  if (fault) {
    const [effect, nature] = FAULTS[fault];
    const proof = `This call works on today's code. In the new version's code, ${name} is ${nature}.`;
    return { level: 'breaking', cause: `call ${name}`, summary: `With ${label}, ${name} ${effect}`, proof };
  }
  if (!thrown) return undefined;
  const proof = `Today's code accepts this call. Given the same arguments, the new version's code always ${throwing(comparison, thrown)}.`;
  // A verdict on an object that the package made rests on all the work that went into making it.
  const level = isStub(callee) || !args.some((arg) => holdsPackageObject(arg, 2)) ? 'breaking' : 'possible';
  return {
    level,
    cause: `throws ${name.split('.').at(-1)} ${thrown.at?.node.start}`,
    summary: `With ${label}, this call of ${name} throws`,
    proof,
  };
}

/** The names of a function's parameters, or null where it can read any number of arguments. */
function parametersOf(callee: Value): string[] | null {
  const closure = callee instanceof Shape ? callee.closure : undefined;
  const node: FunctionNode | undefined =
    closure && (isClass(closure.node) ? constructorOf(closure.node) : closure.node);
  if (
    !closure ||
    !node ||
    usesArguments(node, closure.scope.source) ||
    node.params.some(({ type }) => type === 'RestElement')
  )
    return null;
  return node.params.map((parameter) =>
    parameter.type.endsWith('Pattern') && parameter.type !== 'AssignmentPattern' ? '' : (namesIn(parameter)[0] ?? ''),
  );
}

function droppedArgument({ was, now, name, label }: Pair): Change | undefined {
  const [before, after] = [parametersOf(was.callee), parametersOf(now.callee)];
  const isVariadic = before === null && was.callee instanceof Shape && was.callee.closure !== undefined;
  const written =
    'arguments' in now.node && now.node.arguments.every(({ type }) => type !== 'SpreadElement')
      ? now.node.arguments.length
      : 0;
  if (!after || !(before ?? isVariadic)) return undefined;
  const index = now.args.findIndex(
    (arg, at) => at >= after.length && at < Math.min(written, before?.length ?? written) && arg !== undefined,
  );
  if (index < 0) return before ? changedParameter(before, after, written - 1, name, label) : undefined;
  // A callback that is never called is a certain break. Other arguments may only have lost their effect.
  const isCallback = isCallable(now.args[index]) && before !== null;
  const isReceiver = before !== null && readsThis(now.args[index - 1]);
  const loss = isCallback
    ? ', so this function is never called'
    : isReceiver
      ? ', and the callback before it reads `this`'
      : '';
  const argument = `argument ${index + 1}${before?.[index] ? ` (${before[index]})` : ''}`;
  return {
    level: loss ? 'breaking' : 'possible',
    isByName: !loss,
    cause: `argument ${name.split('.').at(-1)} ${index}`,
    summary: `With ${label}, ${name} ignores ${argument}`,
    proof: `Today's function takes it, and the new one has no parameter for it${loss}.`,
  };
}

function readsThis(callback: Value): boolean {
  const closure = callback instanceof Shape ? callback.closure : undefined;
  if (!closure || closure.node.type === 'ArrowFunctionExpression') return false;
  return /\bthis\b/.test(textOf({ node: closure.node, source: closure.scope.source }));
}

/** The last argument lands in a parameter with an unrelated name, while the first parameter keeps its own. */
function changedParameter(
  before: string[],
  after: string[],
  index: number,
  name: string,
  label: string,
): Change | undefined {
  const [old = '', fresh = ''] = [before[index], after[index]];
  const isTelling =
    !fresh.startsWith('opt') &&
    Math.min(old.length, fresh.length) > 3 &&
    old[0] !== fresh[0] &&
    !fresh.toLowerCase().includes(old.toLowerCase());
  const hasMoved = after.includes(old) || before.includes(fresh);
  if (index < 1 || !isTelling || !(hasMoved || (index > 1 && before[index - 1] === after[index - 1]))) return undefined;
  return {
    level: 'possible',
    isByName: true,
    cause: `argument ${name.split('.').at(-1)} ${index}`,
    summary: `With ${label}, argument ${index + 1} of ${name} is ${fresh}, not ${old}`,
    proof: 'The two versions give that parameter unrelated names.',
  };
}

function changedResult({ was, now, name, label }: Pair): Change | undefined {
  const [before, after] = [was, now].map(({ results }) => agreed(results.map(describe)));
  const following = now.source.text.slice(now.node.end ?? 0, (now.node.end ?? 0) + 40);
  const preceding = now.source.text.slice(Math.max(0, (now.node.start ?? 0) - 200), now.node.start ?? 0);
  const isDiscarded = /(?:^|[;{}]|\)\s*\n)\s*(?:\/\/.*\s*)*$/.test(preceding) && !/^\s*[.[(]/.test(following);
  const isAwaited = /\bawait\s+$/.test(preceding) && [before, after].includes('a promise');
  const isKindOnly = [before, after].every((kind) => kind === 'an object' || kind === 'a function');
  if (before === undefined || after === undefined || before === after || isDiscarded || isAwaited || isKindOnly)
    return undefined;
  return {
    level: 'possible',
    cause: `result ${name.split('.').at(-1)}`,
    summary: `With ${label}, ${name} returns something else`,
    proof: `From these arguments, today's code gives ${before}, and the new version's gives ${after}.`,
  };
}

function describe(value: Value): string | undefined {
  if (isPrimitive(value)) return typeof value === 'string' ? oneLine(JSON.stringify(value)) : String(value);
  if (!(value instanceof Shape)) return undefined;
  if (value.kind === 'array') return 'an array';
  return value.kind === 'promise' || value.kind === 'function' ? `a ${value.kind}` : 'an object';
}

function deprecation({ now: { callee }, name, label }: Pair): Change | undefined {
  if (!(callee instanceof Shape)) return undefined;
  const { closure } = callee;
  const start = closure?.node.start ?? 0;
  const above = closure?.scope.source.text.slice(Math.max(0, start - 3000), start) ?? '';
  const comment = /\*\/\s*[^\n;{}]*$/.test(above) ? above.slice(above.lastIndexOf('/**')) : '';
  const text = callee.deprecation ?? (comment.includes('@deprecated') ? tagText(comment) : undefined);
  if (text === undefined) return undefined;
  const symbol = name.split('.').at(-1);
  return {
    level: 'deprecated',
    isByName: true,
    cause: `${symbol} ${text}`,
    summary: `${label} deprecates ${symbol}`,
    proof: `Its code marks it as deprecated${text ? `: ${text}` : '.'}`,
    deprecation: text,
  };
}
