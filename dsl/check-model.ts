/** The rules that tie a declaration's options to its schemas. */
import { DeclarationError } from "./declaration-error.js";
import type { JobModel, PairModel, ShuffleModel } from "./model.js";
import { isOptional, type SchemaNode } from "./schema-node.js";
import { typeText } from "./type-text.js";

export function checkModel(model: JobModel): void {
  const { shuffle, outputs } = model;
  if (shuffle) checkKeyFields(shuffle);
  if (!model.hasMapper) for (const input of model.inputs) checkIdentity("map", input, shuffle ?? outputs[0]);
  if (shuffle && !model.hasReducer) checkIdentity("reduce", shuffle, outputs[0]);
}

function checkKeyFields({ key, groupBy, order }: ShuffleModel): void {
  const { root } = key.tree;
  const named = { groupBy, order: typeof order === "object" ? Object.keys(order) : undefined };
  if (groupBy?.length === 0) throw new DeclarationError("shuffle.groupBy must name at least one field of K2.");
  for (const [option, names] of Object.entries(named)) {
    if (names === undefined) continue;
    if (root.kind !== "object")
      throw new DeclarationError(`shuffle.${option} names fields, so K2 must be a z.object().`);
    const fields = root.fields.map((field) => field.name);
    const stranger = names.find((name) => !fields.includes(name));
    if (stranger !== undefined) {
      throw new DeclarationError(
        `shuffle.${option} names "${stranger}", but the fields of K2 are ${fields.join(", ")}.`,
      );
    }
  }
}

function checkIdentity(stage: string, from: PairModel, to: PairModel): void {
  for (const side of ["key", "value"] as const) {
    const [source, target] = [from[side], to[side]];
    // Only the compiler knows what a transform or a default leaves. Encoders still check each record.
    if (source.tree.rewrites || target.tree.rewrites || mayFit(source.tree.root, target.tree.root)) continue;
    throw new DeclarationError(
      `${stage} is "identity", but ${source.label} is ${typeText(source.tree.root)} and ${target.label} is ${typeText(target.tree.root)}. ` +
        "Give them one type, or write the function.",
    );
  }
}

/** False only where the compiler would refuse the assignment too. */
function mayFit(from: SchemaNode, to: SchemaNode): boolean {
  if (from.kind === "reference" || to.kind === "reference") return true;
  if (from.kind === "maybe") {
    const admits = to.kind === "maybe" && (to.nullable || !from.nullable) && (to.optional || !from.optional);
    return admits && mayFit(from.inner, to);
  }
  if (to.kind === "maybe") return (from.kind === "null" && to.nullable) || mayFit(from, to.inner);
  if (from.kind === "union") return from.options.every((option) => mayFit(option, to));
  if (from.kind === "enum") return from.values.every((value) => admitsLiteral(to, value));
  switch (to.kind) {
    case "union":
      return from.kind === "object" || from.kind === "boolean" || to.options.some((option) => mayFit(from, option));
    case "int":
    case "float":
      return from.kind === "int" || from.kind === "float";
    case "enum":
      return from.kind === "boolean" && to.values.includes(true) && to.values.includes(false);
    case "object":
      if (from.kind !== "object") return from.kind === "record";
      return to.fields.every(({ name, node }) => {
        const field = from.fields.find((candidate) => candidate.name === name);
        return field ? mayFit(field.node, node) : isOptional(node);
      });
    case "array":
    case "set":
      return from.kind === to.kind ? mayFit(from.item, to.item) : from.kind === "tuple" && to.kind === "array";
    case "record":
      return from.kind === "record" || from.kind === "object";
    default:
      return from.kind === to.kind;
  }
}

function admitsLiteral(node: SchemaNode, value: unknown): boolean {
  if (node.kind === "union") return node.options.some((option) => admitsLiteral(option, value));
  if (node.kind === "enum") return node.values.some((candidate) => candidate === value);
  return typeof value === "number" ? node.kind === "int" || node.kind === "float" : node.kind === typeof value;
}
