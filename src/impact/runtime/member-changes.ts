import type { Change } from '../change.ts';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { type MemberObservation, textOf } from '../symbolic/observe/observations.ts';
import { findCell, get } from '../symbolic/properties.ts';
import {
  Accessor,
  Shape,
  type Thrown,
  type Value,
  chainOf,
  isCallable,
  isPrimitive,
  optionsOf,
  typeOf,
} from '../symbolic/values.ts';
import {
  type Executions,
  hasVanished,
  holderName,
  locationOf,
  shortName,
  signatureOf,
  siteOf,
  throwing,
  wordsOf,
} from './executions.ts';
import { namespaceSymptom, specifierBehind } from './namespaces.ts';
import { untracedChange } from './untraced-members.ts';

const FEWEST_KEPT_METHODS = 5;

/** Exports and members that the project reads today, and that the target lacks. */
export function memberChanges(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  const isNew = ({ node, role }: MemberObservation): boolean =>
    role !== 'tested' && before.observer.members.get(node)?.fault === 'missing';
  // A file that takes something which only the new version has was written for it, so today's run can't be compared.
  const rewritten = new Set(
    [...after.observer.members.values()].flatMap((now) => (now.worked && isNew(now) ? now.source : [])),
  );
  return [...after.observer.members.values()].flatMap((now) => {
    const was = before.observer.members.get(now.node);
    const isUncompared =
      runs.workspace.isEdited(now.source.path) ||
      (rewritten.has(now.source) && !was?.worked && was?.fault !== 'missing');
    if (!now.worked && now.fault === 'missing' && isUncompared)
      return /^\d+$/.test(now.name) ? [] : (missing(runs, was ?? now, now) ?? []);
    if (now.role === 'called' && was && isCallable(was.value) && now.worked && isPrimitive(now.value))
      return noLongerMethod(runs, was, now);
    if (now.role !== 'tested' && was?.worked && isPlainValue(was.value) && now.worked && now.value instanceof Shape)
      return noLongerPlain(runs, was, now);
    if (now.worked || !was || was.thrown || now.fault === 'computed') return [];
    // A key that has become undefined comes from another missing member, which is reported.
    if (now.name === 'undefined' && was.name !== now.name) return [];
    if (now.thrown) return thrownOnRead(runs, was, now, now.thrown);
    if (was.fault === 'unsure' && !was.worked && now.fault === 'missing') return unconfirmed(runs, was, now) ?? [];
    const isTraced = was.worked && now.fault !== 'untraced';
    return (
      (isTraced ? missing(runs, was, now) : was.fault === 'missing' ? undefined : untracedChange(runs, was, now)) ?? []
    );
  });
}

export function pathOf({ ownerNode, source, name }: MemberObservation): string {
  return ownerNode && !ownerNode.type.startsWith('TS')
    ? shortName(`${textOf({ node: ownerNode, source })}.${name}`)
    : name;
}

function removalOf({ machines }: Executions, was: MemberObservation): Change & { kind: 'member-removed' } {
  const { name, owner } = was;
  return { kind: 'member-removed', name, owner: holderName(machines.before, owner, name), path: pathOf(was) };
}

/** The member is still there, and no longer serves as it did. */
function alteration(
  runs: Executions,
  [was, now]: [MemberObservation, MemberObservation],
  level: Symptom['level'],
  how: Pick<ReturnType<typeof removalOf>, 'now' | 'throws'>,
  proof: string,
): Symptom {
  const change = { ...removalOf(runs, was), ...how };
  return { target: now.target, level, basis: 'code', change, proof, sites: [siteOf(runs, now)] };
}

function thrownOnRead(runs: Executions, was: MemberObservation, now: MemberObservation, thrown: Thrown): Symptom {
  const proof = `In the new version's code, it is a getter that ${throwing(runs, thrown)}.`;
  return alteration(runs, [was, now], 'breaking', { throws: wordsOf(runs, thrown) }, proof);
}

function noLongerMethod(runs: Executions, was: MemberObservation, now: MemberObservation): Symptom {
  const proof = `It is a function in today's code, and ${now.value === null ? 'null' : `a ${typeof now.value}`} in the new version's.`;
  return alteration(runs, [was, now], 'breaking', { now: 'no-function' }, proof);
}

function isPlainValue(value: Value): boolean {
  return /^(?:string|number|boolean)$/.test(typeOf(value) ?? '');
}

function noLongerPlain(runs: Executions, was: MemberObservation, now: MemberObservation): Symptom {
  const proof = `It is a ${typeOf(was.value)} in today's code, and ${isCallable(now.value) ? 'a function' : 'an object'} in the new version's.`;
  return alteration(runs, [was, now], 'possible', { now: 'other-form' }, proof);
}

function missing(runs: Executions, was: MemberObservation, now: MemberObservation): Symptom | undefined {
  const { machines } = runs;
  const { target, name, owner, references, failures } = now;
  const sites = [now, ...references, ...failures].map((place) => siteOf(runs, place));
  const fails = makesProgramFail(now);
  if (isBehindDefault(machines.after, owner, name))
    return { ...namespaceSymptom(runs, now, owner, sites), level: fails ? 'breaking' : 'possible' };

  const isExport = isSurface(machines.before, was.owner) && isSurface(machines.after, owner);
  const certainty = certaintyOf(runs, was, now, isExport);
  if (certainty === 'none') return undefined;
  const definition = was.value instanceof Shape && was.value.closure;
  const defined = definition
    ? ` (${locationOf(runs, { node: definition.node, source: definition.scope.source })})`
    : '';
  const lacks =
    certainty === 'proof'
      ? "the new version's code does not give it that member"
      : "it was not found on the new version's value";
  const path = pathOf(now);
  const module = specifierBehind(runs, now, owner) ?? null;
  const isPlainExport = path.split('.').length < 3 && !isCallable(owner);
  return {
    target,
    level: certainty === 'proof' && fails ? 'breaking' : 'possible',
    basis: 'code',
    change:
      isExport || name === 'default'
        ? { kind: 'export-removed', name, module, path: isPlainExport ? undefined : path }
        : removalOf(runs, was),
    proof: `Today's code defines ${path}${defined}, and ${lacks}.${fails ? '' : ' It is undefined here, and nothing was seen to throw for that.'}`,
    declaration: definition ? { before: signatureOf(was.value), after: null } : null,
    sites: name === 'default' ? sites.slice(0, 1) : sites,
  };
}

/**
 * A missing member is just `undefined`, and only fails where it is used. A missing named import of an ES module fails
 * at load.
 */
function makesProgramFail({ node, source, role, owner, failures }: MemberObservation): boolean {
  const isLinked =
    source.loader === 'import' || (owner instanceof Shape && owner.home?.program.sourceType === 'module');
  const isImport = node.type.endsWith('Specifier') && source.loader !== 'require' && isLinked;
  return role === 'called' || role === 'dereferenced' || failures.length > 0 || isImport;
}

/**
 * Today's exports can't be listed, for example because the module reads a folder. The new exports can, and this member
 * is not among them.
 */
function unconfirmed(runs: Executions, was: MemberObservation, now: MemberObservation): Symptom | undefined {
  const { machines } = runs;
  const { target, name, role, owner } = now;
  if (role !== 'called' || !isSurface(machines.after, owner)) return untracedChange(runs, was, now);
  const module = specifierBehind(runs, now, owner) ?? null;
  return {
    target,
    level: 'possible',
    basis: 'code',
    change: { kind: 'export-removed', name, module, path: pathOf(now), now: 'unseen' },
    proof: `The new version's code does not define ${pathOf(now)}. Today's code has members that could not be listed.`,
    sites: [siteOf(runs, now)],
  };
}

/**
 * Missing methods and exports are proof, since they exist from the start. Missing data is not: code that was not
 * interpreted may add it.
 */
function certaintyOf(
  runs: Executions,
  was: MemberObservation,
  now: MemberObservation,
  isExport: boolean,
): 'proof' | 'lead' | 'none' {
  const { target, name, role, fault } = now;
  const isOwnData = was.value instanceof Shape && !was.value.host && was.value.home?.target === undefined;
  if (isOwnData && !isExport) return 'none';
  const isFixed = isExport || isCallable(was.value) || role === 'called' || isGetter(runs.machines.before, was);
  // A field that a subclass reads is often only a setting that it passes on.
  if (!isFixed && role === 'read' && now.ownerNode?.type === 'ThisExpression')
    return hasVanished(runs, target, name) ? 'lead' : 'none';
  if ((fault === 'missing' && isFixed) || hasVanished(runs, target, name)) return 'proof';
  const [had, has] = [runs.vocabularies.before, runs.vocabularies.after].map((of) => of(target).hasProperty(name));
  const isUnspelled = (): boolean =>
    runs.vocabularies.before(target).spells(name) && !runs.vocabularies.after(target).spells(name);
  if (fault === 'unsure')
    return ((isExport || had) && !has) || keepsOtherMethods(runs, was, now) || isUnspelled() ? 'lead' : 'none';
  if (!had && maySetLater(now)) return isUnspelled() ? 'lead' : 'none';
  return had && !has ? 'proof' : role === 'dereferenced' || !maySetLater(now) ? 'lead' : 'none';
}

/**
 * If most of the sibling methods are still found, the code that defines them was interpreted, so this one is really
 * gone.
 */
function keepsOtherMethods({ machines }: Executions, was: MemberObservation, now: MemberObservation): boolean {
  const { owner, name, role } = now;
  if (role !== 'called' || !(was.owner instanceof Shape) || !(owner instanceof Shape)) return false;
  const holder = chainOf(was.owner).find(({ cells }) => cells.has(name));
  if (!holder?.home?.target) return false;
  const others = [...holder.cells].flatMap(([key, { content }]) => (key !== name && isCallable(content) ? [key] : []));
  const kept = others.filter((key) => findCell(machines.after, owner, key));
  return kept.length >= FEWEST_KEPT_METHODS && kept.length * 2 > others.length;
}

function isGetter(m: Machine, { owner, name }: MemberObservation): boolean {
  return owner instanceof Shape && findCell(m, owner, name)?.content instanceof Accessor;
}

function maySetLater({ owner, name }: MemberObservation): boolean {
  const code = owner instanceof Shape && (owner.proto?.home ?? owner.home)?.text;
  return !code || code.includes(`.${name} =`);
}

function isSurface({ modules }: Machine, owner: Value): boolean {
  return optionsOf(owner).some((option) => option instanceof Shape && modules.surfaces.has(option));
}

function isBehindDefault(m: Machine, owner: Value, name: string): boolean {
  if (!(owner instanceof Shape) || !isSurface(m, owner) || !findCell(m, owner, 'default')) return false;
  const inner = get(m, owner, 'default');
  return inner instanceof Shape && findCell(m, inner, name) !== undefined;
}
