import { remembered } from '../../host/collections.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Machine } from '../symbolic/machine.ts';
import { BLURRED, type Picture, type Rehearsal, type StandIn, pictureOf, rehearse } from '../symbolic/rehearsal.ts';
import { Shape, type Value, isCallable, isNullish, isPrimitive } from '../symbolic/values.ts';
import { type CallPair, type Sign, isResultUsed, writtenArguments } from './call-pair.ts';
import { differ, isBlurred, isEmpty, pictureText } from './pictures.ts';

/** Each of these is tried in place of an argument whose value is only known at run time. */
const SAMPLES: unknown[] = [[{ a: 2 }, { a: 1 }], { a: 2, b: 1 }, 'ab cd', 2];
const SAMPLE = 'sample';

type Role = StandIn | typeof SAMPLE;

/** The arguments to rehearse a call with. Calls of one function with equal scripts share a result. */
interface Script {
  roles: Role[];
  implied: number;
  usesResult: boolean;
}

/**
 * Interprets a module's function in both versions, with the project's literal arguments and samples for the others. The
 * call is only a lead if the versions differ on every sample that today's code does something with.
 */
export function behaviourChange(pair: CallPair): Sign | undefined {
  const { runs, call, reached, called } = pair;
  const { callee, self } = reached.before;
  const isStateless = self === undefined || (self instanceof Shape && runs.machines.before.modules.surfaces.has(self));
  // TypeScript files are left to the compiler, which knows the types of the arguments.
  const isPlainCall = call.node.type !== 'NewExpression' && !isTypeScriptFile(call.source.path);
  const script = isStateless && isPlainCall && scriptOf(pair);
  if (!script || !isCallable(callee)) return undefined;
  const known = remembered(runs.rehearsed, callee, () => new Map<string, string | undefined>());
  const proof = remembered(known, JSON.stringify(script), () => differenceOn(pair, script));
  return proof === undefined
    ? undefined
    : { level: 'possible', change: { kind: 'behaviour-changed', ...called }, proof };
}

function scriptOf({ runs, call, implied }: CallPair): Script | undefined {
  const written = writtenArguments(call)?.map((value, index) =>
    roleOf(runs.machines.after, value, call.node.arguments[index]?.type),
  );
  if (!written?.length) return undefined;
  const roles = [...Array.from({ length: implied }, (): Role => SAMPLE), ...written];
  return { roles, implied, usesResult: isResultUsed(call) };
}

function roleOf(m: Machine, value: Value, syntax: string = ''): Role {
  if (isCallable(value)) {
    const node = value.closure?.node;
    return { parameters: node && 'params' in node ? node.params.length : 0 };
  }
  if (isPrimitive(value))
    return typeof value === 'bigint' || (isNullish(value) && syntax !== 'NullLiteral') ? SAMPLE : { data: value };
  // Only literals count. An object in a variable may be filled in after the interpreter has seen it.
  const data = /^(?:Object|Array)Expression$/.test(syntax) ? pictureOf(m, value) : BLURRED;
  return isBlurred(data) ? SAMPLE : { data };
}

function differenceOn({ runs: { machines }, reached }: CallPair, script: Script): string | undefined {
  const { before, after } = reached;
  if (!isCallable(before.callee) || !isCallable(after.callee)) return undefined;
  let first: string | undefined;
  for (const data of script.roles.includes(SAMPLE) ? SAMPLES : [undefined]) {
    const standIns = script.roles.map((role) => (role === SAMPLE ? { data } : role));
    const was = rehearse(machines.before, before.callee, before.self, standIns);
    const isIdle = was.cues.length === 0 && (was.throws || isEmpty(was.result));
    if (isIdle) continue;
    const now = rehearse(machines.after, after.callee, after.self, standIns);
    const difference = callbackDifference(was, now, script) ?? resultDifference(was, now, script);
    // Strings and numbers are too often accepted by accident, so a difference on those alone is not reported.
    if (difference === undefined || (first === undefined && /string|number/.test(typeof data))) return undefined;
    const given = standIns.map((one) => ('data' in one ? pictureText(one.data) : 'a function')).join(', ');
    first ??= `Given ${given}, ${difference}.`;
  }
  return first;
}

function callbackDifference(was: Rehearsal, now: Rehearsal, { implied }: Script): string | undefined {
  for (const [index, cue] of was.cues.entries()) {
    if (!cue?.isCertain || now.throws) continue;
    const today = `today's code calls argument ${index + 1 - implied}`;
    const next = now.cues[index];
    if (!next && !now.mayCallLater) return `${today}, and the new version's never does`;
    if (!next?.isCertain) continue;
    if (cue.receiver >= 0 && next.receiver < 0)
      return `${today} with argument ${cue.receiver + 1 - implied} as \`this\`, and the new version's does not`;
    if (differ(cue.args, next.args))
      return `${today} with ${listText(cue.args)}, and the new version's with ${listText(next.args)}`;
  }
  return undefined;
}

function resultDifference(was: Rehearsal, now: Rehearsal, { roles, usesResult }: Script): string | undefined {
  // A function that stops returning a list has probably stopped visiting its elements. That matters even if the caller
  // ignores the result.
  const isUnvisited = Array.isArray(was.result) && was.cues.length === 0 && now.result === undefined;
  if (!usesResult && !isUnvisited) return undefined;
  const today = `today's code gives ${pictureText(was.result)}`;
  if (!now.throws)
    return differ(was.result, now.result) ? `${today}, and the new version's ${pictureText(now.result)}` : undefined;
  // The new version may just have started to validate its arguments, and so reject a sample of the wrong type.
  const fits = typeof was.result === 'object' && roles.filter((role) => role === SAMPLE).length === 1;
  return fits ? `${today}, and the new version's throws` : undefined;
}

function listText(pictures: Picture[]): string {
  return `(${pictures.map(pictureText).join(', ')})`;
}
