import { textOf } from '../symbolic/observe/observations.ts';
import { Shape, UNKNOWN, type Value, isCallable, isPrimitive } from '../symbolic/values.ts';
import { type CallPair, type Sign, parametersOf, writtenArguments } from './call-pair.ts';

const RECEIVER = /^(?:receiver|ctx|context|scope|self|this\w*)$/;

/** Compares a call's arguments with the parameters that the function has in each version. */
export function argumentChange(pair: CallPair): Sign | undefined {
  const [before, after] = [parametersOf(pair.reached.before.callee), parametersOf(pair.reached.after.callee)];
  const written = writtenArguments(pair.call);
  if (!before || !Array.isArray(after) || !written) return undefined;
  const args = [...Array.from({ length: pair.implied }, () => UNKNOWN), ...written];
  const named = before === 'variadic' ? undefined : before;
  const index = args.findIndex((arg, at) => at >= after.length && at < (named ?? args).length && arg !== undefined);
  if (index >= pair.implied) return droppedArgument(pair, args, index, named?.[index]);
  return named && changedParameter(pair, args, named, after);
}

function droppedArgument(pair: CallPair, args: Value[], index: number, parameter: string | undefined): Sign {
  const { called, implied } = pair;
  // A callback that is never called is a certain break. Other arguments may only have lost their effect.
  const loss =
    parameter === undefined
      ? ''
      : isCallable(args[index])
        ? ', so this function is never called'
        : readsThis(args[index - 1]) || (RECEIVER.test(parameter) && args.some(readsThis))
          ? ', and the callback before it reads `this`'
          : '';
  return {
    level: loss ? 'breaking' : 'possible',
    basis: loss ? 'code' : 'names',
    change: { kind: 'argument-changed', ...called, position: index + 1 - implied, was: parameter || null, now: null },
    proof: `Today's function takes it, and the new one has no parameter for it${loss}.`,
  };
}

function readsThis(callback: Value): boolean {
  const closure = callback instanceof Shape ? callback.closure : undefined;
  if (!closure || closure.node.type === 'ArrowFunctionExpression') return false;
  return /\bthis\b/.test(textOf({ node: closure.node, source: closure.scope.source }));
}

/** The last argument lands in a parameter that means something else. */
function changedParameter(pair: CallPair, args: Value[], before: string[], after: string[]): Sign | undefined {
  const { called, implied } = pair;
  const index = args.length - 1;
  const [old = '', fresh = ''] = [before[index], after[index]];
  if (index < implied || old === fresh) return undefined;
  const other = before.indexOf(fresh);
  const isSwapped = Math.min(old.length, fresh.length) > 1 && other < index && after[other] === old;
  const isLostReceiver = RECEIVER.test(old) && fresh.startsWith('opt') && !isPrimitive(args[index]);
  if (!isSwapped && !isLostReceiver && !isUnrelated(before, after, index)) return undefined;
  return {
    level: 'possible',
    basis: 'names',
    change: { kind: 'argument-changed', ...called, position: index + 1 - implied, was: old, now: fresh },
    proof: `The two versions ${isSwapped ? 'take these parameters in the opposite order' : 'give that parameter unrelated names'}.`,
  };
}

/**
 * A renamed parameter is usually just a refactoring. It only counts if one of the two names has moved to another
 * position, or if the parameter before it keeps its name.
 */
function isUnrelated(before: string[], after: string[], index: number): boolean {
  const [old = '', fresh = ''] = [before[index], after[index]];
  const isTelling =
    !fresh.startsWith('opt') &&
    Math.min(old.length, fresh.length) > 3 &&
    old[0] !== fresh[0] &&
    !fresh.toLowerCase().includes(old.toLowerCase());
  const hasMoved = after.includes(old) || before.includes(fresh);
  return index >= 1 && isTelling && (hasMoved || (index > 1 && before[index - 1] === after[index - 1]));
}
