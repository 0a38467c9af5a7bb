import type { Statement } from '@babel/types';
import type { Site } from '../findings.schema.ts';
import type { Sides } from '../job.ts';
import { isClass } from '../symbolic/calls.ts';
import { bodyOf } from '../symbolic/lazy-parse.ts';
import type { Machine } from '../symbolic/machine.ts';
import type { ModuleHost } from '../symbolic/modules.ts';
import { thrownMessageOf } from '../symbolic/observe/attempt.ts';
import { type Place, textOf } from '../symbolic/observe/observations.ts';
import { Shape, type Thrown, type Value, chainOf } from '../symbolic/values.ts';
import type { Workspace } from '../workspace.ts';
import type { Kinds } from './kinds.ts';
import type { Vocabulary } from './vocabulary.ts';

/** The results of interpreting the project with today's packages and with the new ones. */
export interface Executions {
  workspace: Workspace;
  hosts: Sides<ModuleHost>;
  machines: Sides<Machine>;
  vocabularies: Sides<(target: string) => Vocabulary>;
  kinds: Sides<Kinds>;
  /** Caches the result of a rehearsal, by today's function and then by its arguments. */
  rehearsed: Map<Shape, Map<string, string | undefined>>;
  /** The names of the project's own functions and methods. */
  ownNames: Set<string | undefined>;
  /** Whether a target's code differs, and its new version number lets it break what works today. */
  crossesMajor(target: string): boolean;
}

const LONGEST_QUOTATION = 240;

export function siteOf({ workspace }: Executions, { node, source }: Place): Site {
  return workspace.siteAt(source.path, node.start ?? 0, node.end ?? undefined);
}

/** The `import` or `export` statement of a specifier. */
export function statementOf({ node, source }: Place): Statement | undefined {
  return source.program.body.find((one) => 'source' in one && one.source === node);
}

/** Such as `routekit/lib/route.js:12`. */
export function locationOf({ workspace }: Executions, { node, source }: Place): string {
  const line = source.text.slice(0, node.start ?? 0).split(/\r\n?|\n/).length;
  return `${workspace.mounts.after.withoutLocations(source.path)}:${line}`;
}

/** The old code has this name as a property, and the new code has it nowhere. */
export function hasVanished({ vocabularies }: Executions, target: string, name: string): boolean {
  if (!vocabularies.before(target).hasProperty(name)) return false;
  return !vocabularies.after(target).isEmpty && !vocabularies.after(target).spells(name);
}

/** The message of an error that a package throws, or an empty string if it is unreadable. */
export function wordsOf({ machines }: Executions, thrown: Thrown): string {
  const message = thrownMessageOf(machines.after, thrown);
  return /\w/.test(message) && message !== 'undefined' ? oneLine(message) : '';
}

/** Such as `throws "Missing name" (routekit/lib/route.js:12)`. */
export function throwing(runs: Executions, thrown: Thrown): string {
  const words = wordsOf(runs, thrown);
  return `throws${words && ` "${words}"`}${thrown.at ? ` (${locationOf(runs, thrown.at)})` : ''}`;
}

/** The package's own name for the class or object that defines a member. Null for a module. */
export function holderName(m: Machine, owner: Value, name: string): string | null {
  const holder = owner instanceof Shape ? chainOf(owner).find(({ cells }) => cells.has(name)) : undefined;
  return holder && !m.modules.surfaces.has(holder) ? (holder.name ?? null) : null;
}

export function isStub(callee: Value): boolean {
  const closure = callee instanceof Shape ? callee.closure : undefined;
  const body = closure && !isClass(closure.node) ? bodyOf(closure.node, closure.scope.source) : undefined;
  return body?.type === 'BlockStatement' && body.body[0]?.type === 'ThrowStatement';
}

/** A function's head as its package writes it. */
export function signatureOf(value: Value): string | null {
  const closure = value instanceof Shape ? value.closure : undefined;
  if (!closure) return null;
  const { node, scope } = closure;
  const head = textOf({ node, source: scope.source }).slice(0, (node.body.start ?? 0) - (node.start ?? 0));
  return oneLine(isClass(node) || head.includes('(') ? head : `(${head})`);
}

/** The last few names of an expression, without call arguments. */
export function shortName(expression: string): string {
  const first = /^[\w$.]*/.exec(expression)?.[0];
  return /(?:[\w$]+\.){0,2}[\w$]+$/.exec(expression)?.[0] ?? `${first}${expression.endsWith(']') ? '[…]' : '(…)'}`;
}

export function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > LONGEST_QUOTATION ? `${line.slice(0, LONGEST_QUOTATION)}…` : line;
}
