import { groupBy, remembered } from '../../host/collections.ts';
import type { Machine } from '../symbolic/machine.ts';
import { attempt } from '../symbolic/observe/attempt.ts';
import type { MemberObservation } from '../symbolic/observe/observations.ts';
import { findCell, get } from '../symbolic/properties.ts';
import { Accessor, type Shape, isCallable } from '../symbolic/values.ts';

const SHORTEST_NAME = 2;
const FEWEST_METHODS = 3;

/** An index of the classes and prototypes ("kinds") that one version's packages define while they load. */
export class Kinds {
  readonly #m: Machine;
  readonly #byLabel = new Map<string, Shape[]>();
  readonly #counterparts = new Map<Shape, Shape[]>();
  #byMethod: Map<string | symbol, { kind: Shape }[]> | undefined;

  constructor(machine: Machine) {
    this.#m = machine;
  }

  /** Whether a kind that is named like the member's owner has the member. Undefined if no kind has that name. */
  have(member: MemberObservation): boolean | undefined {
    const kinds = this.namesakesOf(member);
    return kinds.length === 0 ? undefined : kinds.some((shape) => findCell(this.#m, shape, member.name));
  }

  namesakesOf({ target, origin }: Pick<MemberObservation, 'target' | 'origin'>): Shape[] {
    const label = origin?.label ?? '';
    return remembered(this.#byLabel, `${target} ${label}`, () =>
      this.prototypes().filter((shape) => shape.home?.target === target && goesBy(shape, label)),
    );
  }

  /** The prototypes that define a member of this name themselves. */
  defining(name: string): Shape[] {
    this.#byMethod ??= groupBy(
      this.prototypes()
        .filter((kind) => !this.#m.modules.surfaces.has(kind))
        .flatMap((kind) => [...kind.cells.keys()].map((key) => ({ key, kind }))),
      ({ key }) => key,
    );
    return this.#byMethod.get(name)?.map(({ kind }) => kind) ?? [];
  }

  /** This version's kinds with the same name and package as a kind of the other version. */
  counterpartsOf(other: Shape): Shape[] {
    const { name, kind, home } = other;
    return remembered(this.#counterparts, other, () => {
      // Only classes are matched by name. Function names such as `create` are too common.
      if (name === undefined || (kind === 'function' && !/^[A-Z]/.test(name))) return [];
      this.#loadExport(home?.target, name);
      const isSame = (one: Shape): boolean =>
        one.name === name && one.kind === kind && one.home?.packageName === home?.packageName;
      return this.#m.named.filter(isSame);
    });
  }

  /**
   * Loads the export explicitly: the project's imports may all have failed, or barrel files may not have loaded it yet.
   */
  #loadExport(target: string | undefined, name: string): void {
    const m = this.#m;
    const load = [...m.observer.loads.values()].find((one) => one.target === target);
    if (!load) return;
    const { value } = m.modules.load(null, load.source, load.target, load.loader);
    attempt(m, () => m.budget.allot('call', () => get(m, value, name)));
    this.#byMethod = undefined;
  }

  prototypes(): Shape[] {
    return this.#m.named.filter((shape) => shape.kind === 'object' && hasMethods(shape));
  }
}

/** `req` and `request` name the same kind of thing. */
export function goesBy({ name = '' }: Shape, label: string): boolean {
  const [short = '', long = ''] = [name.toLowerCase(), label.toLowerCase()].sort((a, b) => a.length - b.length);
  return short.length >= SHORTEST_NAME && (short === long || (short.length === 3 && long.startsWith(short)));
}

function hasMethods({ cells }: Shape): boolean {
  let count = 0;
  for (const { content } of cells.values())
    if ((isCallable(content) || content instanceof Accessor) && ++count >= FEWEST_METHODS) return true;
  return false;
}
