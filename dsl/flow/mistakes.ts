/** Compile errors that spell out what is wrong with a flow. Each is `unknown`, or adds nothing, when all is well. */

import type * as z from "zod";
import type { Mistake, Strangers } from "../mistakes.js";
import type { FileLayout, IsDefault, Scalar, ScalarField } from "../ports.js";
import type { Added, Field, FieldOf, IsRow, IsUnion, KindOf } from "./row-types.js";
import type { Comparisons } from "./where-types.js";

type Unless<Message extends string> = [Message] extends [never] ? unknown : Mistake<Message>;

/** Goes in a union with the names that are right, so that an editor still offers those. */
export type NoField<T, Name> = Name extends keyof T ? Name : Mistake<`${Name & string} is no field of these rows`>;

/** A field whose values are of the type `V`. `Needs` says what needs them. */
export type FieldFor<T, Name, V, Needs extends string> = Name extends keyof T
  ? Name extends FieldOf<T, V>
    ? Name
    : FieldOf<T, V> extends infer Right
      ? (Name & Right) | Mistake<`${Needs}, but ${Name & string} is ${KindOf<T[Name]>}`>
      : never
  : (Name & FieldOf<T, V>) | NoField<T, Name>;

type FieldStrangers<T, Given> = Strangers<Given, keyof T, "is no field of these rows">;

export type TestMistakes<T, Given> = FieldStrangers<T, Given> & {
  readonly [K in keyof Given]: Given[K] extends Comparisons<unknown> & Record<string, unknown>
    ? Strangers<Given[K], keyof Comparisons<unknown>, "is no comparison: use gt, gte, lt, lte, not or in">
    : unknown;
};

export type RenameMistakes<T, Names> = FieldStrangers<T, Names> & {
  readonly [K in keyof Names]: Names[K] extends Exclude<keyof T, keyof Names> | Names[Exclude<keyof Names, K>]
    ? Mistake<`two fields would be named ${Names[K] & string}`> | false
    : unknown;
};

export type AggregateMistakes<Grouped, Results> = {
  readonly [K in keyof Results & Grouped]: Mistake<`${K & string} is a grouped field: give the aggregate another name`>;
};

/** `Message` if the two are of unlike kinds. */
type IfUnlike<A, B, Message> = [KindOf<A>] extends [KindOf<B>]
  ? never
  : [KindOf<B>] extends [KindOf<A>]
    ? never
    : Message;

type KeyMistake<Left, Right, L, R> =
  L extends Field<Left>
    ? R extends Field<Right>
      ? IfUnlike<Left[L], Right[R], `unlike keys: ${L} is ${KindOf<Left[L]>}, but ${R} is ${KindOf<Right[R]>}`>
      : `${R & string} is no field of the right side`
    : `${L & string} is no field of the left side`;

type KeyMistakes<Left, Right, On> = { [L in keyof On]: KeyMistake<Left, Right, L, On[L]> }[keyof On];

type Clashes<Left, Right, On, Kind> = Kind extends "semi" | "anti"
  ? never
  : `both sides have a field ${Field<Left> & keyof Added<Right, On>}: rename or omit one`;

export type JoinMistakes<Left, Right, On, Kind> = Unless<
  [KeyMistakes<Left, Right, On>] extends [never]
    ? Clashes<Left, Right, On, Kind>
    : KeyMistakes<Left, Right, On> & string
>;

export type UnionMistakes<T, Other> = Unless<
  | `only one side has a field ${Exclude<Field<T>, keyof Other> | Exclude<Field<Other>, keyof T>}`
  | {
      [K in Field<T> & keyof Other]: IfUnlike<
        T[K],
        Other[K],
        `${K} is ${KindOf<T[K]>} on one side, and ${KindOf<Other[K]>} on the other`
      >;
    }[Field<T> & keyof Other]
>;

type Emitted<Schema> = z.input<Schema> | z.output<Schema>;

/** A value that is not an object is the rows' only field, or else their field `value`. */
type ValueField<Names> = IsUnion<Names> extends false ? Names & string : "value";

type WantedValue<Names, Value> =
  IsDefault<Value> extends true
    ? unknown
    : IsRow<Value> extends true
      ? Emitted<Value>
      : Record<ValueField<Names>, Emitted<Value>>;

/** The fields that an output's declared schemas ask for. */
type Wanted<T, Key, Value> = [z.output<Key>] extends [null]
  ? WantedValue<keyof T, Value>
  : { key: IsDefault<Key> extends true ? unknown : Emitted<Key> } & WantedValue<Exclude<keyof T, "key">, Value>;

type Misfit<T, Name, Value> =
  Name extends Field<T>
    ? [T[Name]] extends [Value]
      ? never
      : [NonNullable<T[Name]>] extends [Value]
        ? `${Name} may be null or missing, which the output's schema does not allow`
        : `${Name} is ${KindOf<T[Name]>} that does not fit the output's schema`
    : [undefined, Name] extends [Value, Exclude<Name, "key">]
      ? never
      : `the output's schema has a field ${Name & string}, which these rows lack`;

type Misfits<T, Row> = { [K in keyof Row]-?: Misfit<T, K, Row[K]> }[keyof Row];

export type WriteMistakes<T, Key, Value> = [keyof Wanted<T, Key, Value>] extends [never]
  ? unknown
  : Unless<Misfits<T, Wanted<T, Key, Value>> & string>;

type Unpartitionable<T, Name> =
  Name extends Field<T>
    ? NonNullable<T[Name]> extends Scalar
      ? never
      : `${Name} is ${KindOf<T[Name]>}, which cannot name a folder`
    : `partitionBy names ${Name & string}, which these rows lack`;

export type PartitionMistakes<T, Key, Options> = "partitionBy" extends keyof Options
  ? Options extends FileLayout<infer Name>
    ? [Name] extends [never]
      ? unknown
      : string extends Name
        ? unknown
        : Unless<Unpartitionable<T, Exclude<Name, ScalarField<z.output<Key>>>> & string>
    : unknown
  : unknown;
