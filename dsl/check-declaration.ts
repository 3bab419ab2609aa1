/** Refuses at run time the shapes that `defineJob` refuses at compile time, and values that types cannot rule out. */

import * as z from "zod";
import { BUILT_IN_COUNTER } from "./counters.js";
import { DeclarationError } from "./declaration-error.js";
import { millisecondsIn } from "./duration.js";
import { fileLayoutOf, fileLayoutOptions } from "./file-layout.js";
import {
  JOB_NAME,
  JOB_NAME_RULE,
  type JobDeclaration,
  MAIN_OUTPUT,
  type ShuffleDeclaration,
  type StageOptions,
} from "./job.js";
import { checkOptions } from "./options.js";
import type { Input, Output } from "./ports.js";
import { isSchema } from "./zod-versions.js";

/** The compiler sees to it that every option has a schema. */
type ShapeOf<Options> = Record<keyof Options, z.ZodType>;

const PORT_NAME = /^[A-Za-z][\w-]*$/;
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;
/** The main output's name, and that of its files. */
const RESERVED_OUTPUTS = [MAIN_OUTPUT, "part"];
const CUSTOM_METHODS = { input: ["plan", "open"], output: ["prepare"] };

function refuse(message: string): never {
  throw new DeclarationError(message);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const count = () => z.int("a whole number, 1 or more").min(1, "a whole number, 1 or more");

function listOf(expected: string, pattern: RegExp): z.ZodType {
  const error = `a list of ${expected}, each given once`;
  return z
    .array(z.string(error).regex(pattern, error), error)
    .refine((items) => new Set(items).size === items.length, error);
}

function jobOptions(): ShapeOf<JobDeclaration> {
  const later = z.unknown();
  const ports = z.custom(
    (value) => isObject(value) && typeof value.direction !== "string",
    "an object of inputs or outputs by name",
  );
  const stage = z.custom(
    (value) => value === "identity" || isObject(value),
    '"identity" or an object of options. The function goes in its own file',
  );
  const object = z.custom((value) => isSchema(value) && value._zod.def.type === "object", "a z.object()");
  return {
    name: z.string(JOB_NAME_RULE).regex(JOB_NAME, JOB_NAME_RULE),
    input: later,
    inputs: ports,
    side: ports,
    shuffle: later,
    output: later,
    outputs: ports,
    map: stage,
    reduce: stage,
    params: object,
    env: object,
    counters: listOf("names", /./),
    external: listOf("package names", PACKAGE_NAME),
  };
}

function stageOptions(): ShapeOf<StageOptions> {
  const timeout = z.custom((value) => millisecondsIn(value) !== undefined, 'milliseconds, or a duration such as "10m"');
  return { concurrency: count(), maxTasks: count(), attempts: count(), timeout, speculate: z.boolean() };
}

export function checkStageOptions(options: object, path: string): void {
  // Most calls have none, and zod takes some milliseconds to warm up.
  if (Object.keys(options).length > 0) checkOptions(stageOptions(), options, path);
}

function shuffleOptions(): ShapeOf<ShuffleDeclaration> {
  const schema = z.custom(isSchema, "a zod 4 schema, such as z.string()");
  const direction = z.enum(["asc", "desc"]);
  return {
    key: schema,
    value: schema,
    combine: z.boolean(),
    groupBy: listOf("the key's fields", /^/),
    order: z.union([direction, z.record(z.string(), direction)], '"asc" or "desc", or an object of these by field'),
    partition: z.enum(["hash", "range", "custom"]),
    reducers: count(),
  };
}

function checkPort(port: Input | Output | undefined, direction: "input" | "output", path: string): void {
  const maker = direction === "input" ? "from" : "to";
  if (port?.direction !== direction) refuse(`${path} must be made by ${maker}.text(), ${maker}.csv() or the like.`);
  if (port.traits) {
    const { keyDeclared: _, ...given } = port.options as Record<string, unknown>;
    const layout = direction === "output" && port.traits.partitionFields && fileLayoutOptions();
    checkOptions({ key: z.unknown(), value: z.unknown(), ...port.traits.options(), ...layout }, given, path);
    return;
  }
  const missing = CUSTOM_METHODS[direction].find((name) => typeof Object(port.format)[name] !== "function");
  if (missing) refuse(`${path} has a custom format with no ${missing}() method.`);
  if (port.direction === "input") return;
  const layout = fileLayoutOf(port);
  checkOptions(fileLayoutOptions(), layout, path);
  if (Object(port.format).commit && (layout.partitionBy || layout.maxFileBytes)) {
    refuse(`${path} has a format with commit(), which leaves no files for partitionBy or maxFileBytes to arrange.`);
  }
}

function checkPorts(job: JobDeclaration, role: "inputs" | "side" | "outputs"): void {
  const seen = new Map<string, string>();
  for (const [name, port] of Object.entries(job[role] ?? {})) {
    if (!PORT_NAME.test(name))
      refuse(`${role}: "${name}" must start with a letter, and hold only letters, digits, _ and -.`);
    const spelling = name.toLowerCase().replace(/[_-]/g, "");
    if (seen.has(spelling)) refuse(`${role}: "${name}" is too like "${seen.get(spelling)}". Rename one.`);
    seen.set(spelling, name);
    checkPort(port, role === "outputs" ? "output" : "input", `${role}.${name}`);
  }
}

export function checkDeclaration(value: unknown): asserts value is JobDeclaration {
  if (!isObject(value)) refuse("job.ts must end with `export default defineJob({ … })`.");
  checkOptions(jobOptions(), value, "");
  const job = value as unknown as JobDeclaration;
  const { input, inputs, output, outputs, shuffle, reduce, counters } = job;
  for (const name of ["name", "output"]) if (value[name] === undefined) refuse(`${name} is missing.`);
  if (input !== undefined) checkPort(input, "input", "input");
  checkPort(output, "output", "output");
  for (const role of ["inputs", "side", "outputs"] as const) checkPorts(job, role);
  for (const stage of ["map", "reduce"]) if (isObject(value[stage])) checkStageOptions(value[stage], stage);
  if (shuffle !== undefined) {
    checkOptions(shuffleOptions(), shuffle, "shuffle");
    for (const side of ["key", "value"] as const) if (!shuffle[side]) refuse(`shuffle.${side} is missing.`);
  }
  if (input && inputs) refuse("give either input or inputs, not both.");
  if (!input && Object.keys(inputs ?? {}).length === 0) refuse("input is missing.");
  const reserved = Object.keys(outputs ?? {}).find((name) => RESERVED_OUTPUTS.includes(name));
  if (reserved) refuse(`outputs.${reserved} has the main output's name. Rename it.`);
  const builtIn = counters?.find((name) => BUILT_IN_COUNTER.test(name));
  if (builtIn) refuse(`counters: Millrace keeps the name ${builtIn} for itself. Choose another.`);
  if (reduce && !shuffle) refuse("reduce needs a shuffle. A job without one is map-only.");
}
