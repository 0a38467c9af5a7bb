import type { Node } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import type { CallFault } from '../../../impact/change.ts';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, calleeName, closest, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { type Signature, areRearranged, declared, isCallbackName, signaturesOf } from '../evidence/signatures.ts';
import { canAwait, doubtOnDeferring, doubtOnWaiting, waitsIn } from '../syntax/timing.ts';
import { isFree } from '../syntax/rename-taken.ts';
import { rewriting, wrapping } from '../syntax/rewriting.ts';
import {
  type SourceFile,
  childOf,
  endOf,
  inserting,
  nodesIn,
  removing,
  startOf,
  textOf,
  touches,
} from '../syntax/source-file.ts';
import { type Call, callOf, useOf } from '../syntax/uses.ts';
import {
  type Adjustment,
  type Signatures,
  kindOf,
  withArgumentsByName,
  withMissingArguments,
  withoutShorthand,
} from './arguments.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';
import { withSyncTwin } from './sync-twins.ts';

/**
 * Repairs calls that no longer fit their function. For a new promise, the finding is where the result is used, which
 * may be below the call.
 */
export function mendCalls(spot: Spot): Draft[] {
  const { file, versions, change, sites } = spot;
  if (!versions) return [];
  const lines = sites.map(({ line }) => line);
  const throws = ('throws' in change && change.throws) || '';
  return file.paths.flatMap((path) => {
    const call = callOf(path);
    const scope = closest(call, ({ node, parent }) => isFunction(node) || parent === null);
    if (!call || !scope || !touches(scope.node, lines)) return [];
    const use = useOf(file, path);
    const isImported = packageNameOf(use.origin?.load.specifier ?? '') === versions.name;
    const isHere = touches(call.node, lines);
    const isNamed = calleeName(path.node) === spot.name && use.receiver !== null;
    // What is gone is not mended by calling it in another way.
    if (change.kind === 'member-removed' && calleeName(path.node) === spot.name) return [];
    const further = usesOfResult(file, call);
    const isOwnFunction = isImported || (isHere && (isNamed || (use.receiver === null && use.origin !== null)));
    // A method of any object may be the package's, where the finding is on a member of its result.
    const readsResult = file.paths.some(
      ({ node }) =>
        node.type === 'MemberExpression' &&
        calleeName(node) === spot.name &&
        touches(node, lines) &&
        [call.node, ...further].includes(node.object),
    );
    const isMisplaced = isHere && change.kind === 'type-changed' && change.types[0]?.startsWith("'Promise<");
    if (!isOwnFunction && !((readsResult || isMisplaced) && use.receiver)) return [];
    if (!isHere && linesAt(spot, ...further).length === 0) return [];
    const [was = [], now = []] = [versions.before, versions.after].map((side) =>
      signaturesOf(definitionsOf(spot, use, side), side.code),
    );
    const pair = {
      was,
      now,
      throws,
      exports: [...(versions.after.entry('.')?.names.keys() ?? [])],
      specifier: versions.name,
      gaveInstance: isHere && change.kind === 'not-callable' && change.gaveInstance,
    };
    const fault = isHere && change.kind === 'not-callable' && calleeName(path.node) === spot.name ? change.now : null;
    const isOwn =
      isOwnFunction &&
      isHere &&
      (spot.change.name === null || linesAt(spot, call.node).some((line) => !isInCallback(file, call, line)));
    // Nothing that is done with its result mends an argument that the compiler refuses.
    const isRefused = change.kind === 'type-changed' && sites.some((site) => isInArguments(call, site));
    const mendsArguments = ({ splices = [] }: Adjustment): boolean =>
      splices.some(({ start }) => start > endOf(call.node.callee) && start < endOf(call.node));
    const found = isOwn
      ? adjustmentsOf(file, call, pair, fault).filter((one) => !isRefused || mendsArguments(one))
      : [withAwait(file, call, isMisplaced ? asPromised(call, pair) : pair)];
    const twin = isNowAsync(pair) && !canAwait(file, call) ? withSyncTwin(spot, use, was, versions) : null;
    return (twin ? [twin] : found).flatMap((one) =>
      one?.splices?.length ? { ...one, lines: linesAt(spot, call.node, ...further), provesBreak: !isOwn } : [],
    );
  });
}

/** The ways to keep a call's meaning under the new signature, likeliest first. A doubt alone says that there is none. */
function adjustmentsOf(file: SourceFile, call: Call, pair: Signatures, fault: CallFault | null = null): Adjustment[] {
  const byName = withArgumentsByName(file, call, pair);
  // A function that has a place among the new options was no callback for the result.
  const callback = byName.length === 0 && withoutCallback(file, call, pair);
  if (callback) return [callback];
  const around = [
    withNew(call, pair, fault === 'needs-new'),
    withoutNew(file, call, pair, fault === 'not-constructor'),
    withAwait(file, call, pair),
    withMember(call, pair),
  ].filter((one) => one !== null);
  const inside = [
    ...(byName.length > 0 ? byName : withoutShorthand(file, call, pair)),
    ...withMissingArguments(file, call, pair),
    ...withSpread(call, pair),
    ...withBoundThis(file, call, pair),
  ];
  const ways =
    inside.length > 0
      ? inside.map((one) => [...around, one])
      : [[...around, ...misfitOf(call, pair), ...lostKeysOf(file, call, pair)]];
  return uniqueBy(ways.filter((way) => way.length > 0).map(joined), (one) => JSON.stringify(one.splices));
}

/** What becomes of each reference, where a function takes the place of another. */
export function adjustedUses(file: SourceFile, references: Path[], pair: Signatures): Adjustment {
  return joined(
    references.flatMap((path): Adjustment[] => {
      const call = callOf(path);
      if (call) return adjustmentsOf(file, call, pair).slice(0, 1);
      if (path.key === 'object' || path.parent?.node.type.startsWith('TS')) return [];
      const [was, now] = [pair.was, pair.now].map((all) => declared(all)[0]?.givesPromise ?? null);
      if (!dropsCallback(pair))
        return was !== null && now !== null && was !== now
          ? [{ evidence: [], doubt: 'It is handed on, and only one version returns a promise.' }]
          : [];
      const outer = path.parent?.node;
      if (outer?.type !== 'CallExpression' || calleeName(outer.callee) !== 'promisify')
        return [{ evidence: [], doubt: 'It is handed on, and it no longer takes a callback.' }];
      const splices = [removing(startOf(outer), startOf(path.node)), removing(endOf(path.node), endOf(outer))];
      return [{ splices, evidence: ['it now returns a promise itself'] }];
    }),
  );
}

function joined(all: Adjustment[]): Adjustment {
  return {
    splices: all.flatMap(({ splices = [] }) => splices),
    imports: all.flatMap(({ imports = [] }) => imports),
    evidence: all.flatMap(({ evidence }) => evidence),
    doubt: all.find(({ doubt }) => doubt)?.doubt,
  };
}

function isInCallback(file: SourceFile, { node }: Call, line: number): boolean {
  const holds = (one: Node): boolean => isFunction(one) && touches(one, [line]) && !touches(node.callee, [line]);
  return node.arguments.some((one) => nodesIn(file, one).some((inner) => holds(inner.node)));
}

function isInArguments({ node }: Call, { line, column }: Spot['sites'][number]): boolean {
  const [from, to] = [node.arguments[0]?.loc?.start, node.arguments.at(-1)?.loc?.end];
  if (!from || !to) return false;
  return (line - from.line || column - 1 - from.column) >= 0 && (line - to.line || column - 1 - to.column) < 0;
}

function usesOfResult(file: SourceFile, { parent }: Call): Node[] {
  const id = parent?.node.type === 'VariableDeclarator' ? parent.node.id : null;
  const binding = id?.type === 'Identifier' && parent ? file.scopes.bindingOf(id, parent) : undefined;
  return (binding ? file.scopes.referencesTo(binding) : []).map(({ node }) => node);
}

function withNew({ node }: Call, { was, now, gaveInstance }: Signatures, needsNew: boolean): Adjustment | null {
  const isClass = needsNew || (now.length > 0 && declared(now).every((one) => one.isClass));
  if (node.type === 'NewExpression' || !isClass) return null;
  const [start, end] = [startOf(node.callee), endOf(node.callee)];
  const holdsCall = (one: Node): boolean =>
    one.type === 'CallExpression' || (one.type === 'MemberExpression' && holdsCall(one.object));
  return {
    splices: holdsCall(node.callee) ? [inserting(start, 'new ('), inserting(end, ')')] : [inserting(start, 'new ')],
    evidence: ['it is now a class'],
    doubt:
      gaveInstance || was.some(({ makesInstance, givesPromise }) => makesInstance && !givesPromise)
        ? undefined
        : 'Nothing shows that the old function made an instance.',
  };
}

/** A constructor that became a plain function, which makes the object itself from the same arguments. */
function withoutNew(
  file: SourceFile,
  { node }: Call,
  { was, now }: Signatures,
  refusesNew: boolean,
): Adjustment | null {
  const isDeclaredPlain = now.some(({ isType }) => isType) && !declared(now).some(({ isClass }) => isClass);
  // What never returns makes no object.
  const isPlain = (refusesNew || isDeclaredPlain) && !now.some(({ result }) => result === 'never');
  if (node.type !== 'NewExpression' || !isPlain || node.callee.extra?.parenthesized) return null;
  const hasList = endOf(node) > endOf(node.callee);
  const count = node.arguments.length;
  const namesIn = ({ parameters }: Signature): string =>
    parameters
      .slice(0, count)
      .map(({ name }) => name)
      .join();
  const isSame = was.some((old) => declared(now).some((one) => namesIn(one) === namesIn(old)));
  const isUsedAsClass = file.paths.some(
    ({ node: one, key, parent }) =>
      (key === 'superClass' || (key === 'right' && parent?.node.type === 'BinaryExpression')) &&
      textOf(file, one) === textOf(file, node.callee),
  );
  return {
    splices: [removing(startOf(node), startOf(node.callee)), ...(hasList ? [] : [inserting(endOf(node), '()')])],
    evidence: ['it is no class, and is called without new'],
    doubt:
      isSame && !isUsedAsClass && now.some(({ makesInstance }) => makesInstance)
        ? undefined
        : 'Nothing shows that it makes the same object.',
  };
}

function gives(signatures: Signature[], promise: boolean): boolean {
  return signatures.length > 0 && declared(signatures).every(({ givesPromise }) => givesPromise === promise);
}

function isNowAsync({ was, now }: Signatures): boolean {
  return gives(was, false) && gives(now, true);
}

/** The compiler has seen a promise where none fits. So an old result of any type was none, and other overloads do not count. */
function asPromised({ node }: Call, pair: Signatures): Signatures {
  const takesIt = ({ parameters }: Signature): boolean =>
    parameters.slice(node.arguments.length).every(({ isOptional }) => isOptional);
  // Where only the types are new, the old code gave a promise too.
  if (!pair.now.some(({ isType, givesPromise }) => !isType && givesPromise)) return pair;
  const was = pair.was.filter(takesIt).map((one) => ({ ...one, givesPromise: one.givesPromise ?? false }));
  return { ...pair, was, now: pair.now.filter(takesIt) };
}

function withAwait(file: SourceFile, call: Call, pair: Signatures): Adjustment | null {
  const { was, now } = pair;
  const { parent, key } = call;
  if (parent?.node.type === 'AwaitExpression') return null;
  const [start, end] = [startOf(call.node), endOf(call.node)];
  if (gives(was, true) && gives(now, false)) {
    // An async function also turns an error into a rejection, as the old one did.
    const evidence = ['its result was a promise'];
    return waitsIn(file, [call.node])
      ? { evidence, doubt: 'It no longer returns a promise.' }
      : { splices: [inserting(start, '(async () => '), inserting(end, ')()')], evidence };
  }
  if (!isNowAsync(pair)) return null;
  if (key === 'object' && /^(?:then|catch|finally)$/.test(calleeName(parent?.node ?? call.node) ?? '')) return null;
  const evidence = [`it now returns a promise: ${now[0]?.text}`];
  if (!canAwait(file, call))
    return { evidence, doubt: 'It now returns a promise, and the code around it cannot await.' };
  const isBare =
    key !== 'object' &&
    key !== 'callee' &&
    !(key === 'left' && 'operator' in (parent?.node ?? {}) && textOf(file, parent?.node ?? call.node).includes('**'));
  const splices = isBare ? [inserting(start, 'await ')] : wrapping(call, 'await ');
  return { splices, evidence, doubt: doubtOnWaiting(file, call) };
}

/** The old result is now one member of the result. That has its type, and the function is named after it. */
function withMember({ node, parent, key: place }: Call, { was, now }: Signatures): Adjustment | null {
  const [old, members] = [declared(was), declared(now).map(({ namesake }) => namesake())];
  const [{ key, type } = {}] = members;
  const isUnused = parent?.node.type === 'ExpressionStatement';
  if (!key || isUnused || node.type !== 'CallExpression' || old.length === 0) return null;
  if (place === 'object' && parent && calleeName(parent.node) === key) return null;
  const namesIn = ({ parameters }: Signature): string =>
    node.arguments.map((_, index) => parameters[index]?.name).join();
  if (!old.every((one) => declared(now).some((other) => namesIn(one) === namesIn(other)))) return null;
  return old.every(({ result, namesake }) => result === type && !namesake()) &&
    members.every((one) => one?.key === key && one.type === type)
    ? {
        splices: [inserting(endOf(node), `.${key}`)],
        evidence: [`it gave a ${type}, which its result now has as ${key}`],
      }
    : null;
}

function dropsCallback({ was, now, throws }: Signatures): boolean {
  const takesOne = ({ parameters }: Signature): boolean => parameters.some(({ kind }) => kind === 'function');
  const isGone = now.length > 0 && declared(now).every((one) => one.givesPromise === true && !takesOne(one));
  return (
    /no longer (?:accepts|takes|supports) (?:a )?callbacks?/i.test(throws) ||
    (isGone && (was.length === 0 || was.some(takesOne)))
  );
}

/** Rewrites an error-first callback so that it is called from the returned promise. */
function withoutCallback(file: SourceFile, call: Call, pair: Signatures): Adjustment | null {
  const { node, parent } = call;
  const last = node.arguments.at(-1);
  if (!last || !dropsCallback(pair)) return null;
  const isLast = ({ parameters }: Signature): boolean =>
    parameters.length === node.arguments.length && parameters.at(-1)?.kind === 'function';
  const kind = kindOf(file, childOf(call, last));
  // Where today's function may take options in that place, an argument of unknown kind may be those.
  const takers = declared(pair.was).flatMap(({ parameters }) => parameters[node.arguments.length - 1] ?? []);
  const mustBeOne = pair.was.some(isLast) && takers.every((one) => one.kind === 'function');
  if (kind !== 'function' && (kind !== 'unknown' || !(isCallbackName(textOf(file, last)) || mustBeOne))) return null;
  const nameIn = ({ parameters }: Signature): string | undefined => parameters[node.arguments.length - 1]?.name;
  const isStillTaken = pair.now.some(
    (one) =>
      one.parameters[node.arguments.length - 1]?.kind === 'unknown' &&
      pair.was.some((old) => isLast(old) && nameIn(old) === nameIn(one) && !nameIn(one)?.startsWith('opt')),
  );
  if (isStillTaken && !pair.throws) return null;
  const evidence = ['it takes no callback any more, and returns a promise'];
  const previous = node.arguments.at(-2);
  const gap = { start: previous ? endOf(previous) : startOf(last), end: startOf(last) };
  const [first] = isFunction(last) && 'params' in last ? last.params : [];
  const isErrorFirst = !first || /^_?e(?:r|$)|^_$/i.test(textOf(file, first));
  const isUnused = parent?.node.type === 'ExpressionStatement' || call.key === 'body';
  const waits = waitsIn(file, [node.callee, ...node.arguments.slice(0, -1)]);
  const isImported = /\bcallbackify\b[^\n(]*['"](?:node:)?util['"]/.test(file.text);
  if (
    !isErrorFirst ||
    waits ||
    /\/[/*]/.test(file.text.slice(gap.start, gap.end)) ||
    !(isImported || isFree(file.text, 'callbackify'))
  )
    return { evidence, doubt: 'It no longer takes a callback.' };
  return {
    splices: [inserting(startOf(node), 'callbackify(async () => '), { ...gap, text: '))(' }],
    imports: [{ specifier: 'node:util', name: 'callbackify', isType: false }],
    evidence,
    doubt: isUnused ? doubtOnDeferring(file, call, last) : 'What the call returned is used, and is lost.',
  };
}

function withSpread({ node }: Call, { now, throws }: Signatures): Adjustment[] {
  const [only, other] = node.arguments;
  const isRest = now.some(({ parameters: [first] }) => first?.isRest);
  if (!only || other || !isRest || !/no longer accepts (?:an )?array/i.test(throws)) return [];
  return [{ splices: [inserting(startOf(only), '...')], evidence: [`its own error: "${throws}"`] }];
}

/** A last argument that only gave the callback before it its `this`. */
function withBoundThis(file: SourceFile, call: Call, { was, now }: Signatures): Adjustment[] {
  const [callback, self] = call.node.arguments.slice(-2);
  const nameIn = ({ parameters }: Signature): string | undefined => parameters[call.node.arguments.length - 1]?.name;
  const isDropped =
    was.some((one) => nameIn(one) === 'thisArg') && now.length > 0 && now.every((one) => nameIn(one) === undefined);
  if (!callback || !self || !isDropped || kindOf(file, childOf(call, callback)) !== 'function') return [];
  // A bound function is another one, which can't be removed again by its name.
  const binding = callback.type === 'Identifier' ? file.scopes.bindingOf(callback, call) : undefined;
  if (binding && file.scopes.referencesTo(binding).length > 1) return [];
  const whole = { ...call.node, start: startOf(callback), end: endOf(self) };
  const splices = rewriting(
    file,
    whole,
    [callback, self],
    callback.type === 'ArrowFunctionExpression' ? [callback] : [callback, '.bind(', self, ')'],
  );
  return splices
    ? [{ splices, evidence: ['its parameter thisArg is gone, and binding the callback does the same'] }]
    : [];
}

function misfitOf({ node }: Call, { was, now }: Signatures): Adjustment[] {
  const count = node.arguments.length;
  const takes = ({ parameters, isOpen }: Signature): boolean =>
    parameters.slice(count).every(({ isOptional }) => isOptional) &&
    (isOpen || parameters.length >= count || parameters.some(({ isRest }) => isRest));
  const isMisfit = now.length > 0 && !declared(now).some(takes) && (was.length === 0 || was.some(takes));
  return isMisfit || areRearranged(was, now, count)
    ? [{ evidence: [], doubt: `It takes other arguments: ${now[0]?.text}.` }]
    : [];
}

/** A key that the call gives, which the old function declared and the new one does not. */
function lostKeysOf(file: SourceFile, { node }: Call, { was, now }: Signatures): Adjustment[] {
  const keysAt = (all: Signature[], index: number): string[] =>
    all.flatMap(({ parameters, isType }) => (isType ? (parameters[index]?.keys ?? []) : []));
  const [lost] = node.arguments.flatMap((given, index) => {
    const [old, fresh] = [keysAt(was, index), keysAt(now, index)];
    const taken = now.flatMap(({ parameters }) => parameters[index] ?? []);
    const isLeftToCompiler = isTypeScriptFile(file.path) && !taken.some(({ takesAnyKey }) => takesAnyKey);
    const keys =
      given.type === 'ObjectExpression' && !isLeftToCompiler && !taken.some(({ hasUnlistedKeys }) => hasUnlistedKeys)
        ? given.properties.map((one) => 'key' in one && keyName(one.key))
        : [];
    return keys.filter((key) => key && fresh.length > 0 && old.includes(key) && !fresh.includes(key));
  });
  return lost ? [{ evidence: [], doubt: `It is given ${lost}, which the new version does not declare.` }] : [];
}
