/** Schemas that also say how Hadoop lays their values out. They are ordinary zod schemas everywhere else. */
import * as z from "zod";

// The classes that zod gives these have other names in its earlier releases.
const [long, vlong]: z.ZodBigInt[] = [z.int64(), z.int64()];
const bytes: z.ZodType<Uint8Array, Uint8Array> = z.instanceof(Uint8Array);

/** Hadoop's standard Writables, as the key or value of a SequenceFile or as fields of `writable()`. */
export const w = {
  text: z.string(),
  /** A field written with `out.writeUTF`. */
  utf: z.string(),
  byte: z.int32().min(-128).max(127),
  short: z.int32().min(-32768).max(32767),
  int: z.int32(),
  /** A bigint. `z.int()` is the same Writable as a number. */
  long,
  vint: z.int32(),
  vlong,
  float: z.float32(),
  double: z.number(),
  boolean: z.boolean(),
  bytes,
  null: z.null(),
  /** `ArrayWritable`: a 32-bit count, then the items. */
  array: <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item),
  /** `MapWritable`. */
  map: <Key extends z.ZodType, Value extends z.ZodType>(key: Key, value: Value): z.ZodMap<Key, Value> =>
    z.map(key, value),
} as const;

/** How one scalar is written. `utf` is `DataOutput.writeUTF`; the others are Hadoop's standard Writables. */
export type WritableScalar = Exclude<keyof typeof w, "array" | "map">;

/** What `w` and `writable` have said of a schema. A refined copy keeps it. */
export const writableMarks = z.registry<{ scalar?: WritableScalar; className?: string }>();

for (const [name, schema] of Object.entries(w)) {
  if (schema instanceof z.ZodType) writableMarks.add(schema, { scalar: name as WritableScalar });
}

/** A subclass of a standard Writable, such as `writable("com.acme.Tags", w.array(w.text))`. */
export function writable<Schema extends z.ZodType>(className: string, schema: Schema): Schema;
/** A Java class of your own, with its fields in the order in which its `write` method writes them. */
export function writable<Fields extends z.ZodRawShape>(className: string, fields: Fields): z.ZodObject<Fields>;
export function writable(className: string, layout: z.ZodType | z.ZodRawShape): z.ZodType {
  const schema = layout instanceof z.ZodType ? layout.clone() : z.object(layout);
  writableMarks.add(schema, { className });
  return schema;
}
