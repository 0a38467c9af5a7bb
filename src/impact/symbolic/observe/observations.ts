import type { CallExpression, NewExpression, Node, OptionalCallExpression } from '@babel/types';
import type { Loader } from '../../../modules/rules.ts';
import type { Source } from '../scope.ts';
import type { Shape, Thrown, Unknown, Value } from '../values.ts';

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

/** What happened where one place in the project uses a target, merged over all visits. */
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
  /** Its `module.exports`, or its namespace. */
  value: Value;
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
  /** The places that throw if the member is missing. */
  failures: Place[];
}

/**
 * What a throw depends on. `package-objects`: arguments that a package created. `unset-state`: state that should have
 * been set up before the call, and not the arguments.
 */
export type Ground = 'literals' | 'package-objects' | 'any-arguments' | 'unset-state';

export interface CallObservation extends Observation {
  node: CallExpression | OptionalCallExpression | NewExpression;
  callee: Value;
  self: Value;
  args: Value[];
  results: Value[];
  /**
   * Keyed by a summary of each visit's arguments. The value is the error, if those literals certainly reach the call
   * and always fail.
   */
  inputs: Map<string, Thrown | undefined>;
  /** What its throw rests on. */
  ground?: Ground;
  /** A throw that was only reached past something that the interpreter had to guess. */
  doubted?: Thrown;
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
  /** For an assignment to a target's object, what kind of member it overwrites. */
  replaces?: 'read-only' | 'method' | 'data';
}

/** Something from a target that the project hands to another function. */
export interface ArgumentObservation extends Place {
  target: string;
  /** Absent for the right side of `instanceof`. */
  call?: CallObservation['node'];
  /** Its key, if it is passed in an options object. */
  key?: Node;
  isModule: boolean;
  isFunction: boolean;
  mustBeFunction: boolean;
}

/** A function of the project that takes the place of a target's method, in a subclass or by assignment. */
export interface Override extends Place {
  target: string;
  name: string;
  method: Shape;
  inherited: Shape;
}

/** A place from which a value can go on in ways that are not followed. */
export interface Exit extends Place {
  way: 'passed' | 'stored' | 'exported';
  /** The function that it is passed to, or the object that it is stored on. */
  recipient?: Node;
  /** A string before it may name it, as in `provide('db', client)`. */
  isLabelled?: boolean;
}

/** The values of targets that leave at one exit, and the names that they go by there. */
export interface Escape extends Exit {
  values: Set<Shape | Unknown>;
  names: Set<string>;
}
