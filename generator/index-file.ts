/** generated/index.ts: joins the declaration, its formats, its codecs and the user's functions. */
import type { JobModel, PortModel } from "../dsl/model.js";
import { codecName, columnLoopName, declared, hasNumberCodec, NUMBER_CODEC } from "./codecs-file.js";
import { hasColumnLoop } from "./emit/column-loop.js";
import { camelCase, propertyName } from "./names.js";
import { type Header, type Import, printFile } from "./source-file.js";
import { mapperNamesOf } from "./stages.js";

const WIRING = ["customInput", "customOutput", "present", "wireFlow", "wireStage"];

/** What a flow's index has beside a job's. */
interface FlowWiring {
  readonly members: readonly string[];
  readonly imports: readonly Import[];
}

export function indexFile(model: JobModel, header: Header, flow?: FlowWiring): string {
  const { shuffle } = model;
  const mappers = mapperNamesOf(model).map((names) => ({ ...names, local: camelCase(`${names.prefix}Mapper`) }));
  const formats = new Map<string, Set<string>>();

  const portOf = (port: PortModel, direction: "input" | "output", more: readonly string[] = []): string => {
    let format = `${camelCase(`custom-${direction}`)}(${declared(port.address)})`;
    if (port.format !== undefined) {
      format = camelCase(`${port.format}-${direction}`);
      formats.set(port.format, (formats.get(port.format) ?? new Set<string>()).add(`${direction} as ${format}`));
    }
    const members = [
      `format: ${format}`,
      `key: codecs.${codecName(port.key)}`,
      `value: codecs.${codecName(port.value)}`,
      !flow && hasColumnLoop(port) && `columns: codecs.${columnLoopName(port)}`,
      ...more,
    ];
    return `${propertyName(port.name)}: ${objectOf(members)}`;
  };

  const inputs = mappers.map(({ input, prefix, local }) => {
    const types = `types.${prefix}Mapper, types.${prefix}MapCleanup, types.SetupContext`;
    return portOf(input, "input", model.hasMapper ? [`mapper: wireStage<${types}>(${local}.map, ${local})`] : []);
  });
  const members = [
    "declaration: job",
    `inputs: ${objectOf(inputs)}`,
    model.side.length > 0 && `side: ${objectOf(model.side.map((port) => portOf(port, "input")))}`,
    shuffle &&
      `shuffle: ${objectOf([
        `key: codecs.${codecName(shuffle.key)}`,
        `value: codecs.${codecName(shuffle.value)}`,
        hasNumberCodec(shuffle) && `numbers: codecs.${NUMBER_CODEC}`,
        shuffle.combine && "combine: combine satisfies types.Combiner",
        shuffle.customPartition && "partition: partition satisfies types.Partitioner",
      ])}`,
    model.hasReducer &&
      "reducer: wireStage<types.Reducer, types.ReduceCleanup, types.SetupContext>(reducer.reduce, reducer)",
    `outputs: ${objectOf(model.outputs.map((port) => portOf(port, "output")))}`,
    model.params && `params: codecs.${codecName(model.params)}`,
    model.env && `env: codecs.${codecName(model.env)}`,
    ...(flow?.members ?? []),
  ];

  const imports: Import[] = [
    { from: "millrace/codec", values: WIRING, types: ["WiredJob"] },
    ...[...formats].map(([name, values]) => ({ from: `millrace/formats/${name}`, values: [...values] })),
    { from: "../combiner.js", values: ["combine"] },
    { from: flow ? "./declaration.js" : "../job.js", default: "job" },
    ...(flow?.imports ?? []),
    ...mappers.map(({ module, local }) => ({ from: `../${module}.js`, namespace: local })),
    { from: "../partitioner.js", values: ["partition"] },
    { from: "../reducer.js", namespace: "reducer" },
    { from: "./codecs.js", namespace: "codecs" },
    { from: "./types.js", namespace: "types", typeOnly: true },
  ];
  return printFile(header, imports, [[`export default ${objectOf(members)} satisfies WiredJob;`]]);
}

function objectOf(members: readonly (string | false | undefined)[]): string {
  return `{\n${members.filter(Boolean).join(",\n")},\n}`;
}
