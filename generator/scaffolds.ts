/** The files that are written once and are then the user's. Each compiles as it stands, and throws until it is filled in. */
import type { JobModel, PairModel, SchemaModel } from "../dsl/model.js";
import { isOptional } from "../dsl/schema-node.js";
import { typeText } from "../dsl/type-text.js";
import { commentText, propertyName, quote } from "./names.js";
import { sampleOf } from "./samples.js";
import { printFile } from "./source-file.js";
import { mapOutputOf, mapperNamesOf } from "./stages.js";

/** Each file's text, made only when asked for, by its path within the job's folder. */
export function scaffoldsOf(model: JobModel): Map<string, () => string> {
  const { shuffle } = model;
  const files = new Map<string, () => string>();
  const add = (module: string, type: string, name: string, parameters: string, hint: string) => {
    const from = `${module.includes("/") ? ".." : "."}/generated/types.js`;
    const body = `// ${commentText(hint)}\nthrow new Error(${quote(`${module}.ts is not written yet`)});`;
    const source = `export const ${name}: ${type} = (${parameters}) => {\n${body}\n};`;
    files.set(`${module}.ts`, () => printFile("", [{ from, types: [type] }], [[source]]));
  };
  for (const { module, prefix } of model.hasMapper ? mapperNamesOf(model) : []) {
    add(module, `${prefix}Mapper`, "map", "key, value, ctx", emitHint(mapOutputOf(model)));
  }
  if (shuffle?.combine) {
    const hint = `Return one ${typeText(shuffle.value.tree.root)} that stands for all the values.`;
    add("combiner", "Combiner", "combine", "key, values", hint);
  }
  if (shuffle?.customPartition) {
    const hint = "Return a whole number from 0 to reducers - 1.";
    add("partitioner", "Partitioner", "partition", "key, reducers, ctx", hint);
  }
  if (model.hasReducer) add("reducer", "Reducer", "reduce", "key, values, ctx", emitHint(model.outputs[0]));
  return files;
}

function emitHint({ key, value }: PairModel): string {
  return `Call ctx.emit(key: ${typeText(key.tree.root)}, value: ${typeText(value.tree.root)}) any number of times.`;
}

/** A vitest test that runs the job on no records, and shows what a record looks like. With `path`, it only imports the job's type. */
export function testScaffold(model: JobModel, path?: string): string {
  const byName = (ports: JobModel["inputs"]) =>
    `{ ${ports.map((port) => `${propertyName(port.name)}: []`).join(", ")} }`;
  const examples = model.inputs.map(({ name, key, value }) => {
    const pair = `[${sample(key)}, ${sample(value)}]`.replaceAll("\n", " ");
    return `// Each record${model.namedInputs ? ` of ${name}` : ""} is a pair such as ${commentText(pair)}.`;
  });
  const needs = (schema?: SchemaModel) =>
    schema?.tree.root.kind === "object" && schema.tree.root.fields.some((field) => !isOptional(field.node));
  const given = [
    model.namedInputs ? `inputs: ${byName(model.inputs)}` : "input: []",
    ...(model.side.length > 0 ? [`side: ${byName(model.side)}`] : []),
    ...[model.params, model.env].flatMap((schema) =>
      schema && needs(schema) ? [`${schema.label}: ${sample(schema)}`] : [],
    ),
  ];
  const body = [
    ...examples,
    `const { output } = await ${path ? `testJob<typeof job>(${quote(path)})` : "testJob(job)"}.run({\n${given.join(",\n")},\n});`,
    "expect(output).toEqual([]);",
  ];
  return printFile(
    "",
    [
      { from: "millrace/testing", values: ["testJob"] },
      { from: "vitest", values: ["expect", "test"] },
      { from: "./generated/index.js", default: "job", typeOnly: Boolean(path) },
    ],
    [[`test(${quote(`${model.name} makes nothing of no records`)}, async () => {\n${body.join("\n")}\n});`]],
  );
}

function sample({ tree }: SchemaModel): string {
  return sampleOf(tree.root, tree) ?? "undefined";
}
