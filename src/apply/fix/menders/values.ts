import type { Node } from '@babel/types';
import { calleeName, isFunction } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import { doTheSame } from '../evidence/likeness.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { isInert, rewriting } from '../syntax/rewriting.ts';
import { endOf, removing, replacing } from '../syntax/source-file.ts';
import { callOf, importsAt, isWritten, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt, ownersOf } from './spot.ts';

/** A function that only handed out a value is now that value. */
export function readValues(spot: Spot): Draft[] {
  const { file, sites, name, versions, change } = spot;
  if (!versions || !('now' in change) || !/^(?:no-function|not-callable|refused)$/.test(change.now ?? '')) return [];
  return [...membersAt(file, sites, name), ...importsAt(file, sites, name)].flatMap((use) => {
    const call = callOf(use.path)?.node;
    if (call?.type !== 'CallExpression' || call.arguments.length > 0) return [];
    const old = definitionsOf(spot, use, versions.before).filter(({ isType }) => !isType);
    const now = definitionsOf(spot, use, versions.after);
    const isValue =
      now.length > 0 &&
      signaturesOf(
        now.filter(({ isType }) => isType),
        versions.after.code,
      ).length === 0;
    const results = old.flatMap((one) => resultOf(one) ?? []);
    const isSame = giveTheSame(old, now);
    if (!isValue || !(isSame || results.length > 0)) return [];
    const values = now.flatMap((one) => (one.isType ? [] : [isGetter(one) ? resultOf(one) : one.value.node]));
    // An object that was made anew for each call is now shared.
    const isKept = (result: Node): boolean =>
      !/^(?:Object|Array)Expression$/.test(result.type) &&
      (values.length === 0 ||
        (result.type === 'Identifier' && result.name === name) ||
        values.some((value) => value && wordOf(value) !== null && wordOf(value) === wordOf(result)));
    return {
      lines: linesAt(spot, call),
      splices: [removing(endOf(use.path.node), endOf(call))],
      evidence: [`${name}() only returned a value, and ${name} is now a value`],
      doubt: isSame || results.some(isKept) ? undefined : 'Nothing shows that it is the same value.',
    };
  });
}

/** `getSize()` became the property `size` of the same class, or the other way round. */
export function swapAccessors(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const wasMethod = /^get[A-Z]/.test(name);
  const next = wasMethod
    ? name.replace(/^get(.)/, (_, first: string) => first.toLowerCase())
    : name.replace(/^./, (first) => `get${first.toUpperCase()}`);
  return membersAt(file, sites, name).flatMap((use) => {
    const call = callOf(use.path)?.node;
    if (wasMethod ? call?.type !== 'CallExpression' || call.arguments.length > 0 : call || isWritten(use.path))
      return [];
    const old = definitionsOf(spot, use, versions.before);
    const now = versions.after.code.on(ownersOf(spot, use), next);
    if (!(wasMethod ? giveTheSame(old, now) : giveTheSame(now, old))) return [];
    return {
      lines: linesAt(spot, use.word),
      splices: call
        ? [replacing(use.word, next), removing(endOf(use.path.node), endOf(call))]
        : [replacing(use.word, `${next}()`)],
      evidence: [wasMethod ? `${next} gives what ${name}() gave` : `${next}() gives what ${name} gave`],
    };
  });
}

/** `setLevel(value)` became the setter `level` of the same class. */
export function assignSetters(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions || !/^set[A-Z]/.test(name)) return [];
  const next = name.replace(/^set(.)/, (_, first: string) => first.toLowerCase());
  return membersAt(file, sites, name).flatMap((use) => {
    const call = callOf(use.path);
    const [value, more] = call?.node.type === 'CallExpression' ? call.node.arguments : [];
    if (!call || !use.receiver || !value || more || /^(?:Spread|Sequence)/.test(value.type)) return [];
    const old = definitionsOf(spot, use, versions.before);
    const setters = versions.after.code
      .named(next)
      .filter(
        ({ owner, value: { node } }) => 'kind' in node && node.kind === 'set' && old.some((one) => one.owner === owner),
      );
    const parts = [use.receiver, `.${next} = `, value];
    const isAlone = call.parent?.node.type === 'ExpressionStatement' && !use.receiver.extra?.parenthesized;
    const splices = isAlone && setters.length > 0 ? rewriting(file, call.node, [use.receiver, value], parts) : null;
    if (!splices) return [];
    return {
      lines: linesAt(spot, use.word),
      splices,
      evidence: [`the class that had ${name}() now has the setter ${next}`],
      doubt: doTheSame(old, setters) ? undefined : 'The setter has other code.',
    };
  });
}

/** An object that has lost its prototype can still borrow the method. */
export function borrowMethods(spot: Spot): Draft[] {
  const { file, sites, name } = spot;
  if (name !== 'hasOwnProperty' && name !== 'propertyIsEnumerable') return [];
  return membersAt(file, sites, name).flatMap(({ path, word, receiver }) => {
    const call = callOf(path)?.node;
    const [key, more] = call?.type === 'CallExpression' ? call.arguments : [];
    if (!call || !receiver || !key || more || receiver.type === 'SequenceExpression') return [];
    const parts = [`Object.prototype.${name}.call(`, receiver, ', ', key, ')'];
    const splices = rewriting(file, call, [receiver, key], parts);
    const evidence = [`the object no longer inherits ${name}, and this calls the same method on it`];
    return splices ? { lines: linesAt(spot, word), splices, evidence } : [];
  });
}

/** Whether a method without parameters has the code of a getter of its class, or only returns that property's field. */
function giveTheSame(methods: Definition[], properties: Definition[]): boolean {
  return methods.some((method) => {
    const { node } = implementationOf(method);
    if (!isFunction(node) || isGetter(method) || (node as { params: Node[] }).params.length > 0) return false;
    const own = properties.filter(({ owner }) => owner === method.owner);
    const result = resultOf(method);
    const field = result?.type === 'MemberExpression' && result.object.type === 'ThisExpression' && calleeName(result);
    const isField = (one: Definition): boolean =>
      field === one.name && !isFunction(implementationOf(one).node) && one.value.node.type !== 'TSDeclareMethod';
    return own.some(isField) || doTheSame([method], own.filter(isGetter));
  });
}

/** A constant, or the last name of a variable or a field. */
function wordOf(node: Node): string | null {
  return 'value' in node && typeof node.value !== 'object' ? JSON.stringify(node.value) : calleeName(node);
}

function isGetter({ value: { node } }: Definition): boolean {
  return 'kind' in node && node.kind === 'get';
}

/** What a function returns, where it does nothing else. */
function resultOf(definition: Definition): Node | null {
  const { node } = implementationOf(definition);
  const body = isFunction(node) ? (node as { body: Node }).body : null;
  const [only, more] = body?.type === 'BlockStatement' ? body.body : [body];
  const result = only?.type === 'ReturnStatement' ? only.argument : only;
  return !more && result && isInert(result) ? result : null;
}
