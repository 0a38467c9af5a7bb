import type { CallExpression, NewExpression, Node, OptionalCallExpression } from '@babel/types';
import type { Loader } from '../../../modules/rules.ts';
import type { Source } from '../scope.ts';
import type { Thrown, Unknown, Value } from '../values.ts';

/** What the project does with a member. */
export type Role = 'read' | 'called' | 'dereferenced' | 'tested' | 'bound';

export interface Place {
  node: Node;
  source: Source;
}

export function textOf({ node, source }: Place): string {
  return source.text.slice(node.start ?? 0, node.end ?? 0);
}

export interface MethodUse extends Place {
  name: string;
  /** The expression that it is read from. */
  ownerNode?: Node;
}

/** What one place in the project met in a target, over all the times that it was followed. */
interface Observation extends Place {
  target: string;
  name: string;
  /** It worked at least once. */
  worked: boolean;
  /** A `throw` that it can't avoid. */
  thrown?: Thrown;
}

export interface LoadObservation extends Observation {
  loader: Loader;
  isGuarded: boolean;
  fault?: 'no-package' | 'no-file' | 'not-exported';
  loaded?: Source;
}

export interface MemberObservation extends Observation, MethodUse {
  role: Role;
  owner: Value;
  value?: Value;
  /** `unsure`: not among the members seen, and there may be others. `untraced`: the owner is unknown. */
  fault?: 'missing' | 'unsure' | 'untraced' | 'computed';
  origin?: Unknown['origin'];
  /** The uses of the name that it was bound to. */
  references: Place[];
  /** Where its being missing makes the program throw. */
  failures: Place[];
}

/**
 * `package-objects`: arguments that a package made, and so all the work that went into making them. `unset-state`:
 * nothing in the arguments, and something that was to be set up before the call.
 */
export type Ground = 'literals' | 'package-objects' | 'any-arguments' | 'unset-state';

export interface CallObservation extends Observation {
  node: CallExpression | OptionalCallExpression | NewExpression;
  callee: Value;
  self: Value;
  args: Value[];
  results: Value[];
  /** By a sketch of the arguments of each visit, the throw where such literals surely get here and never work. */
  inputs: Map<string, Thrown | undefined>;
  /** What its throw rests on. */
  ground?: Ground;
  /** It stands in a `try` of the project. */
  isGuarded: boolean;
  /** The steps ran out on a later visit, which had other arguments. */
  isCutShort?: boolean;
  fault?: 'not-callable' | 'needs-new' | 'not-constructor';
}

/** A key of an object, or an attribute, that the project hands to a target. */
export interface OptionObservation extends Place {
  target: string;
  name: string;
  callee: string;
  /** The call that it is written for. */
  call?: Node;
  /** It lies in an object inside the argument. */
  isNested?: boolean;
  /** Where it is assigned on a target's object, what was there before. */
  replaces?: 'read-only' | 'method' | 'data';
}

/** Something from a target that the project hands to another function. */
export interface ArgumentObservation extends Place {
  target: string;
  call: CallObservation['node'];
  /** The key that it is the value of, in an object of options. */
  key?: Node;
  isModule: boolean;
  isFunction: boolean;
  mustBeFunction: boolean;
}
