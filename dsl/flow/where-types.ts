/** What `where` takes, and what it tells of the rows that pass. */
import type { Flat, Widened } from "./row-types.js";

/** Stands for a parameter's value, which is known only when the flow runs. */
export interface Param<V> {
  readonly __param: V;
}

export type Params<P> = { readonly [K in keyof P]-?: Param<P[K]> };
export type Given<V> = V | Param<V>;

/** Numbers compare by value, whatever their type. */
type Bound<V> = V extends number | bigint ? number | bigint : Widened<V>;
/** A misspelt member of an enum is an error, but a parameter may be any string. */
type Equal<V> = V extends string ? (V extends object ? string : V) : Bound<V>;
type Match<V> = Equal<V> | null | Param<Bound<V> | null>;

export interface Comparisons<V> {
  readonly gt?: Given<Bound<V>>;
  readonly gte?: Given<Bound<V>>;
  readonly lt?: Given<Bound<V>>;
  readonly lte?: Given<Bound<V>>;
  readonly not?: Match<V>;
  readonly in?: readonly (Equal<V> | Param<Bound<V>>)[] | Param<readonly Bound<V>[]>;
}

/** A value that the field must have, or comparisons that it must all pass. Null passes only `null`. */
export type Test<V> = Match<NonNullable<V>> | Comparisons<NonNullable<V>>;
export type Tests<T> = { readonly [K in keyof T]?: Test<T[K]> };

type PassesNull<Tested> = Tested extends null | undefined
  ? true
  : Tested extends Param<infer V>
    ? PassesNull<V>
    : [keyof Tested] extends [never]
      ? true
      : never;

type NotNull<Tested> = { [K in keyof Tested]-?: [PassesNull<Tested[K]>] extends [never] ? K : never }[keyof Tested];

/** The rows that pass: a field whose test no null passes is not null. */
export type Passing<T, Tested> = Flat<
  Omit<T, NotNull<Tested>> & { [K in NotNull<Tested> & keyof T]: NonNullable<T[K]> }
>;
