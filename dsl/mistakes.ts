/** Compile errors that spell out what is wrong with a declaration. `check-declaration.ts` refuses the same at run time. */
import type * as z from "zod";
import type { JobDeclaration, ShuffleDeclaration, StageOptions } from "./job.js";
import type { Output, ScalarField } from "./ports.js";

/** No value has this type, so the compiler prints its message at the property that is wrong. */
export interface Mistake<Message extends string> {
  readonly mistake: Message;
}

/** A type that the declaration also has, unless it is wrong. */
export type Mistakes<Job> = Strangers<Job, keyof JobDeclaration, "is no option of a job"> &
  InputMistakes<Job> &
  OutputMistakes<Job> &
  StageMistakes<Job, "map"> &
  StageMistakes<Job, "reduce"> &
  (Job extends { readonly shuffle: infer Shuffle }
    ? { readonly shuffle: ShuffleMistakes<Shuffle> }
    : { readonly reduce?: Mistake<"reduce needs a shuffle"> });

export type Strangers<Given, Known, Complaint extends string> = {
  readonly [Name in Exclude<keyof Given, Known>]: Mistake<`${Name & string} ${Complaint}`>;
};

type InputMistakes<Job> = Job extends { readonly input: object }
  ? { readonly inputs?: Mistake<"give either input or inputs, not both"> }
  : Job extends { readonly inputs: object }
    ? unknown
    : { readonly input: NonNullable<JobDeclaration["input"]> };

type OutputMistakes<Job> = { readonly output: SchemaMistakes<Part<Job, "output">> } & (Job extends {
  readonly outputs: infer Ports;
}
  ? { readonly outputs: { readonly [Name in keyof Ports]: SchemaMistakes<Ports[Name]> } }
  : unknown);

type SchemaMistakes<Port> = Port extends { readonly value: z.ZodNever }
  ? Mistake<"this output needs a value schema: only a flow can leave it out">
  : Port extends Output<infer Key, infer Value, { readonly partitionBy?: readonly (infer Name extends string)[] }>
    ? PartitionMistakes<
        Exclude<string extends Name ? never : Name, ScalarField<z.output<Key>> | ScalarField<z.output<Value>>>
      >
    : unknown;

/** An output with a default value takes any name, in case it is a flow's. */
type PartitionMistakes<Stranger extends string> = [Stranger] extends [never]
  ? unknown
  : Mistake<`partitionBy names ${Stranger}, which is no field of this output`>;

type StageMistakes<Job, Stage extends "map" | "reduce"> =
  Job extends Readonly<Record<Stage, infer Options>>
    ? Readonly<
        Record<
          Stage,
          [Options] extends ["identity"]
            ? IdentityMistakes<Job, Stage>
            : [Options] extends [object]
              ? Strangers<Options, keyof StageOptions, "is no option of a stage">
              : unknown
        >
      >
    : unknown;

type IdentityMistakes<Job, Stage> = Stage extends "map"
  ? Job extends { readonly shuffle: infer Shuffle }
    ? Passes<InputsOf<Job>, Shuffle, "an identity map needs K1 and V1 to fit K2 and V2">
    : Passes<InputsOf<Job>, Part<Job, "output">, "an identity map needs K1 and V1 to fit K3 and V3">
  : Passes<Part<Job, "shuffle">, Part<Job, "output">, "an identity reduce needs K2 and V2 to fit K3 and V3">;

type Passes<From, To, Message extends string> = [z.output<Part<From, "key">>, z.output<Part<From, "value">>] extends [
  Emitted<Part<To, "key">>,
  Emitted<Part<To, "value">>,
]
  ? unknown
  : Mistake<Message>;

/** A field with a default may be left out, and one with a transform is emitted as what the transform gave. */
type Emitted<Schema> = z.input<Schema> | z.output<Schema>;

type Part<Whole, Name extends string> = Whole extends Readonly<Record<Name, infer Found>> ? Found : never;

type InputsOf<Job> = Job extends { readonly inputs: infer Inputs } ? Inputs[keyof Inputs] : Part<Job, "input">;

type ShuffleMistakes<Shuffle> = Strangers<Shuffle, keyof ShuffleDeclaration, "is no option of a shuffle"> &
  (Shuffle extends { readonly groupBy: readonly (infer Name extends string)[] }
    ? { readonly groupBy: GroupMistakes<Exclude<Name, KeyFields<Shuffle>>> }
    : unknown) &
  (Shuffle extends { readonly order: infer Order extends object }
    ? { readonly order: Strangers<Order, KeyFields<Shuffle>, "is no field of the key"> }
    : unknown);

type GroupMistakes<Stranger extends string> = [Stranger] extends [never]
  ? unknown
  : Mistake<`${Stranger} is no field of the key`>;

type KeyFields<Shuffle> = FieldsOf<z.output<Part<Shuffle, "key">>>;

type FieldsOf<Key> = [Key] extends [Record<string, unknown>] ? keyof Key : never;
