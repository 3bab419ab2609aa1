/** The options that spread an output's records over folders and files. */
import * as z from "zod";
import { type Column, columnsOf } from "./columns.js";
import { DeclarationError } from "./declaration-error.js";
import type { PairModel } from "./model.js";
import type { FileLayout, Output } from "./ports.js";

const MAX_PARTITION_FIELDS = 16;

export function fileLayoutOptions(): Record<keyof FileLayout, z.ZodType> {
  const fields = `a list of up to ${MAX_PARTITION_FIELDS} fields, each given once`;
  const bytes = "a whole number of bytes, 1 or more";
  return {
    partitionBy: z
      .array(z.string(fields).min(1, fields), fields)
      .max(MAX_PARTITION_FIELDS, fields)
      .refine((names) => new Set(names).size === names.length, fields),
    maxFileBytes: z.int(bytes).min(1, bytes),
  };
}

/** A custom format's `options` are its own, so it has these beside them. */
export function fileLayoutOf(port: Output): FileLayout {
  const { partitionBy, maxFileBytes } = (port.traits ? port.options : port) as FileLayout;
  return { partitionBy, maxFileBytes };
}

/** Whether the partition fields are left out of the files, as Hive has it. */
export function dropsPartitionFields(port: Output): boolean {
  return port.traits?.partitionFields === "dropped";
}

export function checkPartitionFields(port: Output, { key, value }: PairModel, path: string): void {
  const { partitionBy = [] } = fileLayoutOf(port);
  if (partitionBy.length === 0) return;
  const roots = [key.tree.root, value.tree.root];
  const fields = roots.flatMap((root) => (root.kind === "object" ? columnsOf(root, "") : []));
  const refuse = (problem: string): never => {
    throw new DeclarationError(`${path}.partitionBy ${problem}.`);
  };
  if (fields.length === 0) refuse("names fields, so the output's key or value must be a z.object()");
  for (const name of partitionBy) {
    const [field, twin] = fields.filter((one) => one.name === name);
    if (!field) refuse(`names "${name}", but the output's fields are ${fields.map((one) => one.name).join(", ")}`);
    if (twin) refuse(`names "${name}", which is a field of both the key and the value. Rename one`);
    if (!isScalar(field)) refuse(`names "${name}", but only a string, number, boolean or date can name a folder`);
  }
  if (dropsPartitionFields(port) && roots.flatMap((root) => columnsOf(root, "")).length === partitionBy.length) {
    refuse("names every field, which leaves none for the files");
  }
}

function isScalar({ type }: Column): boolean {
  return type !== "plain" && type !== "bytes" && type !== "null";
}
