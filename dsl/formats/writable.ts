/** Schemas that also say how Hadoop lays their values out. They are ordinary zod schemas everywhere else. */
import * as z from "zod";
import { type WritableScalar, writableMarks } from "./writable-marks.js";

function scalar<Schema extends z.ZodType>(schema: Schema, name: WritableScalar): Schema {
  writableMarks.add(schema, { scalar: name });
  return schema;
}

/** Hadoop's standard Writables, as the key or value of a SequenceFile or as fields of `writable()`. */
export const w = {
  text: scalar(z.string(), "text"),
  /** A field written with `out.writeUTF`. */
  utf: scalar(z.string(), "utf"),
  byte: scalar(z.int32().min(-128).max(127), "byte"),
  short: scalar(z.int32().min(-32768).max(32767), "short"),
  int: scalar(z.int32(), "int"),
  /** A bigint. `z.int()` is the same Writable as a number. */
  long: scalar(z.int64(), "long"),
  vint: scalar(z.int32(), "vint"),
  vlong: scalar(z.int64(), "vlong"),
  float: scalar(z.float32(), "float"),
  double: scalar(z.number(), "double"),
  boolean: scalar(z.boolean(), "boolean"),
  bytes: scalar(z.instanceof(Uint8Array), "bytes"),
  null: scalar(z.null(), "null"),
  /** `ArrayWritable`: a 32-bit count, then the items. */
  array: <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item),
  /** `MapWritable`. */
  map: <Key extends z.ZodType, Value extends z.ZodType>(key: Key, value: Value): z.ZodMap<Key, Value> =>
    z.map(key, value),
} as const;

/** A subclass of a standard Writable, such as `writable("com.acme.Tags", w.array(w.text))`. */
export function writable<Schema extends z.ZodType>(className: string, schema: Schema): Schema;
/** A Java class of your own, with its fields in the order in which its `write` method writes them. */
export function writable<Fields extends z.ZodRawShape>(className: string, fields: Fields): z.ZodObject<Fields>;
export function writable(className: string, layout: z.ZodType | z.ZodRawShape): z.ZodType {
  const schema = layout instanceof z.ZodType ? layout.clone() : z.object(layout);
  writableMarks.add(schema, { className });
  return schema;
}
