/** The operators of a flow. */
import type * as z from "zod";
import type { IsDefault, Output } from "../ports.js";
import type { CallOptions, FlowContext, FlowReduceContext, NoState, Scope, Shuffled } from "./context.js";
import type {
  AggregateMistakes,
  FieldFor,
  JoinMistakes,
  NoField,
  PartitionMistakes,
  RenameMistakes,
  TestMistakes,
  UnionMistakes,
  WriteMistakes,
} from "./mistakes.js";
import type {
  Field,
  Flat,
  Joined,
  JoinKind,
  NullOf,
  Omitted,
  Order,
  Picked,
  Renamed,
  United,
  Widened,
} from "./row-types.js";
import type { Given, Passing, Tests } from "./where-types.js";

export type Promisable<V> = V | Promise<V>;

/** A string is iterable too, but is never meant as its characters. */
type Many<V> = Iterable<V> & object;

type Call<T, P, S extends Scope, State, Result> = (row: T, ctx: FlowContext<P, S, State>) => Promisable<Result>;

export interface Aggregate<V> {
  readonly __result: V;
}

/** Aggregates skip nulls. `None` is `null` where there may be no rows at all, which is where there is no `groupBy`. */
export interface Aggregates<T, None = never> {
  /** Rows; or, given a field, its values that are not null. */
  count<F extends string>(field?: (F & Field<T>) | NoField<T, F>): Aggregate<number>;
  countDistinct<F extends string>(field: (F & Field<T>) | NoField<T, F>): Aggregate<number>;
  /** Exact for integers and decimals. 0 for no values. */
  sum<F extends string>(
    field: FieldFor<T, F, number | bigint, "sum needs a number">,
  ): Aggregate<Widened<NonNullable<T[F & keyof T]>>>;
  /** A decimal of up to 38 digits. The field may be such a decimal too. */
  sum<F extends string>(
    field: FieldFor<T, F, number | bigint | string, "sum needs a number or a decimal">,
    options: { readonly as: "string" },
  ): Aggregate<string>;
  mean<F extends string>(
    field: FieldFor<T, F, number | bigint, "mean needs a number">,
  ): Aggregate<number | NullOf<T[F & keyof T]> | None>;
  min<F extends string>(
    field: (F & Field<T>) | NoField<T, F>,
  ): Aggregate<NonNullable<T[F & keyof T]> | NullOf<T[F & keyof T]> | None>;
  max<F extends string>(
    field: (F & Field<T>) | NoField<T, F>,
  ): Aggregate<NonNullable<T[F & keyof T]> | NullOf<T[F & keyof T]> | None>;
  /** The value below which `share` of the values lie, from 0 to 1. Exact, and linear between two values. */
  quantile<F extends string>(
    field: FieldFor<T, F, number | bigint, "quantile needs a number">,
    share: number,
  ): Aggregate<number | NullOf<T[F & keyof T]> | None>;
  /** The values that are not null. They must fit in memory. */
  collect<F extends string>(field: (F & Field<T>) | NoField<T, F>): Aggregate<NonNullable<T[F & keyof T]>[]>;
  /** Your own combiner: `of` makes a value of each row, and `merge` makes one value of two. */
  fold<Schema extends z.ZodType>(
    schema: Schema,
    of: (row: T) => z.output<Schema>,
    merge: (a: z.output<Schema>, b: z.output<Schema>) => z.output<Schema>,
  ): Aggregate<z.output<Schema> | None>;
}

type Named = Readonly<Record<string, Aggregate<unknown>>>;
export type Results<A> = { -readonly [K in keyof A]: A[K] extends Aggregate<infer V> ? V : never };

/** What `write` returns. `Key` and `Value` are those of the pairs that a pipeline or a test reads. */
export interface Written<Value = unknown, Key = unknown> {
  readonly __written: readonly [Key, Value];
}

type BesideKey<Rest> = [keyof Rest] extends ["value"] ? Rest[keyof Rest] : Rest;
type WrittenKey<T, Key> = IsDefault<Key> extends true ? T["key" & keyof T] : z.output<Key>;
type WrittenValue<T, Key, Value> =
  IsDefault<Value> extends false ? z.output<Value> : [z.output<Key>] extends [null] ? T : BesideKey<Omitted<T, "key">>;

/** Rows of the type `T`, in a flow whose parameters are `P`. */
export interface Rows<
  /** @ts-expect-error A helper may take rows that have more fields than it names, which the compiler cannot prove. */
  out T,
  out P = unknown,
  out S extends Scope = Scope,
> {
  /** Keeps the rows that pass every test. Unlike `filter`, it can be done by the source, before a row is made. */
  where<const Tested extends Tests<T>>(
    tests: Tested & NoInfer<TestMistakes<T, Tested>>,
  ): Rows<Passing<T, Tested>, P, S>;
  filter<State = NoState>(keep: Call<T, P, S, State, boolean>, options?: CallOptions<P, S, State>): Rows<T, P, S>;
  /** Adds a field as the last, in place of any of that name. */
  extend<Name extends string, Schema extends z.ZodType, State = NoState>(
    name: Name,
    schema: Schema,
    make: Call<T, P, S, State, z.input<Schema>>,
    options?: CallOptions<P, S, State>,
  ): Rows<Omitted<T, Name, Record<Name, z.output<Schema>>>, P, S>;
  /** As `extend`, with a copy of the row for each value. */
  explode<Name extends string, Schema extends z.ZodType, State = NoState>(
    name: Name,
    schema: Schema,
    make: Call<T, P, S, State, Many<z.input<Schema>>>,
    options?: CallOptions<P, S, State>,
  ): Rows<Omitted<T, Name, Record<Name, z.output<Schema>>>, P, S>;
  map<Schema extends z.ZodObject, State = NoState>(
    schema: Schema,
    make: Call<T, P, S, State, z.input<Schema>>,
    options?: CallOptions<P, S, State>,
  ): Rows<z.output<Schema>, P, S>;
  flatMap<Schema extends z.ZodObject, State = NoState>(
    schema: Schema,
    make: Call<T, P, S, State, Many<z.input<Schema>>>,
    options?: CallOptions<P, S, State>,
  ): Rows<z.output<Schema>, P, S>;
  pick<F extends string>(...fields: ((F & Field<T>) | NoField<T, F>)[]): Rows<Picked<T, F>, P, S>;
  omit<F extends string>(...fields: ((F & Field<T>) | NoField<T, F>)[]): Rows<Omitted<T, F>, P, S>;
  /** Old name to new name. */
  rename<const Names extends { readonly [K in keyof T]?: string }>(
    names: Names & NoInfer<RenameMistakes<T, Names>>,
  ): Rows<Renamed<T, Names>, P, S>;

  groupBy<F extends string>(...fields: ((F & Field<T>) | NoField<T, F>)[]): Groups<T, F, P, Shuffled<S>>;
  /** One row, even of no rows. */
  aggregate<A extends Named>(of: (a: Aggregates<T, null>) => A): Rows<Flat<Results<A>>, P, Shuffled<S>>;
  /**
   * `on` maps left fields to right fields. The right ones are left out of the result. Null joins nothing. With `on: {}`,
   * every pair of rows matches, which gives each row a total of the whole table.
   */
  join<
    Right,
    const On extends { readonly [K in keyof T]?: Field<Right> | (string & {}) },
    Kind extends JoinKind = "inner",
  >(
    right: Rows<Right>,
    options: { readonly on: On & NoInfer<JoinMistakes<T, Right, On, Kind>>; readonly kind?: Kind },
  ): Rows<Joined<T, Right, On, Kind>, P, Shuffled<S>>;
  /** The rows of both, which must have the same fields. */
  union<Other, OtherScope extends Scope>(
    other: Rows<Other, unknown, OtherScope> & NoInfer<UnionMistakes<T, Other>>,
  ): Rows<United<T, Other>, P, OtherScope["hasSource"] extends true ? S : Shuffled<S>>;
  /** The first row, in input order, of those that agree in these fields, or in all. */
  distinct<F extends string>(...fields: ((F & Field<T>) | NoField<T, F>)[]): Rows<T, P, Shuffled<S>>;
  /** Nulls come last in both directions. */
  sortBy(order: Order<T>): Rows<T, P, Shuffled<S>>;
  /** The first rows of that order, in that order. */
  top(count: Given<number>, order: Order<T>): Rows<T, P, Shuffled<S>>;
  /** A `to.*()` that is given no schema takes the rows' own. */
  write<Key extends z.ZodType, Value extends z.ZodType, Options>(
    output: Output<Key, Value, Options> & NoInfer<WriteMistakes<T, Key, Value> & PartitionMistakes<T, Key, Options>>,
  ): Written<WrittenValue<T, Key, Value>, WrittenKey<T, Key>>;
}

/** Rows that are grouped by the fields `F`. Null is a group of its own. */
export interface Groups<
  /** @ts-expect-error As for `Rows`. */
  out T,
  in out F,
  out P = unknown,
  out S extends Scope = Scope,
> {
  /** A row for each group: the grouped fields, and then the aggregates. */
  aggregate<A extends Named>(
    of: (a: Aggregates<T>) => A & NoInfer<AggregateMistakes<F, A>>,
  ): Rows<Picked<T, F, Results<A>>, P, S>;
  /** The first rows of that order in each group. */
  top(count: Given<number>, order: Order<T>): Rows<T, P, S>;
  /** A reducer. Rows stream, in input order or that of `order`. */
  reduce<Schema extends z.ZodObject, State = NoState>(
    schema: Schema,
    reduce: (
      key: Picked<T, F>,
      rows: Iterable<T>,
      ctx: FlowReduceContext<z.input<Schema>, P, S, State>,
    ) => Promisable<void>,
    options?: CallOptions<P, S, State> & { readonly order?: Order<T> },
  ): Rows<z.output<Schema>, P, S>;
}
