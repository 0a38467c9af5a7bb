import type { Node } from '@babel/types';
import type { Machine } from './machine.ts';
import { attempt } from './observe/attempt.ts';
import { type Place, textOf } from './observe/observations.ts';
import { sketchOf } from './operators.ts';
import { type Cell, type Value, optionsOf } from './values.ts';

export const WARNS = /deprecat|\bwarn(?:ing)?\b|emitWarning/i;
const SENTENCE = /[a-z]{2}\W* \W*[a-z]{2}/i;

/** What a package's function says of some arguments, and which of them it knows by name. */
export class Audition {
  /** Every warning that it may give. */
  readonly heard = new Set<string>();
  /** The strings that it certainly finds equal to a literal of its own. */
  readonly recognised = new Set<string>();
  /** The first warning of each path, if all paths have one. */
  certain: string[] = [];
  readonly #m: Machine;
  /** It lies on the heap, where the paths of an undecided condition are merged. */
  readonly #warning: Cell = { content: undefined, born: 0 };

  /** Interprets the call, and then rolls back its writes. */
  constructor(m: Machine, callee: Value, self: Value, args: Value[]) {
    this.#m = m;
    m.audition = this;
    m.heap.probe(() => {
      const { thrown } = attempt(m, () => m.budget.allot('audition', () => m.call(callee, self, args)));
      if (!thrown) this.certain = this.#warnings;
    });
    m.audition = undefined;
  }

  called(callee: Place, args: Value[]): void {
    const isNamed = callee.node.type === 'Identifier' || callee.node.type === 'MemberExpression';
    const text = isNamed && WARNS.test(textOf(callee)) && args.map(sketchOf).find((one) => SENTENCE.test(one));
    if (!text) return;
    this.heard.add(text);
    if (this.#warnings.length === 0) this.#m.heap.write(this.#warning, text);
  }

  compared(sides: Node[], left: Value, right: Value): void {
    const isWritten = sides.some(({ type }) => type === 'StringLiteral');
    const isOfValue = sides.every(({ type }) => type !== 'UnaryExpression');
    if (typeof left === 'string' && left === right && isWritten && isOfValue && !this.#m.budget.isDoubtful)
      this.recognised.add(left);
  }

  get #warnings(): string[] {
    const options = optionsOf(this.#warning.content as Value);
    return options.every((option) => typeof option === 'string') ? options : [];
  }
}
