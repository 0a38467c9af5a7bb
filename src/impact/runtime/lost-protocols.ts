import type { Node } from '@babel/types';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { targetPackageOf } from '../symbolic/observe/origins.ts';
import { findCell, get } from '../symbolic/properties.ts';
import { Shape, type Value, isCallable } from '../symbolic/values.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import { type Executions, shortName, siteOf } from './executions.ts';

// Ways in which the project relies on a package without reading one of its members.

const LISTENS = /(?:^|\.)(?:on|once|addListener|prependListener|addEventListener)$/;
const PATCHED = ['globalThis', 'Array', 'String', 'Promise', 'Function', 'Number', 'Date'];

export function lostProtocols(runs: Executions): Symptom[] {
  return [...lostIterations(runs), ...lostHooks(runs), ...lostEvents(runs), ...lostGlobals(runs)];
}

function lostIterations(runs: Executions): Symptom[] {
  const { before, after } = runs.machines;
  return [...after.observer.iterations.values()].flatMap((now): Symptom[] => {
    if (now.isIterable || !before.observer.iterations.get(now.node)?.isIterable) return [];
    const path = shortName(textOf(now));
    return [
      {
        target: now.target,
        level: 'possible',
        basis: 'code',
        change: { kind: 'member-removed', name: 'Symbol.iterator', owner: null, path, now: 'other-form' },
        proof: "This goes through its items. Today it has some, and the new version's value can't be iterated.",
        sites: [siteOf(runs, now)],
      },
    ];
  });
}

/** A method of the project that overrides one of a package's class, where the package no longer has or calls it. */
function lostHooks(runs: Executions): Symptom[] {
  const methodsIn = ({ observer }: Machine): Map<Node | undefined, Shape> =>
    new Map(observer.functions.map((one) => [one.closure?.node, one]));
  const today = methodsIn(runs.machines.before);
  return [...methodsIn(runs.machines.after)].flatMap(([node, { closure }]): Symptom[] => {
    const name = node?.type === 'ClassMethod' ? keyName(node.key, node.computed) : null;
    const [was, now] = [today.get(node)?.closure?.holder?.proto, closure?.holder?.proto];
    const target = targetPackageOf(now);
    if (node?.type !== 'ClassMethod' || name === null || !closure || !was || !now || target === undefined) return [];
    const inherited = findCell(runs.machines.before, was, name)?.content;
    if (!isCallable(inherited) || inherited.home?.target === undefined) return [];
    if (!runs.vocabularies.before(target).says(new RegExp(`\\.${literalPattern(name)}\\b`))) return [];
    if (findCell(runs.machines.after, now, name) || runs.vocabularies.after(target).spells(name)) return [];
    return [
      {
        target,
        level: 'possible',
        basis: 'code',
        change: { kind: 'member-removed', name, owner: was.name ?? null, path: name },
        proof: "This overrides a method of today's class. The new version never mentions it, so it never calls it.",
        sites: [siteOf(runs, { node: node.key, source: closure.scope.source })],
      },
    ];
  });
}

function lostEvents(runs: Executions): Symptom[] {
  const { before, after } = runs.vocabularies;
  return [...runs.machines.after.observer.calls.values()].flatMap(({ name, args: [event], node, source, target }) => {
    const [literal] = node.arguments;
    if (!LISTENS.test(name) || typeof event !== 'string' || !literal || !runs.crossesMajor(target)) return [];
    const emits = new RegExp(`(?:emit|trigger|fire|dispatch)\\w*\\(\\s*['"\`]${literalPattern(event)}['"\`]`);
    if (!before(target).says(emits) || after(target).isEmpty || after(target).spells(event)) return [];
    const path = shortName(name);
    return {
      target,
      level: 'possible',
      basis: 'code',
      change: { kind: 'behaviour-changed', name: event, owner: null, path },
      proof: `Today's code emits the event '${event}', and the new version's never mentions it.`,
      sites: [siteOf(runs, { node: literal, source })],
    } satisfies Symptom;
  });
}

/** What a package puts on the global object or on a built-in prototype as it loads, and that the project names. */
function lostGlobals(runs: Executions): Symptom[] {
  const { machines, workspace } = runs;
  const holderIn = (m: Machine, type: string): Value =>
    type === 'globalThis' ? m.realm.global : get(m, get(m, m.realm.global, type), 'prototype');
  return PATCHED.flatMap((type) => {
    const [was, now] = [holderIn(machines.before, type), holderIn(machines.after, type)];
    if (!(was instanceof Shape) || !(now instanceof Shape)) return [];
    return [...was.cells].flatMap(([name, { content }]): Symptom[] => {
      const home = content instanceof Shape && !content.host ? content.home : undefined;
      const load = [...machines.after.observer.loads.values()].find((one) => one.target === home?.target);
      if (typeof name !== 'string' || !home || !load?.worked || findCell(machines.after, now, name)) return [];
      const word = new RegExp(`${type === 'globalThis' ? '(?<![\\w$])' : '\\.'}${literalPattern(name)}[.(]`);
      const isUsed = (path: string): boolean => {
        const text = workspace.mounts.after.read(path) ?? '';
        const declares = new RegExp(
          `\\b(?:const|let|var|import|function|class)\\b[^=;(\\n]*(?<![\\w$])${literalPattern(name)}(?![\\w$])`,
        );
        return word.test(text) && !declares.test(text);
      };
      if (!workspace.job.files.some(isUsed)) return [];
      const owner = type === 'globalThis' ? type : `${type}.prototype`;
      return [
        {
          target: load.target,
          level: 'possible',
          basis: 'code',
          change: { kind: 'member-removed', name, owner, path: `${owner}.${name}` },
          proof: `Loading it sets ${owner}.${name} today, and was not seen to in the new version. The project uses that name.`,
          sites: [siteOf(runs, load)],
        },
      ];
    });
  });
}
