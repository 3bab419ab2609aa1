/** generated/codecs.ts. Encoders check each value at run time, whatever its type says. */
import type { JobModel, PortModel, SchemaModel, ShuffleModel } from "../dsl/model.js";
import { fieldPath } from "../dsl/schema-node.js";
import { typeText } from "../dsl/type-text.js";
import { readBinaryRoot } from "./emit/binary-read.js";
import { writeBinaryRoot } from "./emit/binary-write.js";
import { readRow, writeRow } from "./emit/cells.js";
import { columnLoop, hasColumnLoop } from "./emit/column-loop.js";
import { DECIMAL_FUNCTIONS } from "./emit/decimals.js";
import { keyCode } from "./emit/key.js";
import { numberCode } from "./emit/numbers.js";
import { Helpers, SchemaSite } from "./emit/place.js";
import { listOf, type NodeOf, returning } from "./emit/shapes.js";
import { typeOf } from "./emit/types.js";
import { camelCase, pascalCase, quote } from "./names.js";
import {
  aliasOf,
  constantOf,
  type Header,
  type Import,
  parameterName,
  printFile,
  type Statement,
} from "./source-file.js";

export const NUMBER_CODEC = "v2Numbers";

const IMPORTS: readonly Import[] = [
  {
    from: "millrace/codec",
    values: [
      "Choices",
      "check",
      "dateUnlessEmpty",
      "is",
      "isPromise",
      "mismatch",
      "ownField",
      "plain",
      "Rules",
      "schemaOfResult",
      "setField",
      "Tried",
      "trimTuple",
      "unboxed",
      ...DECIMAL_FUNCTIONS,
    ],
    types: [
      "BatchCells",
      "BinaryReader",
      "BinaryWriter",
      "ColumnLoop",
      "KeyCodec",
      "NumberCodec",
      "Plain",
      "RowCodec",
      "RowDecoder",
      "ValueCodec",
    ],
  },
  { from: "zod", namespace: "z", typeOnly: true },
];

/** The name under which codecs.ts exports a schema's codec. */
export function codecName(schema: SchemaModel): string {
  return camelCase(schema.label);
}

export function columnLoopName({ value }: PortModel): string {
  return `${codecName(value)}Columns`;
}

/** An expression for a part of the declaration. */
export function declared(address: readonly string[]): string {
  return address.reduce(fieldPath, "job");
}

export function hasNumberCodec(shuffle: ShuffleModel): boolean {
  return shuffle.combine && numberCode("value", new SchemaSite(new Helpers(), shuffle.value.tree, "V2")) !== undefined;
}

export function codecsFile(model: JobModel, header: string): string {
  const file = new CodecsFile();
  file.job(model);
  for (const port of [...model.inputs, ...model.side].filter(hasColumnLoop)) file.columnLoop(port);
  return file.print(header, "../job.js");
}

/** Code that declares `params`, the decoder of a pipeline's parameters. `declaration` is the path of pipeline.ts. */
export function paramsFile(params: SchemaModel, declaration: string): string {
  const file = new CodecsFile();
  file.decoder(params);
  return file.print("", declaration).replace(/^export /m, "");
}

function method(name: string, parameters: readonly string[], body: readonly string[]): string {
  return `${name}(${parameters.map((parameter) => parameterName(parameter, body)).join(", ")}) {\n${body.join("\n")}\n}`;
}

export class CodecsFile {
  readonly helpers = new Helpers();
  private readonly codecs: Statement[] = [];

  job(model: JobModel): void {
    for (const { key, value } of [...model.inputs, ...model.side])
      for (const schema of [key, value]) this.decoder(schema);
    if (model.shuffle) this.shuffle(model.shuffle);
    for (const { key, value } of model.outputs) for (const schema of [key, value]) this.encoder(schema);
    for (const schema of [model.params, model.env]) if (schema) this.decoder(schema);
  }

  /** Exports the type of `owner`, once, and gives its name. */
  alias(owner: { readonly tree: SchemaModel["tree"] }, wanted: string): string {
    return this.helpers.once(owner, "Alias", wanted, (name) => {
      this.codecs.push(aliasOf(name, this.typeOf({ label: `${name}Type`, address: [], tree: owner.tree })));
    });
  }

  export(name: string, code: string): void {
    this.codecs.push(constantOf(name, code, {}));
  }

  print(header: Header, declaration: string): string {
    const { types, constants, functions } = this.helpers;
    const imports = [...IMPORTS, { from: declaration, default: "job" }];
    return printFile(header, imports, [types, constants, ...this.codecs.map((codec) => [codec]), functions]);
  }

  decoder(schema: SchemaModel): void {
    const { statements, result } = readRow(this.placeOf(schema));
    const body = returning({ statements, result: this.throughZod(schema, result) });
    const declaredType = `z.output<(typeof job)${schema.address.map((name) => `[${quote(name)}]`).join("")}>`;
    this.add(schema, `RowDecoder<${schema.tree.rewrites ? declaredType : this.typeOf(schema)}>`, [
      method("read", ["reader"], body),
    ]);
  }

  /** Adds a decoder for each field of an object, which leaves zod's part out, and gives their names. */
  fieldDecoders(prefix: string, { tree }: SchemaModel): string[] {
    return (tree.root as NodeOf<"object">).fields.map(({ node }, at) => {
      const alone = { ...tree, root: node, needsZod: false, rewrites: false };
      const field = { label: `${prefix}Field${at}`, address: [], tree: alone };
      this.decoder(field);
      return codecName(field);
    });
  }

  columnLoop(port: PortModel): void {
    const { value } = port;
    const fields = listOf(this.fieldDecoders(codecName(value), value), "[]");
    const body = columnLoop(port, this.placeOf(value), (built) => this.throughZod(value, built));
    const members = [`fields: ${fields}`, method("each", ["batch", "map", "ctx"], body)];
    this.add(value, "ColumnLoop", members, columnLoopName(port));
  }

  encoder(schema: SchemaModel): void {
    const { statements, value } = this.accepted(schema, "value");
    const body = [...statements, ...writeRow(value, this.placeOf(schema))];
    this.add(schema, `RowCodec<${this.typeOf(schema)}>`, [
      method("write", ["writer", "value"], body),
      method("read", ["reader"], returning(readRow(this.placeOf(schema)))),
    ]);
  }

  shuffle(shuffle: ShuffleModel, numbersName = NUMBER_CODEC): void {
    const key = this.accepted(shuffle.key, "key");
    const code = keyCode(shuffle, key.value, this.placeOf(shuffle.key));
    this.add(shuffle.key, `KeyCodec<${this.typeOf(shuffle.key)}${code.groupType ? `, ${code.groupType}` : ""}>`, [
      method("write", ["writer", "key"], [...key.statements, ...code.write]),
      method("read", ["reader"], code.read),
      method("readGroup", ["reader"], code.readGroup),
    ]);

    const { statements, value } = this.accepted(shuffle.value, "value");
    const place = this.placeOf(shuffle.value);
    this.add(shuffle.value, `ValueCodec<${this.typeOf(shuffle.value)}>`, [
      method("write", ["writer", "value"], [...statements, ...writeBinaryRoot(value, place, "value")]),
      method("read", ["reader"], readBinaryRoot(place, "value")),
    ]);

    const numbers = shuffle.combine && numberCode(value, place);
    if (!numbers) return;
    const members = [
      `width: ${numbers.width}`,
      method("store", ["slots", "at", "value"], [...statements, ...numbers.store]),
      method("load", ["slots", "at"], numbers.load),
    ];
    this.add(shuffle.value, `NumberCodec<${this.typeOf(shuffle.value)}>`, members, numbersName);
  }

  private placeOf(schema: SchemaModel): SchemaSite {
    return new SchemaSite(this.helpers, schema.tree, schema.shownAs ?? schema.label, pascalCase(schema.label));
  }

  private typeOf(schema: SchemaModel): string {
    return typeOf(schema.tree.root, this.placeOf(schema));
  }

  private add(schema: SchemaModel, type: string, members: readonly string[], name = codecName(schema)): void {
    const doc = `${schema.label}: ${typeText(schema.tree.root)}`;
    this.codecs.push(constantOf(name, `{\n${members.join(",\n")},\n}`, { type, doc }));
  }

  private throughZod(schema: SchemaModel, value: string): string {
    if (!schema.tree.needsZod) return value;
    const place = this.placeOf(schema);
    const rules = place.constant(schema, "Rules", `new Rules(${declared(schema.address)}, ${place.label})`);
    return `${rules}.${schema.tree.rewrites ? "parse" : "check"}(${value})`;
  }

  /** The statements that put a parameter through zod, and the name of what comes out. */
  private accepted(schema: SchemaModel, parameter: string): { statements: string[]; value: string } {
    if (!schema.tree.needsZod) return { statements: [], value: parameter };
    return { statements: [`const valid = ${this.throughZod(schema, parameter)};`], value: "valid" };
  }
}
