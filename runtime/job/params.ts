/** Parameters and environment variables. Text is parsed once; a schema's transforms run once, where the value is used. */
import type * as z from "zod";
import type { Column } from "../../dsl/columns.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { BadRecordError, type Json, MillraceError, mapValues, refuseUnknownNames, UsageError } from "../base/index.js";
import { fromStored, NativeRowReader, type RowDecoder, toStored } from "../codec/index.js";
import { rowSchemaOf, settingFromText } from "../formats/index.js";

/** Each parameter that was given, before its schema's defaults and transforms. */
export type StoredParams = Readonly<Record<string, Json>>;

/** Parameters as a caller gives them. */
export interface GivenParams {
  /** Values of the schemas' types. A string is text only where its schema takes no string. */
  readonly params?: Readonly<Record<string, unknown>>;
  /** Text, as `--param` gives it. */
  readonly paramTexts?: Readonly<Record<string, string>>;
}

/** A job or a pipeline, with its generated decoders. */
export interface ParamsOwner {
  readonly declaration: { readonly params?: z.ZodObject; readonly env?: z.ZodObject };
  readonly params?: RowDecoder<unknown>;
  readonly env?: RowDecoder<unknown>;
}

const BY_FLAG = (name: string): string => `with --param ${name}=VALUE`;

/** Throws `UsageError` unless they fit the schema. `howToGive` ends the advice for a parameter. */
export function storeParams(owner: ParamsOwner, given: GivenParams, howToGive = BY_FLAG): StoredParams {
  const { params = {}, paramTexts = {} } = given;
  const columns = columnsIn(owner.declaration.params);
  const names = columns.map(({ name }) => name);
  refuseUnknownNames("parameter", { ...params, ...paramTexts }, names);
  try {
    const entries = columns.flatMap((column): [string, Json][] => {
      const { name, mayBeEmpty } = column;
      const value = Object.hasOwn(paramTexts, name) ? parseText(paramTexts[name], column) : cellOf(params, column);
      if (value !== undefined) return [[name, toStored(value)]];
      if (mayBeEmpty) return [];
      throw new UsageError(`The parameter "${name}" is missing. Give it ${howToGive(name)}.`);
    });
    const stored = Object.fromEntries(entries);
    paramsOf(owner, stored);
    return stored;
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    throw new UsageError(`A parameter is wrong: ${error.message}\nGive it ${howToGive("NAME")}.`);
  }
}

/** Stored parameters as they could be given again, perhaps to other code. */
export function givenParams(stored: StoredParams): GivenParams {
  return { params: mapValues(stored, fromStored) };
}

/** The value of `ctx.params`. */
export function paramsOf(owner: ParamsOwner, stored: StoredParams): unknown {
  const columns = columnsIn(owner.declaration.params);
  const cells = columns.map(({ name }) => (Object.hasOwn(stored, name) ? fromStored(stored[name]) : undefined));
  return owner.params?.read(new NativeRowReader(columns).open(cells)) ?? {};
}

/** The value of `ctx.env`, from the environment or from a test's values. Its errors never show a value. */
export function envOf(owner: ParamsOwner, values?: Readonly<Record<string, unknown>>): unknown {
  const schema = owner.declaration.env;
  if (!schema || !owner.env) return {};
  const columns = columnsIn(schema);
  const misfit = (name: string): Error => {
    const fault = (values ?? process.env)[name] === undefined ? "is not set" : "does not fit its schema";
    return new MillraceError(`The environment variable ${name} ${fault}. Set it wherever the job's tasks run.`);
  };
  const cells = columns.map((column) => {
    const text = process.env[column.name];
    try {
      if (values) return fromStored(toStored(cellOf(values, column)));
      return text === undefined ? text : parseText(text, column);
    } catch {
      throw misfit(column.name);
    }
  });
  try {
    return owner.env.read(new NativeRowReader(columns).open(cells));
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const wrong = columns.find(({ name }, index) => !schema.shape[name].safeParse(cells[index]).success);
    throw wrong ? misfit(wrong.name) : new MillraceError("The environment variables do not fit the job's env schema.");
  }
}

function columnsIn(schema: z.ZodObject | undefined): readonly Column[] {
  return schema ? rowSchemaOf(schema, "value").columns : [];
}

function cellOf(values: Readonly<Record<string, unknown>>, column: Column): unknown {
  const value = Object.hasOwn(values, column.name) ? values[column.name] : undefined;
  const isText = typeof value === "string" && (column.type !== "plain" || !takesString(column.node, value));
  return isText ? parseText(value, column) : value;
}

function takesString(node: SchemaNode, value: string): boolean {
  if (node.kind === "union") return node.options.some((option) => takesString(option, value));
  return node.kind === "enum" ? node.values.includes(value) : node.kind === "string" || node.kind === "unknown";
}

function parseText(text: string, column: Column): unknown {
  try {
    return settingFromText(text, column);
  } catch (error) {
    // The schema's own coercion, or its catch, has the last word.
    if (column.node.lenient) return text;
    throw error;
  }
}
