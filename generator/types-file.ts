/** generated/types.ts. Each type is read from the declaration, because only the compiler sees brands and transforms. */
import type { JobModel, PairModel, PortModel, SchemaModel, ShuffleModel } from "../dsl/model.js";
import { typeText } from "../dsl/type-text.js";
import { propertyName, quote } from "./names.js";
import { aliasOf, type Import, printFile, type Statement } from "./source-file.js";
import { mapOutputOf, mapperNamesOf } from "./stages.js";

const IMPORTS: readonly Import[] = [
  { from: "millrace", namespace: "millrace", typeOnly: true },
  { from: "zod", namespace: "z", typeOnly: true },
  { from: "../job.js", default: "job", typeOnly: true },
];
const DONE = "void | Promise<void>";
const SETUP_DOC = "Annotate the parameter of `setup` with it. What `setup` returns is `ctx.state`.";

export function typesFile(model: JobModel, header: string): string {
  const { shuffle } = model;
  const [output, ...outputs] = model.outputs;
  const mappers = mapperNamesOf(model);
  const jobTypes = membersOf([
    "params: Params",
    "env: Env",
    "counter: millrace.CounterOf<Job>",
    `side: ${byName(model.side, (port) => `millrace.SideInput<${typeOf(port.key)}, ${typeOf(port.value)}>`)}`,
    `outputs: ${byName(outputs, (port) => `millrace.Emitter<${typeOf(port.key, "input")}, ${typeOf(port.value, "input")}>`)}`,
    `outputKey: ${emitted(output.key)}`,
    `outputValue: ${emitted(output.value)}`,
  ]);
  return printFile(header, IMPORTS, [
    [aliasOf("Job", "typeof job", undefined, false)],
    [
      ...mappers.flatMap(({ input, key, value }) => [schemaAlias(key, input.key), schemaAlias(value, input.value)]),
      ...(shuffle ? [schemaAlias("K2", shuffle.key), schemaAlias("V2", shuffle.value)] : []),
      schemaAlias("K3", output.key),
      schemaAlias("V3", output.value),
      model.params ? schemaAlias("Params", model.params) : aliasOf("Params", "Record<never, never>"),
      model.env ? schemaAlias("Env", model.env) : aliasOf("Env", "Record<never, never>"),
    ],
    [aliasOf("JobTypes", jobTypes, undefined, false)],
    [aliasOf("SetupContext", "millrace.SetupContext<JobTypes>", SETUP_DOC)],
    ...(model.hasMapper ? mappers : []).map(({ module, prefix, key, value }) => [
      aliasOf(`${prefix}MapContext`, contextOf("MapContext", mapOutputOf(model), module)),
      aliasOf(`${prefix}Mapper`, `(key: ${key}, value: ${value}, ctx: ${prefix}MapContext) => ${DONE}`),
      aliasOf(`${prefix}MapCleanup`, `(ctx: ${prefix}MapContext) => ${DONE}`),
    ]),
    shuffle ? shuffleAliases(shuffle) : [],
    shuffle && model.hasReducer ? reducerAliases(shuffle, output) : [],
  ]);
}

function shuffleAliases({ combine, customPartition, groupBy }: ShuffleModel): Statement[] {
  const combiner = aliasOf("Combiner", "(key: K2, values: V2[]) => V2", "It may run any number of times, or never.");
  const partitioner = aliasOf(
    "Partitioner",
    `(key: ${groupBy ? "GroupKey" : "K2"}, reducers: number, ctx: { readonly params: Params }) => number`,
    "Returns a whole number below `reducers`, always the same for the same key.",
  );
  return [...(combine ? [combiner] : []), ...(customPartition ? [partitioner] : [])];
}

function reducerAliases({ groupBy }: ShuffleModel, output: PairModel): Statement[] {
  return [
    ...(groupBy ? [aliasOf("GroupKey", `Pick<K2, ${groupBy.map(quote).join(" | ")}>`)] : []),
    aliasOf("ReduceContext", contextOf("Context", output, "reducer")),
    aliasOf(
      "Reducer",
      `(key: ${groupBy ? "GroupKey" : "K2"}, values: millrace.Values<K2, V2>, ctx: ReduceContext) => ${DONE}`,
    ),
    aliasOf("ReduceCleanup", `(ctx: ReduceContext) => ${DONE}`),
  ];
}

function contextOf(context: string, { key, value }: PairModel, module: string): string {
  const state = `millrace.StateOf<typeof import(${quote(`../${module}.js`)})>`;
  return `millrace.${context}<JobTypes, ${emitted(key)}, ${emitted(value)}, ${state}>`;
}

function typeOf(schema: SchemaModel, side: "input" | "output" = "output"): string {
  const chosen = schema.tree.rewrites && !schema.tree.afterTransforms ? side : "output";
  return `z.${chosen}<Job${schema.address.map((name) => `[${quote(name)}]`).join("")}>`;
}

/** A field with a default may be left out of what is emitted. */
function emitted(schema: SchemaModel): string {
  return schema.tree.rewrites ? typeOf(schema, "input") : schema.label;
}

function schemaAlias(name: string, schema: SchemaModel): Statement {
  const text = typeText(schema.tree.root);
  return aliasOf(name, typeOf(schema), schema.tree.rewrites ? `Made from ${text}` : text);
}

function membersOf(members: readonly string[]): string {
  return `{\n${members.map((member) => `readonly ${member};`).join("\n")}\n}`;
}

function byName(ports: readonly PortModel[], type: (port: PortModel) => string): string {
  return ports.length === 0
    ? "Record<never, never>"
    : membersOf(ports.map((port) => `${propertyName(port.name)}: ${type(port)}`));
}
