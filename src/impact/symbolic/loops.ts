import type { DoWhileStatement, ForStatement, ForXStatement, WhileStatement } from '@babel/types';
import { type Ending, andThen, anyOf, landing } from './exits.ts';
import type { Machine } from './machine.ts';
import { observeIteration } from './observe/members.ts';
import { derived } from './observe/origins.ts';
import { bind } from './patterns.ts';
import { type Elements, elementsOf, ownKeys } from './properties.ts';
import type { Scope } from './scope.ts';
import { SOME_STRING, Shape, UNKNOWN, type Value, chainOf, present, truthOf } from './values.ts';

interface Loop {
  /** Whether there is another round. Undefined where it can't be told. */
  continues(round: number): boolean | undefined;
  body(round: number): Ending;
  /** It goes through strings, each of which may name another member. */
  isOverNames?: boolean;
}

/** Once a loop may have ended, how many more rounds are followed. In the project, a few show all that there is. */
const ROUNDS = { certain: 5000, doubtful: 400, project: 8, names: 200 };

const DEEPEST_SECOND_ROUND = 3;

export function conditionalLoop(
  m: Machine,
  node: ForStatement | WhileStatement | DoWhileStatement,
  outer: Scope,
  label?: string,
): Ending {
  const scope = outer.child(m.heap.clock);
  const { init, update } = node.type === 'ForStatement' ? node : { init: null, update: null };
  if (init?.type === 'VariableDeclaration') m.run([init], scope);
  else if (init) m.evaluate(init, scope);
  const isEndless = !node.test || node.test.type.endsWith('Literal');
  return repeat(m, scope, isEndless, {
    continues: (round) =>
      !node.test || (round === 0 && node.type === 'DoWhileStatement') || truthOf(m.evaluate(node.test, scope)),
    body: () => {
      const ending = landing(m.execute(node.body, scope), 'continue', `continue ${label}`);
      if (update && (ending?.goesOn ?? true)) m.evaluate(update, scope);
      return ending;
    },
  });
}

export function eachLoop(m: Machine, node: ForXStatement, outer: Scope, label?: string): Ending {
  const { type, left, right, body } = node;
  const subject = present(m.evaluate(right, outer, type === 'ForOfStatement' ? 'dereferenced' : 'read'));
  if (node.type === 'ForOfStatement' && !node.await) observeIteration(m, right, outer, subject);
  const { items, more } = type === 'ForOfStatement' ? elementsOf(m, subject) : inheritedKeys(m, subject);
  const other = type === 'ForInStatement' ? SOME_STRING : outer.isProject ? derived(m, subject) : UNKNOWN;
  const declared = left.type === 'VariableDeclaration' ? left : undefined;
  return repeat(m, outer, false, {
    isOverNames: type === 'ForOfStatement' && items.every((item) => typeof item === 'string'),
    continues: (round) => round < items.length || (more ? undefined : false),
    body: (round) => {
      const scope = outer.child(m.heap.clock);
      const item = round < items.length ? items[round] : other;
      bind(m, declared?.declarations[0]?.id ?? left, item, scope, declared !== undefined && declared.kind !== 'var');
      return landing(m.execute(body, scope), 'continue', `continue ${label}`);
    },
  });
}

function repeat(m: Machine, { isProject }: Scope, isEndless: boolean, loop: Loop): Ending {
  // The second undecided round sees what the first changed as uncertain, and so stands for all later ones.
  const undecided = (round: number): Ending => {
    const once = (): Ending => anyOf([undefined, ...m.heap.maybe(() => loop.body(round))]);
    return anyOf([once(), m.budget.isSpent && m.heap.depth > DEEPEST_SECOND_ROUND ? undefined : once()]);
  };
  const rounds = (first: number, limit: number, isDoubtful: boolean): Ending => {
    let ending: Ending;
    for (let round = first; ; round++) {
      const continues = loop.continues(round);
      if (continues === false && round === 0 && isProject) m.heap.probe(() => loop.body(round));
      if (continues === false) return ending;
      if (continues === undefined) return anyOf([ending, undecided(round)]);
      if (round >= limit || m.budget.isSpent) {
        m.budget.guess(m.source);
        return anyOf([ending, undecided(round)]);
      }
      const next = loop.body(round);
      if (!next) continue;
      if (!next.goesOn) return ending ? anyOf([{ ...ending, goesOn: false }, next]) : next;
      if (!isDoubtful)
        return andThen(m, next, () =>
          rounds(round + 1, isEndless ? 0 : Math.min(limit, round + ROUNDS.doubtful), true),
        );
      ending = anyOf([ending, next]);
    }
  };
  const limit = isProject ? ROUNDS[loop.isOverNames ? 'names' : 'project'] : ROUNDS.certain;
  return landing(rounds(0, limit, false), 'break');
}

function inheritedKeys(m: Machine, subject: Value): Elements {
  const all = (subject instanceof Shape ? chainOf(subject) : [subject]).map((link) => ownKeys(m, link));
  return { items: [...new Set(all.flatMap(({ items }) => items))], more: all.some(({ more }) => more) };
}
