/** Refuses at run time the shapes that `defineJob` refuses at compile time, and values that types cannot rule out. */

import { BUILT_IN_COUNTER } from "./counters.js";
import { DeclarationError } from "./declaration-error.js";
import { millisecondsIn } from "./duration.js";
import { DERIVED_OPTIONS, FORMAT_OPTIONS } from "./format-options.js";
import {
  JOB_NAME,
  JOB_NAME_RULE,
  type JobDeclaration,
  MAIN_OUTPUT,
  type ShuffleDeclaration,
  type StageOptions,
} from "./job.js";
import { isSchema } from "./read-schema.js";

type Rule = (value: unknown, path: string) => void;
type Fields = Record<string, unknown>;

const PORT_NAME = /^[A-Za-z][\w-]*$/;
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;
/** The main output's name, and that of its files. */
const RESERVED_OUTPUTS = [MAIN_OUTPUT, "part"];
const CUSTOM_METHODS = { input: ["plan", "open"], output: ["prepare"] };

function refuse(message: string): never {
  throw new DeclarationError(message);
}

function refuseOption(path: string, known: readonly string[]): never {
  refuse(`${path} is no option. The options are ${known.join(", ")}.`);
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function rule(expected: string, test: (value: unknown) => boolean): Rule {
  return (value, path) => {
    if (!test(value)) refuse(`${path} must be ${expected}.`);
  };
}

function oneOf(...choices: string[]): Rule {
  return rule(choices.map((choice) => `"${choice}"`).join(" or "), (value) => choices.includes(value as string));
}

function listOf(expected: string, pattern: RegExp): Rule {
  return rule(
    `a list of ${expected}, each given once`,
    (value) =>
      Array.isArray(value) &&
      new Set(value).size === value.length &&
      value.every((item) => typeof item === "string" && pattern.test(item)),
  );
}

function options<Options>(rules: Record<keyof Options, Rule>, required: readonly string[] = []): Rule {
  const known = new Map<string, Rule>(Object.entries(rules));
  return (value, path) => {
    if (!isObject(value)) refuse(`${path} must be an object.`);
    const prefix = path === "" ? "" : `${path}.`;
    for (const [name, option] of Object.entries(value)) {
      const check = known.get(name) ?? refuseOption(prefix + name, [...known.keys()]);
      if (option !== undefined) check(option, prefix + name);
    }
    for (const name of required) if (value[name] === undefined) refuse(`${prefix}${name} is missing.`);
  };
}

function port(direction: "input" | "output"): Rule {
  const maker = direction === "input" ? "from" : "to";
  return (value, path) => {
    if (!isObject(value) || value.direction !== direction)
      refuse(`${path} must be made by ${maker}.text(), ${maker}.csv() or the like.`);
    if (typeof value.format === "string") {
      const known = FORMAT_OPTIONS[direction][value.format];
      const given = Object.keys(value.options ?? {}).filter((name) => !DERIVED_OPTIONS.includes(name));
      const stranger = known && given.find((name) => !known.includes(name));
      if (stranger) refuseOption(`${path}.${stranger}`, ["key", "value", ...known]);
      for (const [name, option] of Object.entries(value.options ?? {})) {
        if (option !== undefined) SWITCHES.get(name)?.(option, `${path}.${name}`);
      }
      return;
    }
    const missing = CUSTOM_METHODS[direction].find((name) => typeof (value.format as Fields)?.[name] !== "function");
    if (missing) refuse(`${path} has a custom format with no ${missing}() method.`);
  };
}

function ports(direction: "input" | "output"): Rule {
  return (value, path) => {
    if (!isObject(value) || typeof value.direction === "string")
      refuse(`${path} must be an object of ${direction}s by name.`);
    const seen = new Map<string, string>();
    for (const [name, item] of Object.entries(value)) {
      if (!PORT_NAME.test(name))
        refuse(`${path}: "${name}" must start with a letter, and hold only letters, digits, _ and -.`);
      const spelling = name.toLowerCase().replace(/[_-]/g, "");
      if (seen.has(spelling)) refuse(`${path}: "${name}" is too like "${seen.get(spelling)}". Rename one.`);
      seen.set(spelling, name);
      port(direction)(item, `${path}.${name}`);
    }
  };
}

const flag = rule("true or false", (value) => typeof value === "boolean");
const count = rule("a whole number, 1 or more", (value) => Number.isSafeInteger(value) && (value as number) >= 1);
const schema = rule("a zod 4 schema, such as z.string()", isSchema);
const objectSchema = rule("a z.object()", (value) => isSchema(value) && value._zod.def.type === "object");
const direction = oneOf("asc", "desc");

/** The formats' options that would take any other value for one of their own. Each format checks the rest. */
const SWITCHES = new Map<string, Rule>([
  ["dateOrder", oneOf("dmy", "mdy")],
  ["decimal", oneOf(".", ",")],
  ["compressionType", oneOf("record", "block")],
  ["as", oneOf("text", "bytes")],
  ...["header", "quote", "escapeFormulas", "raw", "lazy", "pack", "splittable"].map((name) => [name, flag] as const),
]);

const stageOptions = options<StageOptions>({
  concurrency: count,
  maxTasks: count,
  attempts: count,
  timeout: rule('milliseconds, or a duration such as "10m"', (value) => millisecondsIn(value) !== undefined),
  speculate: flag,
});

const stage: Rule = (value, path) => {
  if (isObject(value)) stageOptions(value, path);
  else if (value !== "identity")
    refuse(`${path} must be "identity" or an object of options. The function goes in its own file.`);
};

const shuffle = options<ShuffleDeclaration>(
  {
    key: schema,
    value: schema,
    combine: flag,
    groupBy: listOf("the key's fields", /^/),
    order(value, path) {
      if (!isObject(value)) direction(value, path);
      else for (const [name, item] of Object.entries(value)) direction(item, `${path}.${name}`);
    },
    partition: oneOf("hash", "range", "custom"),
    reducers: count,
  },
  ["key", "value"],
);

const job = options<JobDeclaration>(
  {
    name: rule(JOB_NAME_RULE, (value) => typeof value === "string" && JOB_NAME.test(value)),
    input: port("input"),
    inputs: ports("input"),
    side: ports("input"),
    shuffle,
    output: port("output"),
    outputs: ports("output"),
    map: stage,
    reduce: stage,
    params: objectSchema,
    env: objectSchema,
    counters: listOf("names", /./),
    external: listOf("package names", PACKAGE_NAME),
  },
  ["name", "output"],
);

export function checkDeclaration(value: unknown): asserts value is JobDeclaration {
  if (!isObject(value)) refuse("job.ts must end with `export default defineJob({ … })`.");
  job(value, "");
  const { input, inputs, outputs, shuffle, reduce, counters } = value as unknown as JobDeclaration;
  if (input && inputs) refuse("give either input or inputs, not both.");
  if (!input && Object.keys(inputs ?? {}).length === 0) refuse("input is missing.");
  const reserved = Object.keys(outputs ?? {}).find((name) => RESERVED_OUTPUTS.includes(name));
  if (reserved) refuse(`outputs.${reserved} has the main output's name. Rename it.`);
  const builtIn = counters?.find((name) => BUILT_IN_COUNTER.test(name));
  if (builtIn) refuse(`counters: Millrace keeps the name ${builtIn} for itself. Choose another.`);
  if (reduce && !shuffle) refuse("reduce needs a shuffle. A job without one is map-only.");
}
