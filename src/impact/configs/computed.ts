import type { Node } from '@babel/types';
import { isRelative } from '../../modules/specifiers.ts';
import type { Site } from '../findings.schema.ts';
import type { Machine } from '../symbolic/machine.ts';
import { attempt, memberOf } from '../symbolic/observe/attempt.ts';
import type { Place } from '../symbolic/observe/observations.ts';
import { ownKeys } from '../symbolic/properties.ts';
import type { Source } from '../symbolic/scope.ts';
import { Shape, UNKNOWN, type Value, optionsOf } from '../symbolic/values.ts';
import type { Entry } from './entries.ts';
import { type Versions, mainOf } from './versions.ts';

const DEEPEST = 16;
const NOT_KNOWN = { is: 'unknown' } as const;
/** With its specifier, unless that is computed. */
const LOAD = /(?:\b(?:require|import)\(\s*|\bfrom\s*(?=['"]))(?:['"]([^'"]+)['"](?!\s*\+))?/g;

/** The interpreter's value for an expression in a config. Empty if it knows no more than the syntax shows. */
export function computedEntries(versions: Versions, path: string, node: Node, locals: string[]): Entry[] {
  const module = versions.interpretOwn(path);
  const scope = module?.machine.modules.scopes.get(module.source)?.child(module.machine.heap.clock);
  if (!module || !scope) return [];
  const { machine: m, source } = module;
  for (const name of locals) scope.declare(name, UNKNOWN);
  const evaluate = (): Value => m.budget.allot('project', () => m.within(source, () => m.evaluate(node, scope)));
  const value = node.type === 'Program' ? mainOf(module) : attempt(m, evaluate).result;
  const siteOf = (place: Place): Site => ({
    ...versions.workspace.siteAt(place.source.path, place.node.start ?? 0),
    via: 'config',
  });
  const entries = entriesOfValue(m, value, siteOf({ node, source }), siteOf);
  return entries.some((entry) => entry.value !== NOT_KNOWN) && !m.faults.has(source) ? entries : [];
}

/**
 * Whether the config reads files that apm has not seen. If not, its unknown values come from packages or the
 * environment.
 */
export function readsUnseenFiles(versions: Versions, file: string): boolean {
  const module = versions.interpretOwn(versions.workspace.pathOf(file));
  const isUnseen = (source: Source, specifier: string): boolean =>
    isRelative(specifier)
      ? !specifier.endsWith('/package.json') && module?.host.find(source, specifier, 'bundler').kind !== 'source'
      : /^(?:node:)?fs\b/.test(specifier);
  const isReading = (source: Source): boolean =>
    [...source.text.matchAll(LOAD)].some(([, specifier]) => specifier === undefined || isUnseen(source, specifier));
  return !module || [...module.machine.modules.scopes.keys()].some(isReading);
}

/**
 * Every part of a value that the project's code built, each at the key that writes it. A value that depends on a
 * condition is listed for every branch.
 */
export function entriesOfValue(m: Machine, value: Value, site: Site, siteOf: (place: Place) => Site): Entry[] {
  const open = new Set<Shape>();
  const within = (all: Value, path: Entry['path'], at: Site): Entry[] =>
    optionsOf(all).flatMap((one): Entry[] => {
      const entry = (literal: Entry['value']): Entry => ({ path, value: literal, site: at, valueSite: { ...at } });
      if (one === undefined) return [];
      if (one === null || typeof one === 'string' || typeof one === 'number' || typeof one === 'boolean')
        return [entry(one)];
      const isOwn = one instanceof Shape && !one.home?.target && !open.has(one) && path.length < DEEPEST;
      if (!isOwn || (one.kind !== 'array' && (one.kind !== 'object' || !one.proto?.host))) return [entry(NOT_KNOWN)];
      open.add(one);
      const members = ownKeys(m, one).items.flatMap((key) => {
        const written = one.cells.get(key)?.written;
        const step = one.kind === 'array' ? Number(key) : key;
        return within(memberOf(m, one, key), [...path, step], written ? siteOf(written) : at);
      });
      open.delete(one);
      return [entry({ is: one.kind }), ...members, ...(one.open ? [entry(NOT_KNOWN)] : [])];
    });
  return within(value, [], site);
}
