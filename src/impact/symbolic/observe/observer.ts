import type { Node } from '@babel/types';
import type { Source } from '../scope.ts';
import type { Shape, Thrown, Unknown, Value } from '../values.ts';
import type {
  ArgumentObservation,
  CallObservation,
  Escape,
  Exit,
  LoadObservation,
  MemberObservation,
  MethodUse,
  OptionObservation,
  Override,
  Place,
} from './observations.ts';

const CLOSURES_PER_FUNCTION = 3;

/**
 * Records what happens wherever the project's code uses a target. An error at such a place never stops the analysis.
 */
export class Observer {
  readonly loads = new Map<Node, LoadObservation>();
  readonly members = new Map<Node, MemberObservation>();
  readonly calls = new Map<Node, CallObservation>();
  readonly options = new Map<Node, OptionObservation>();
  readonly overrides = new Map<Node, Override>();
  readonly passed = new Map<Node, ArgumentObservation>();
  /** A target's objects with methods, where the project gives them to a component or to another package's function. */
  readonly handed = new Map<Node, Place & { target: string; recipient: Node }>();
  /** The members that the project sets on what a target hands to its callbacks. */
  readonly assigned = new Map<Node, Place & { target: string; name: string; origin: NonNullable<Unknown['origin']> }>();
  /** Where the project goes through the items of one of a target's objects. */
  readonly iterations = new Map<Node, Place & { target: string; isIterable: boolean }>();
  /** The latest call of a target. It is a new object for each call. */
  lastCall: { target: string } | undefined;
  /** Where the project makes something of a target's global. */
  readonly globals = new Map<Node, Place & { target: string }>();
  /** Methods that are called on a value of which nothing is known. */
  readonly strangers = new Map<Node, MethodUse>();
  /** Methods that are called on a known value which is not a target's. */
  readonly familiars = new Set<Node>();
  readonly escapes = new Map<Node, Escape>();
  /** The project's functions that are given to code which is not followed. What they return escapes there. */
  readonly producers = new Map<Node, Exit>();
  /** Names that were seen to hold something known from a target. */
  readonly names = new Map<Node, Source>();
  /** Names that were seen to hold a plain value, which does not show where it came from. */
  readonly constants = new Map<Node, Source>();
  /** For each member that is called, how many arguments it is given, and the strings that were among them. */
  readonly givens = new Map<Node, { argumentCount: number; literals: string[] }>();
  /** The project's values that a package hands to a validator that throws, each with the JSON Schema. */
  readonly validated = new Map<Value, unknown>();
  /** A copy of each such schema, since validators modify them. */
  readonly schemas = new Map<Shape, unknown>();
  /** The files that only throw. */
  readonly stubs = new Map<Source, Thrown>();
  /** Each `require` of an ES module in a package. */
  readonly requiredEsModules: { from: Source; specifier: string }[] = [];
  /** The project's functions, and the target that each callback among them was handed to. */
  readonly functions: Shape[] = [];
  readonly callbacks = new Map<Shape, string>();
  /** The objects that the project gets from a target, by variable name. */
  readonly instances = new Map<string, Shape>();
  /** The places that were first reached by assuming that a parameter holds the instance with the same name. */
  readonly presumed = new Set<Node>();
  isPresuming = false;
  /**
   * Set while a callback is run without one of its arguments. It collects the failures, and the functions that get
   * created.
   */
  trial: { missingAt: Node; failures: Place[]; closures: Shape[] } | undefined;
  /** Counts the members of a target that were looked up with a definite answer. */
  answers = 0;
  /** Counts the times that a place was first seen to touch a target, or first seen to work. */
  discoveries = 0;
  readonly #probed = new Set<Node>();
  readonly #closures = new Map<Node | undefined, number>();

  isFirstProbe(node: Node): boolean {
    return !this.#probed.has(node) && Boolean(this.#probed.add(node));
  }

  made(closure: Shape): void {
    this.trial?.closures.push(closure);
    const count = this.#closures.get(closure.closure?.node) ?? 0;
    this.#closures.set(closure.closure?.node, count + 1);
    if (count < CLOSURES_PER_FUNCTION) this.functions.push(closure);
  }

  /** Records the first visit to a place. */
  discover<T extends Place>(observed: Map<Node, T>, observation: T): T {
    if (this.isPresuming) this.presumed.add(observation.node);
    this.discoveries++;
    observed.set(observation.node, observation);
    return observation;
  }
}
