import type { Framework } from '../../usage/markup.ts';

/**
 * The declarations of `__m`, which the generated code uses. They recognise a component by its shape, because Astro's
 * markup can use those of any framework.
 */
const SHARED = `
type IsAny<T> = 0 extends 1 & T ? true : false;
// Without strict null checks, \`unknown\` fits a type whose properties are all optional.
type IsUnknown<T> = IsAny<T> extends true ? true : [unknown, keyof T] extends [T, never] ? true : false;
type Named<T> = T extends unknown ? keyof { [K in keyof T as string extends K ? never : K]: 0 } : never;
type IsOpen<T> = T extends unknown ? (string extends keyof T ? true : never) : never;
type View<Props, Events = {}, Slots = {}> = { props: Props; events: Events; slots: Slots };
type Unseen = View<any, any, any>;
type SlotsOf<T, K extends string> = NonNullable<T> extends { [_ in K]: infer Slots } ? Slots : any;
type Listeners<Events> = { [K in keyof Events]?: ((event: Events[K]) => any) | null };
type OfInstance<I> = IsAny<I> extends true ? Unseen
  : I extends { $$prop_def: infer Props; $$events_def: infer Events; $$slot_def: infer Slots } ? View<Props, Listeners<Events>, Slots>
  : I extends { $props: infer Props } ? View<Props, {}, SlotsOf<I, '$slots'>>
  : I extends { props: infer Props } ? View<Props> : Unseen;
type OfCall<T, First, Second> = 'z_$$bindings' extends keyof T ? View<Second>
  : IsUnknown<First> extends true ? Unseen : View<NonNullable<First>, {}, SlotsOf<Second, 'slots'>>;
type OfResult<R, Otherwise> = IsAny<R> extends true ? Otherwise : '__ctx' extends keyof R
  ? (NonNullable<R['__ctx' & keyof R]> extends { props?: infer Props; slots?: infer Slots } ? View<Props, {}, Slots> : Unseen) : Otherwise;
type Entry<T> = IsAny<T> extends true ? any
  : T extends null | undefined ? never
  : T extends number ? [number, number, number]
  : T extends Iterable<infer V> ? [V, number, number]
  : T extends ArrayLike<infer V> ? [V, number, number] : [T[keyof T], any, number];
// Unlike \`any\`, it lets a function leave out the types of its parameters.
type Anything = ((...all: any[]) => any) | {} | null | undefined | void;
type Argument<F> = IsAny<F> extends true ? any : F extends (first: infer A, ...rest: any) => any ? (IsUnknown<A> extends true ? any : A) : F;

export const any: any;
export function ignored(...values: Anything[]): any;
export function each<T>(source: T): Entry<T>[];
export function awaited<T>(promise: T): [Awaited<T>];
export function called<A, B>(component: (first: A, second: B, ...rest: any[]) => any): (first: A, second: B) => [A, B];
export function called(component: unknown): (...all: any[]) => [any, any];
export function view<T, I, A, B, R>(component: T, made: I, called: [A, B], result: R): IsAny<T> extends true ? Unseen
  : [NonNullable<T>] extends [abstract new (...all: any) => any] ? OfInstance<I>
  : [NonNullable<T>] extends [(...all: any) => any] ? OfResult<R, OfCall<NonNullable<T>, A, B>> : Unseen;
export function taking<T>(declared: T): (given: (IsAny<T> extends true ? unknown : T) & Record<string, Anything>) => void;
export function argumentOf<T, K extends string>(all: T, ...keys: K[]): [K & keyof T] extends [never] ? any : Argument<NonNullable<T[K & keyof T]>>;
export function isTyped<T>(props: T): IsUnknown<T> extends true ? any : true;
export function takes<T, K extends string>(all: T, ...keys: K[]): [Extract<K, Named<T>>] extends [never] ? any : true;
export function refuses<T, K extends string>(all: T, ...keys: K[]): [Extract<K, Named<T>> | IsOpen<T>] extends [never] ? true : any;
`;

const HELPERS: Record<Framework, string> = {
  astro: SHARED,
  svelte: `${SHARED}
import 'svelte';
export type Stored<T> = T extends { subscribe(run: (value: infer V) => any, ...rest: any): any } ? (IsUnknown<V> extends true ? any : V) : any;`,
  vue: `${SHARED}
import type { ComponentPublicInstance, GlobalComponents, Ref } from 'vue';
type Unwrapped<T> = IsAny<T> extends true ? any : T extends { value: infer V } ? (T extends Ref<any> ? V : T) : T;
export function unwrapped<const T>(names: T): { [K in keyof T]: Unwrapped<T[K]> };
export function instance<T, Props>(self: T, props: Props): Props & Record<string, any> &
  (T extends abstract new (...all: any) => infer I ? I : ComponentPublicInstance);
export function registered<K extends string>(...names: K[]): [Extract<K, Named<GlobalComponents>>] extends [never] ? any
  : GlobalComponents[Extract<K, keyof GlobalComponents>];`,
};

/** The compiler finds them beside every component, so that they see the framework that it sees. */
export function helperSpecifier(framework: Framework): string {
  return `./.apm-${framework}.js`;
}

export function helpersAt(path: string): string | undefined {
  const framework = /\/\.apm-(vue|svelte|astro)\.d\.ts$/.exec(path)?.[1];
  return framework && HELPERS[framework as Framework];
}
