import { Duplex } from 'node:stream';
import type { MemberExpression, Node, OptionalMemberExpression } from '@babel/types';
import { groupBy, remembered } from '../../host/collections.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { type Indexed, indexed } from '../../usage/syntax/scopes.ts';
import { calleeName, isFunction, keyName } from '../../usage/syntax/tree.ts';
import { type Symptom, lineOf } from '../detection.ts';
import { type Escape, textOf } from '../symbolic/observe/observations.ts';
import { targetPackageOf } from '../symbolic/observe/origins.ts';
import { has, isOpen } from '../symbolic/properties.ts';
import type { Source } from '../symbolic/scope.ts';
import { Shape, type Unknown, chainOf, isCallable } from '../symbolic/values.ts';
import { type Executions, holderName, siteOf } from './executions.ts';
import { offers } from './lost-methods.ts';
import { type Trail, trailOf } from './receivers.ts';
import type { PackageSources } from './sources.ts';
import { isBuiltInName } from './untraced-members.ts';

/** A method that a value has today where it escapes, and was not seen to have in the new version. */
interface Loss {
  escape: Escape;
  value: Shape | Unknown;
  target: string;
  name: string;
  /** The new value's members are all known. */
  isCertain: boolean;
}

interface MethodCall {
  callee: MemberExpression | OptionalMemberExpression;
  source: Source;
  name: string;
}

/**
 * A value that passes through code which is not followed can come out in any file. So a call of a method that it has
 * lost is a lead, if nothing shows the receiver to be something else.
 */
export function lostWhereEscaped(runs: Executions, sources: PackageSources): Symptom[] {
  const { job, mounts } = runs.workspace;
  const escapes = [...runs.machines.before.observer.escapes.values()];
  const losses = groupBy(
    escapes.flatMap((escape) => lossesAt(runs, escape)),
    ({ name }) => name,
  );
  if (losses.size === 0) return [];
  const mentionsLoss = (path: string): boolean =>
    (mounts.before.read(path)?.match(/[\w$]+(?=\s*[(:=])/g) ?? []).some((word) => losses.has(word));
  const suspects = new Suspects(
    runs,
    job.files.filter(mentionsLoss).flatMap((path) => sources.ofProject(path) ?? []),
  );
  return suspects.calls.flatMap((call): Symptom | [] => {
    const { callee, source, name } = call;
    const loss = losses.get(name)?.find((one) => suspects.mayHit(call, one));
    if (!loss || (!loss.isCertain && runs.vocabularies.after(loss.target).spells(name))) return [];
    return {
      target: loss.target,
      level: 'possible',
      basis: 'names',
      change: { kind: 'member-removed', name, owner: holderName(runs.machines.before, loss.value, name), path: name },
      proof: `${lineOf(siteOf(runs, loss.escape))} passes on a value that has ${name} today, and not in the new version. Where it goes could not be followed, and this may be it.`,
      sites: [siteOf(runs, { node: callee.property, source })],
    };
  });
}

function lossesAt(runs: Executions, escape: Escape): Loss[] {
  const { machines, kinds } = runs;
  const successors = [...(machines.after.observer.escapes.get(escape.node)?.values ?? [])];
  return [...escape.values].flatMap((value) => {
    const target = targetPackageOf(value) ?? '';
    if (!(value instanceof Shape) && !runs.crossesMajor(target)) return [];
    const heirs = successors.filter((one) => one instanceof Shape).filter((one) => targetPackageOf(one) === target);
    const isCertain = value instanceof Shape && heirs.length > 0 && !heirs.some(isOpen);
    const isKept = (name: string): boolean =>
      heirs.some((heir) => offers(runs, heir, name)) || (!isCertain && kinds.after.defining(name).length > 0);
    const holders =
      value instanceof Shape
        ? chainOf(value)
        : kinds.before.prototypes().filter(({ home }) => home?.packageName === target);
    return holders
      .filter((holder) => targetPackageOf(holder) === target)
      .flatMap(({ cells }) => [...cells])
      .flatMap(([name, { content }]) =>
        typeof name === 'string' && isCallable(content) && content.home?.target !== undefined && !isKept(name)
          ? { escape, value, target, name, isCertain }
          : [],
      );
  });
}

/** The method calls of some files, and what speaks for and against an escaped value as their receiver. */
class Suspects {
  readonly calls: MethodCall[] = [];
  readonly #runs: Executions;
  readonly #files = new Map<Source, Indexed & { text: string }>();
  readonly #ownMethods = new Set<string | null>();
  readonly #callsOn: Map<string, MethodCall[]>;

  constructor(runs: Executions, files: Source[]) {
    this.#runs = runs;
    for (const source of files)
      for (const node of this.#indexOf(source).paths.keys()) {
        this.#ownMethods.add(methodDefinedAt(node));
        const callee = node.type === 'CallExpression' || node.type === 'OptionalCallExpression' ? node.callee : null;
        if (callee?.type !== 'MemberExpression' && callee?.type !== 'OptionalMemberExpression') continue;
        const name = keyName(callee.property, callee.computed);
        if (name !== null && !('optional' in node && node.optional)) this.calls.push({ callee, source, name });
      }
    this.#callsOn = groupBy(this.calls, receiverKey);
  }

  mayHit(call: MethodCall, loss: Loss): boolean {
    const { callee, source, name } = call;
    const { escape, value } = loss;
    const { before } = this.#runs.machines;
    const { members, strangers, familiars } = before.observer;
    const isUntraced = strangers.has(callee.property) || !familiars.has(callee.property);
    if (!isUntraced || members.get(callee.property)?.worked || /^(?:This|Super|New)/.test(callee.object.type))
      return false;
    // An unknown value may be a string or a list, and one that is traced to the target has been judged by name.
    const isTraced = members.get(callee.property)?.target === loss.target;
    if (!(value instanceof Shape) && (isBuiltInName(name) || isTraced)) return false;
    const trail = trailOf(callee.object, this.#indexOf(source));
    if (escape.way === 'exported') return trail.start === 'computed-load' && this.#fits(call, value);
    const isNamed = trail.name !== null && escape.names.has(trail.name);
    if (isNamed) return this.#fits(call, value);
    // Too many things have such a method, and a function is mostly passed on to be called.
    const isCommon = isBuiltInName(name) || name in Duplex.prototype || this.#ownMethods.has(name);
    const isVague = !(value instanceof Shape) || isCallable(value) || familiars.has(callee.property);
    // The compiler is not asked about this file, where the receiver most likely has a type.
    const isTyped = isTypeScriptFile(source.path) && !this.#runs.workspace.imports.affected.has(source.path);
    return !isCommon && !isVague && !isTyped && this.#leadsTo(escape, call, trail) && this.#fits(call, value);
  }

  /** Whether the receiver can come from where the value went. */
  #leadsTo({ way, recipient, source, isLabelled }: Escape, call: MethodCall, trail: Trail): boolean {
    const { object } = call.callee;
    // What is stored under one name is not read under another, until it has been handed on.
    if (way === 'stored')
      return trail.start === 'handed' && (trail.variables.length === 0 || trail.variables[0] === keyName(object));
    // Nor is it given for another name, as by `inject('other')`.
    if (object.type === 'CallExpression' && trail.name !== null && isLabelled) return false;
    if (trail.start === 'handed') return true;
    if (!recipient || trail.isPackage) return false;
    const taker = trailOf(recipient, this.#indexOf(source));
    const places = new Set([source.path, ...taker.variables, ...this.#modulesBehind(taker, source)]);
    return [...trail.variables, ...this.#modulesBehind(trail, call.source)].some((place) => places.has(place));
  }

  #modulesBehind({ start }: Trail, from: Source): string[] {
    if (typeof start !== 'object') return [];
    const found = this.#runs.hosts.before.find(from, start.specifier, from.loader);
    return found.kind === 'source' && found.source.target === undefined
      ? this.#runs.workspace.withImported([found.source.path])
      : [start.specifier.replace(/^node:/, '')];
  }

  /** Whether the value has every method that the file calls on this receiver. */
  #fits(call: MethodCall, value: Shape | Unknown): boolean {
    const bindingAt = ({ callee: { object }, source }: MethodCall): unknown => {
      const { scopes, paths } = this.#indexOf(source);
      const at = paths.get(object);
      return at && object.type === 'Identifier' ? scopes.bindingOf(object, at) : undefined;
    };
    return (this.#callsOn.get(receiverKey(call)) ?? [])
      .filter((other) => bindingAt(other) === bindingAt(call))
      .every(({ name }) => has(this.#runs.machines.before, value, name, false) !== false);
  }

  #indexOf(source: Source): Indexed & { text: string } {
    return remembered(this.#files, source, () => ({ ...indexed(source.program), text: source.text }));
  }
}

function receiverKey({ callee, source }: MethodCall): string {
  return `${source.path} ${textOf({ node: callee.object, source })}`;
}

function methodDefinedAt(node: Node): string | null {
  if (node.type === 'AssignmentExpression') return isFunction(node.right) ? calleeName(node.left) : null;
  if (node.type === 'FunctionDeclaration') return node.id?.name ?? null;
  if (!('key' in node) || typeof node.key !== 'object') return null;
  const value = 'value' in node ? node.value : node;
  return value && typeof value === 'object' && isFunction(value as Node) ? keyName(node.key) : null;
}
