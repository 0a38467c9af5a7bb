import type { Machine } from '../symbolic/machine.ts';
import { type MemberObservation, textOf } from '../symbolic/observe/observations.ts';
import { findCell, get } from '../symbolic/properties.ts';
import { Accessor, Shape, type Value, chainOf, isCallable, isPrimitive, optionsOf } from '../symbolic/values.ts';
import {
  type Comparison,
  type RuntimeSymptom,
  hasVanished,
  locationOf,
  shortName,
  signatureOf,
  siteOf,
  throwing,
} from './comparison.ts';
import { namespaceSymptom } from './namespaces.ts';
import { untracedChange } from './untraced-members.ts';

const FEWEST_KEPT_METHODS = 5;

/** Exports and members that the project reads today, and that the target lacks. */
export function memberChanges(comparison: Comparison): RuntimeSymptom[] {
  const { before, after } = comparison.machines;
  return [...after.observer.members.values()].flatMap((now) => {
    const was = before.observer.members.get(now.node);
    if (!now.worked && now.fault === 'missing' && comparison.workspace.isEdited(now.source.path))
      return missing(comparison, was ?? now, now) ?? [];
    if (now.role === 'called' && was && isCallable(was.value) && now.worked && isPrimitive(now.value))
      return noLongerMethod(comparison, now);
    if (now.worked || !was || was.thrown || now.fault === 'computed') return [];
    if (now.thrown) return thrownOnRead(comparison, now, throwing(comparison, now.thrown));
    if (was.fault === 'unsure' && !was.worked && now.fault === 'missing')
      return unconfirmed(comparison, was, now) ?? [];
    const isTraced = was.worked && now.fault !== 'untraced';
    return (
      (isTraced
        ? missing(comparison, was, now)
        : was.fault === 'missing'
          ? undefined
          : untracedChange(comparison, was, now)) ?? []
    );
  });
}

export function pathOf({ ownerNode, source, name }: MemberObservation): string {
  return ownerNode ? shortName(`${textOf({ node: ownerNode, source })}.${name}`) : name;
}

function thrownOnRead(comparison: Comparison, now: MemberObservation, throws: string): RuntimeSymptom {
  return {
    target: now.target,
    level: 'breaking',
    cause: `member ${now.name}`,
    symbol: now.name,
    summary: `With ${comparison.workspace.labelOf(now.target)}, reading \`${pathOf(now)}\` throws`,
    proof: `In the new version's code, it is a getter that ${throws}.`,
    declaration: null,
    sites: [siteOf(comparison, now)],
  };
}

function noLongerMethod(comparison: Comparison, now: MemberObservation): RuntimeSymptom {
  return {
    target: now.target,
    level: 'breaking',
    cause: `member ${now.name}`,
    symbol: now.name,
    summary: `With ${comparison.workspace.labelOf(now.target)}, \`${pathOf(now)}\` is no longer a function`,
    proof: `It is a function in today's code, and ${now.value === null ? 'null' : `a ${typeof now.value}`} in the new version's.`,
    declaration: null,
    sites: [siteOf(comparison, now)],
  };
}

function missing(comparison: Comparison, was: MemberObservation, now: MemberObservation): RuntimeSymptom | undefined {
  const { machines, workspace } = comparison;
  const { target, name, owner, role } = now;
  const sites = [now, ...now.references].map((place) => siteOf(comparison, place));
  if (isBehindDefault(machines.after, owner, name)) return namespaceSymptom(comparison, now, owner, sites);

  const isExport = isSurface(machines.before, was.owner) && isSurface(machines.after, owner);
  const certainty = certaintyOf(comparison, was, now, isExport);
  if (certainty === 'none') return undefined;
  const isProved = certainty === 'proof';

  const label = workspace.labelOf(target);
  const definition = was.value instanceof Shape && was.value.closure;
  const defined = definition
    ? ` (${locationOf(comparison, { node: definition.node, source: definition.scope.source })})`
    : '';
  const lacks = isProved
    ? "the new version's code does not give it that member"
    : "it was not found on the new version's value";
  return {
    target,
    level: isProved && role !== 'tested' ? 'breaking' : 'possible',
    cause: `${isExport ? 'export' : 'member'} ${name}`,
    symbol: name,
    summary:
      name === 'default'
        ? `${label} no longer has a default export`
        : isExport && pathOf(now).split('.').length < 3 && !isCallable(owner)
          ? `${label} no longer exports \`${name}\``
          : `${label} no longer has \`${pathOf(now)}\``,
    proof: `Today's code defines ${pathOf(now)}${defined}, and ${lacks}.`,
    declaration: definition ? { before: signatureOf(was.value), after: null } : null,
    sites: name === 'default' ? sites.slice(0, 1) : sites,
  };
}

/** Today's module has members that can't be listed, as when it reads a folder. The new one's can be, and this is none. */
function unconfirmed(
  comparison: Comparison,
  was: MemberObservation,
  now: MemberObservation,
): RuntimeSymptom | undefined {
  const { machines, workspace } = comparison;
  const { target, name, role } = now;
  if (role !== 'called' || !isSurface(machines.after, now.owner)) return untracedChange(comparison, was, now);
  return {
    target,
    level: 'possible',
    cause: `export ${name}`,
    symbol: name,
    summary: `${workspace.labelOf(target)} does not have \`${pathOf(now)}\``,
    proof: `The new version's code does not define ${pathOf(now)}. Today's code has members that could not be listed.`,
    declaration: null,
    sites: [siteOf(comparison, now)],
  };
}

/** An instance can gain data later, in code that was not followed. Its methods and a module's exports are there from the start. */
function certaintyOf(
  comparison: Comparison,
  was: MemberObservation,
  now: MemberObservation,
  isExport: boolean,
): 'proof' | 'lead' | 'none' {
  const { target, name, role, fault } = now;
  const isOwnData = was.value instanceof Shape && !was.value.host && was.value.home?.target === undefined;
  if (isOwnData && !isExport) return 'none';
  const isFixed = isExport || isCallable(was.value) || role === 'called' || isGetter(comparison.machines.before, was);
  // A field that a subclass reads is often only a setting that it passes on.
  if (!isFixed && role === 'read' && now.ownerNode?.type === 'ThisExpression')
    return hasVanished(comparison, target, name) ? 'lead' : 'none';
  if ((fault === 'missing' && isFixed) || hasVanished(comparison, target, name)) return 'proof';
  const [had, has] = [comparison.vocabularies.before, comparison.vocabularies.after].map((of) =>
    of(target).hasProperty(name),
  );
  if (fault === 'unsure')
    return ((isExport || had) && !has) || keepsOtherMethods(comparison, was, now) ? 'lead' : 'none';
  return had && !has ? 'proof' : had && (role === 'dereferenced' || !maySetLater(now)) ? 'lead' : 'none';
}

/** Where most of the methods that stood beside this one are found again, whatever defines them has been followed. */
function keepsOtherMethods({ machines }: Comparison, was: MemberObservation, now: MemberObservation): boolean {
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
  const code = owner instanceof Shape && owner.proto?.home?.text;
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
