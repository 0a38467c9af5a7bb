import { posix } from 'node:path';
import { isTestFile } from '../../usage/analyzers.ts';
import type { Change } from '../change.ts';
import { tagText } from '../deprecation-tag.ts';
import { type Symptom, tagNote } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { type CallObservation, textOf } from '../symbolic/observe/observations.ts';
import { findCell, get } from '../symbolic/properties.ts';
import {
  type Content,
  Shape,
  type Thrown,
  Unknown,
  type Value,
  isCallable,
  isPrimitive,
  optionsOf,
} from '../symbolic/values.ts';
import { argumentChange } from './argument-changes.ts';
import { behaviourChange } from './behaviour-changes.ts';
import { type CallPair, type Sign, symptomOf } from './call-pair.ts';
import { consumptionOf } from './consumption.ts';
import { type Executions, holderName, isStub, oneLine, shortName, throwing, wordsOf } from './executions.ts';
import { lostDefault } from './lost-defaults.ts';
import { namespaceSymptom } from './namespaces.ts';
import { changedResult } from './result-changes.ts';

const NOT_FOLLOWED = "Today's code could not be followed.";
const QUOTED = /(?<=['"`])[^'"`]+(?=['"`])/g;
const DEEPEST_WRITTEN = 4;
const NATURES = {
  'not-callable': 'an object that is not a function',
  'needs-new': 'a class',
  'not-constructor': 'a function that is not a constructor',
};

/** Calls that work today, and would fail or mean something else. */
export function callChanges(runs: Executions): Symptom[] {
  const { machines, workspace } = runs;
  return [...machines.after.observer.calls.values()].flatMap((now) => {
    const was = machines.before.observer.calls.get(now.node);
    const isKnownToWork = workspace.isEdited(now.source.path) || worksToday(machines.before, was, now);
    if (!isKnownToWork && (now.worked || !(was?.callee instanceof Unknown))) return [];
    if (lacksOnlyHost(runs, was, now, isKnownToWork) || throwsInProjectsPlace(was, now)) return [];
    const path = shortName(now.name);
    const name = path.split('.').at(-1) ?? path;
    const reached = { before: was ?? now, after: now };
    const owner = holderName(machines.before, reached.before.self, name);
    const pair = { runs, call: now, reached, implied: 0, called: { name, owner, path } };
    const sign =
      now.worked && !(now.thrown && isStub(now.callee))
        ? (occasionalThrow(pair, was) ??
          likelyRefusal(pair, was) ??
          argumentChange(pair) ??
          lostDefault(pair) ??
          (isOwnConfig(runs, now) ? undefined : (changedResult(pair, was ?? now) ?? behaviourChange(pair))) ??
          deprecation(pair))
        : failure(pair, isKnownToWork);
    if (!sign) return [];
    const symptom = symptomOf(pair, sign);
    return isBehindDefault(machines.after, now) ? namespaceSymptom(runs, now, now.callee, symptom.sites) : symptom;
  });
}

/**
 * The interpreter calls a runner's or a framework's functions outside a run. An error that only comes from that is not the
 * project's.
 */
function lacksOnlyHost(
  runs: Executions,
  was: CallObservation | undefined,
  now: CallObservation,
  isKnownToWork: boolean,
): boolean {
  if (!now.thrown || now.fault || isStub(now.callee)) return false;
  const hasHost = isInTest(runs, now) || runs.workspace.job.hosts.includes(now.target);
  if (hasHost && was?.thrown && !was.worked && now.ground !== 'literals') return true;
  if (now.ground === 'unset-state') return hasHost || !isKnownToWork;
  return now.ground === 'any-arguments' && now.args.length > 0 && hasHost && !isKnownToWork;
}

/** As in `throw redirect()`, where the function now throws what it used to return. */
function throwsInProjectsPlace(was: CallObservation | undefined, now: CallObservation): boolean {
  const { thrown, ground, callee } = now;
  if (!thrown || now.fault || consumptionOf(now) !== 'thrown') return false;
  const kindOf = (value: Value): string | undefined => (value instanceof Shape ? value.name : undefined);
  const kind = kindOf(thrown.value);
  const isSame = kind !== undefined && was?.results.flatMap(optionsOf).some((one) => kindOf(one) === kind) === true;
  // With unknown arguments, the error is that of any one path through the function.
  return isSame || (!isStub(callee) && ground !== 'literals');
}

/** What a tool's config exports is read by that tool alone. */
function isOwnConfig({ workspace }: Executions, call: CallObservation): boolean {
  const isConfig = /\bconfig\.\w+$/.test(call.source.path) && workspace.job.hosts.includes(call.target);
  return isConfig && consumptionOf(call) === 'exported';
}

function isInTest({ workspace }: Executions, { source }: CallObservation): boolean {
  return isTestFile(posix.relative(workspace.job.project, source.path));
}

function isBehindDefault(m: Machine, { fault, worked, callee }: CallObservation): boolean {
  if (fault !== 'not-callable' || worked || !(callee instanceof Shape)) return false;
  return findCell(m, callee, 'default') !== undefined && isCallable(get(m, callee, 'default'));
}

/**
 * Whether the call works today. If the new function only throws, it is enough that today's exists and is a real one.
 */
function worksToday({ observer }: Machine, was: CallObservation | undefined, now: CallObservation): boolean {
  if (!isStub(now.callee)) return was !== undefined && was.worked && !was.fault && !was.thrown;
  const member = 'property' in now.node.callee ? observer.members.get(now.node.callee.property) : undefined;
  return was && !(was.callee instanceof Unknown) ? !was.fault && !isStub(was.callee) : member?.worked === true;
}

function gaveInstance({ runs: { machines }, call }: CallPair): boolean {
  const was = machines.before.observer.calls.get(call.node);
  const prototype = was?.callee instanceof Shape && findCell(machines.before, was.callee, 'prototype')?.content;
  const isOwn = (one: Value): boolean => one instanceof Shape && one.proto === prototype;
  return was?.results.flatMap(optionsOf).some(isOwn) === true;
}

/**
 * If today's function could not be followed, the project presumably works with it. The failure is then a lead, without
 * proof.
 */
function failure(pair: CallPair, isKnownToWork: boolean): Sign | undefined {
  const { fault, thrown, ground, callee } = pair.call;
  if (fault) {
    const today = isKnownToWork ? "This call works on today's code." : NOT_FOLLOWED;
    return {
      level: isKnownToWork ? 'breaking' : 'possible',
      change: { kind: 'not-callable', ...pair.called, now: fault, gaveInstance: gaveInstance(pair) },
      proof: `${today} In the new version's code, ${pair.called.path} is ${NATURES[fault]}.`,
    };
  }
  if (!thrown) return undefined;
  const today = isKnownToWork ? "Today's code accepts this call." : NOT_FOLLOWED;
  const isCertain = isStub(callee) || ground === 'literals' || ground === 'any-arguments';
  return {
    level: (isKnownToWork && isCertain) || isPlainRefusal(pair) ? 'breaking' : 'possible',
    change: throwOf(pair, thrown, true),
    proof: `${today} Given the same arguments, the new version's code always ${throwing(pair.runs, thrown)}.`,
  };
}

/**
 * Whether the new function clearly refuses the call. It must throw on the literal arguments, the project must not
 * expect that, and today's code must lack that message.
 */
function isPlainRefusal({ runs, call }: CallPair): boolean {
  const { thrown, ground, self, isGuarded, args } = call;
  const isStateless = self === undefined || (self instanceof Shape && runs.machines.after.modules.surfaces.has(self));
  const isWritten = args.every((arg) => isPrimitive(arg) || arg instanceof Shape);
  if (!thrown || ground !== 'literals' || thrown.followsUnsetState || !isStateless || !isWritten) return false;
  const [phrase = ''] = wordsOf(runs, thrown).match(/[a-z]+(?: [a-z]+){1,2}/i) ?? [];
  const today = runs.vocabularies.before(call.target);
  return phrase !== '' && !isGuarded && !isInTest(runs, call) && !today.isEmpty && !today.spells(phrase);
}

/** A call that the interpreter reached several times, and that threw only for some arguments or states. */
function occasionalThrow(pair: CallPair, was: CallObservation | undefined): Sign | undefined {
  const { thrown, inputs } = pair.call;
  if (!thrown) return undefined;
  const [, refusal] = [...inputs].find(([input, outcome]) => outcome && was?.inputs.has(input)) ?? [];
  if (refusal) {
    return {
      level: 'breaking',
      change: throwOf(pair, refusal, true),
      proof: `Today's code accepts this call. With some of the literals that the project passes here, the new version's code always ${throwing(pair.runs, refusal)}.`,
    };
  }
  return {
    level: 'possible',
    change: throwOf(pair, thrown, false),
    proof: `Today's code accepts this call. On one of the ways to it, the new version's code ${throwing(pair.runs, thrown)}.`,
  };
}

/** A throw that lies past a guess proves nothing. It is still a lead if it is new, and quotes what the project wrote. */
function likelyRefusal(pair: CallPair, was: CallObservation | undefined): Sign | undefined {
  const { doubted, args, isGuarded } = pair.call;
  if (!doubted || isGuarded || !was || was.doubted) return undefined;
  const quoted = new Set<unknown>(wordsOf(pair.runs, doubted).match(QUOTED));
  if (!args.flatMap((arg) => writtenIn(arg, DEEPEST_WRITTEN)).some((word) => quoted.has(word))) return undefined;
  return {
    level: 'possible',
    change: throwOf(pair, doubted, false),
    proof: `Today's code accepts this call. As far as the new version's code could be followed, it ${throwing(pair.runs, doubted)}.`,
  };
}

/** The texts and the keys that the project wrote in a value. */
function writtenIn(value: Content, depth: number): unknown[] {
  if (!(value instanceof Shape)) return [value];
  if (depth === 0 || value.home?.target) return [];
  return [...value.cells].flatMap(([key, { content, written }]) =>
    written || value.kind === 'array' ? [key, ...writtenIn(content, depth - 1)] : [],
  );
}

function throwOf({ runs, called }: CallPair, thrown: Thrown, always: boolean): Change {
  const statement = thrown.at ? oneLine(textOf(thrown.at)) : '';
  return { kind: 'call-throws', ...called, statement, throws: wordsOf(runs, thrown), always };
}

function deprecation({ call: { callee }, called }: CallPair): Sign | undefined {
  if (!(callee instanceof Shape)) return undefined;
  const { closure } = callee;
  const start = closure?.node.start ?? 0;
  const above = closure?.scope.source.text.slice(Math.max(0, start - 3000), start) ?? '';
  const comment = /\*\/\s*[^\n;{}]*$/.test(above) ? above.slice(above.lastIndexOf('/**')) : '';
  const text = callee.deprecation ?? (comment.includes('@deprecated') ? tagText(comment) : undefined);
  if (text === undefined) return undefined;
  return {
    level: 'deprecated',
    basis: 'names',
    change: { kind: 'deprecated', name: called.name, tag: text, packageName: null },
    proof: `Its code marks it as deprecated${text ? `: ${text}` : '.'}`,
    note: tagNote(text),
  };
}
