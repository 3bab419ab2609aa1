import * as z from "zod";

/** How one scalar is written. `utf` is `DataOutput.writeUTF`; the others are Hadoop's standard Writables. */
export type WritableScalar =
  | "text"
  | "utf"
  | "byte"
  | "short"
  | "int"
  | "long"
  | "vint"
  | "vlong"
  | "float"
  | "double"
  | "boolean"
  | "bytes"
  | "null";

/** What `w` and `writable` have said of a schema. A refined copy keeps it. */
export const writableMarks = z.registry<{ scalar?: WritableScalar; className?: string }>();
