/** The type of a row at an input, and after each operator. */
import type * as z from "zod";
import type { IsDefault } from "../ports.js";

type ValueOf<T> = T[keyof T];
type Entries<T> = ValueOf<{
  [K in keyof T as string extends K ? never : K]-?: [K, T[K], object extends Pick<T, K> ? "optional" : "required"];
}>;
type ObjectOf<Entry> = {
  [E in Entry as E extends [infer K extends string, unknown, "required"] ? K : never]: E[1 & keyof E];
} & {
  [E in Entry as E extends [infer K extends string, unknown, "optional"] ? K : never]?: E[1 & keyof E];
};
type Shown<T> = { [K in keyof T]: T[K] } & {};

/**
 * The same fields, as an editor shows a plain object. It is built anew from a list of them, since a type that refers
 * to the one before it nests too deeply to compile after some 40 operators.
 */
export type Flat<T> = Shown<ObjectOf<Entries<T>>>;

export type Field<T> = keyof T & string;
/** The fields whose values, unless they are null, are of the type `V`. */
export type FieldOf<T, V> = { [K in Field<T>]: NonNullable<T[K]> extends V ? K : never }[Field<T>];
export type Order<T> = { readonly [K in keyof T]?: "asc" | "desc" };
export type Nullable<T> = { [K in keyof T]: T[K] | null };

/** `null` if a value may be null or missing. */
export type NullOf<V> = V extends null | undefined ? null : never;

/** A literal's or a brand's own type. */
export type Widened<V> = V extends string ? string : V extends number ? number : V extends bigint ? bigint : V;

/** Values of one kind can be joined and united. */
export type KindOf<V> = V extends null | undefined
  ? never
  : V extends number | bigint
    ? "a number"
    : V extends string
      ? "a string"
      : V extends boolean
        ? "a boolean"
        : V extends Date
          ? "a date"
          : V extends Uint8Array
            ? "bytes"
            : V extends readonly unknown[]
              ? "an array"
              : "an object";

export type IsUnion<V, All = V> = V extends unknown ? ([All] extends [V] ? false : true) : never;

/** Whether a schema's values are rows as they are. Any other value is the field `value`. */
export type IsRow<Schema> = Schema extends z.ZodObject
  ? true
  : Schema extends z.ZodRecord
    ? false
    : [z.output<Schema>, IsUnion<z.output<Schema>>] extends [Record<string, unknown>, false]
      ? true
      : false;

/** The row that holds a port's key and value. */
type RowWith<Key, Schema, Value> = ([Key] extends [null] ? unknown : { key: Key }) &
  (IsRow<Schema> extends true ? Value : { value: Value });

/** The rows of an input. A key that is only the record's position is left out. */
export type RowOf<Port> = Port extends { readonly key: infer Key; readonly value: infer Value }
  ? Flat<RowWith<IsDefault<Key> extends true ? null : z.output<Key>, Value, z.output<Value>>>
  : never;

/** Some fields of `T`, and those of `More`. The condition lets a generic helper see the fields of its constraint. */
export type Picked<T, Names, More = unknown> = T extends unknown ? Flat<Pick<T, Names & keyof T> & More> : never;
export type Omitted<T, Names extends string, More = unknown> = T extends unknown ? Flat<Omit<T, Names> & More> : never;

export type Renamed<T, Names> = Flat<{ [K in keyof T as K extends keyof Names ? Names[K] & string : K]: T[K] }>;

/** The values of two fields as one. Beside a bigint, an integer becomes a bigint. */
type Either<V> = [Extract<V, bigint>] extends [never] ? V : Exclude<V, number> | bigint;

export type United<T, Other> = Flat<{ [K in keyof T]: Either<T[K] | Other[K & keyof Other]> }>;

export type JoinKind = "inner" | "left" | "full" | "semi" | "anti";

/** The right side's fields that a join adds. */
export type Added<Right, On> = Omit<Right, On[keyof On] & string>;

/** A full join's left fields: a key has the value of either side. */
type EitherSide<Left, Right, On> = {
  [K in keyof Left]: K extends keyof On ? Either<Left[K] | Right[On[K] & keyof Right]> : Left[K] | null;
};

export type Joined<Left, Right, On, Kind extends JoinKind> = [Kind] extends ["semi" | "anti"]
  ? Left
  : Flat<
      ("full" extends Kind ? EitherSide<Left, Right, On> : Left) &
        ([Kind] extends ["inner"] ? Added<Right, On> : Nullable<Added<Right, On>>)
    >;
