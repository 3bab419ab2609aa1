/** Reads a declaration into its model. */

import { createHash } from "node:crypto";
import type * as z from "zod";
import { checkDeclaration } from "./check-declaration.js";
import { checkModel } from "./check-model.js";
import { textOf } from "./combine-nodes.js";
import { DeclarationError } from "./declaration-error.js";
import { checkPartitionFields } from "./file-layout.js";
import { inputsOf, type JobDeclaration, MAIN_INPUT, MAIN_OUTPUT, outputsOf } from "./job.js";
import type { JobModel, PortModel, SchemaModel } from "./model.js";
import type { Input, Output } from "./ports.js";
import { readSchema, type SchemaUse } from "./read-schema.js";
import { fieldPath } from "./schema-node.js";
import { isSchema } from "./zod-versions.js";

/** Raise it with every change to the code that the generator writes. */
export const GENERATOR_REVISION = 7;

/** Throws a `DeclarationError` for a declaration that cannot run. `checked` is the digest of options that are known to pass. */
export function modelOf(declaration: unknown, checked?: string): JobModel {
  try {
    // zod takes 7 ms to warm up, which each task process would pay.
    if (checked === undefined || checked !== optionsDigestOf(declaration)) checkDeclaration(declaration);
    const model = describeJob(declaration as JobDeclaration);
    checkModel(model);
    const ports = outputsOf(declaration as JobDeclaration);
    for (const output of model.outputs) checkPartitionFields(ports[output.name], output, output.address.join("."));
    return model;
  } catch (error) {
    const name = (declaration as { name?: unknown } | undefined)?.name;
    if (error instanceof DeclarationError && typeof name === "string")
      error.message = `Job "${name}": ${error.message}`;
    throw error;
  }
}

/** The parameters of what pipeline.ts exports, which has not been checked yet. */
export function paramsModelOf(pipeline: unknown): SchemaModel | undefined {
  const params = (pipeline as Pick<JobDeclaration, "params"> | undefined)?.params;
  return params && describeSchema(params, ["params"], "input");
}

/** Changes when the generated code must. */
export function fingerprintOf(model: JobModel | SchemaModel | undefined): string {
  return digestOf(textOf([GENERATOR_REVISION, model]));
}

/** Changes with a declaration's options. It leaves out schemas, and the custom formats, which may hold anything. */
export function optionsDigestOf(declaration: unknown): string {
  const simplified = (_: string, value: unknown) => {
    if (isSchema(value)) return value._zod.def.type;
    if (typeof value !== "object" || value === null)
      return `${typeof value} ${typeof value === "function" || String(value)}`;
    return "direction" in value && !("traits" in value) ? value.direction : value;
  };
  return digestOf(JSON.stringify(declaration, simplified));
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function describeJob(job: JobDeclaration): JobModel {
  const { shuffle } = job;
  return {
    name: job.name,
    inputs: Object.entries(inputsOf(job)).map(([name, port]) =>
      job.input ? describePort(port, name, [MAIN_INPUT], ["K1", "V1"]) : describePort(port, name, ["inputs", name]),
    ),
    namedInputs: job.input === undefined,
    side: Object.entries(job.side ?? {}).map(([name, port]) => describePort(port, name, ["side", name])),
    shuffle: shuffle && {
      key: describeSchema(shuffle.key, ["shuffle", "key"], "shuffle", "K2"),
      value: describeSchema(shuffle.value, ["shuffle", "value"], "shuffle", "V2"),
      groupBy: shuffle.groupBy,
      order: shuffle.order,
      combine: shuffle.combine === true,
      customPartition: shuffle.partition === "custom",
    },
    outputs: Object.entries(outputsOf(job)).map(([name, port]) =>
      name === MAIN_OUTPUT
        ? describePort(port, name, [name], ["K3", "V3"])
        : describePort(port, name, ["outputs", name]),
    ),
    params: job.params && describeSchema(job.params, ["params"], "input"),
    env: job.env && describeSchema(job.env, ["env"], "input"),
    hasMapper: job.map !== "identity",
    hasReducer: shuffle !== undefined && job.reduce !== "identity",
  };
}

function describePort(port: Input | Output, name: string, address: string[], labels: string[] = []): PortModel {
  return {
    name,
    address,
    format: typeof port.format === "string" ? port.format : undefined,
    ...(port.traits?.hasBatches && { hasBatches: true }),
    key: describeSchema(port.key, [...address, "key"], port.direction, labels[0]),
    value: describeSchema(port.value, [...address, "value"], port.direction, labels[1]),
  };
}

function describeSchema(
  schema: z.ZodType,
  address: string[],
  use: SchemaUse,
  label = address.reduce(fieldPath),
): SchemaModel {
  return { label, address, tree: readSchema(schema, label, use) };
}
