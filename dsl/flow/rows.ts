/** `Rows` and `Groups` as `build` gets them. Each method checks its arguments, and adds an operator. */

import * as z from "zod";
import { DeclarationError } from "../declaration-error.js";
import type { Output } from "../ports.js";
import { afterTransforms, readSchema } from "../read-schema.js";
import { isOptional } from "../schema-node.js";
import { typeText } from "../type-text.js";
import { isSchema } from "../zod-versions.js";
import { draftAggregates } from "./aggregates.js";
import { commonSchema, joinKeySchema, resultSchema } from "./column-types.js";
import { atCallOf, type Draft, fieldNamed, fieldsNamed, orderIn } from "./drafting.js";
import {
  type FlowCall,
  type FlowColumn,
  type MergedColumn,
  type Operator,
  type OperatorKind,
  type OperatorOf,
  ParamPlaceholder,
  type RowFields,
} from "./graph.js";
import type { JoinKind } from "./row-types.js";
import { draftTests } from "./where-tests.js";

const JOIN_KINDS: readonly string[] = ["inner", "left", "full", "semi", "anti"];

type Options = FlowCall["options"];
type Order = Readonly<Record<string, unknown>>;

export class RowsDraft {
  constructor(
    readonly draft: Draft,
    readonly operator: Operator,
    readonly fields: RowFields,
  ) {}

  where(tests: Readonly<Record<string, unknown>>): RowsDraft {
    return this.followedBy(this.where, `where(${Object.keys(tests).join(", ")})`, () => ({
      kind: "where",
      tests: draftTests(this.draft, this.fields, tests),
    }));
  }

  filter(keep: unknown, options?: Options): RowsDraft {
    return this.followedBy(this.filter, "filter", () => ({
      kind: "call",
      call: this.draft.call(keep, this.fields, options),
      makesMany: false,
    }));
  }

  extend(name: string, schema: z.ZodType, make: unknown, options?: Options): RowsDraft {
    return this.calling(this.extend, `extend(${name})`, { name, schema, make, options, makesMany: false });
  }

  explode(name: string, schema: z.ZodType, make: unknown, options?: Options): RowsDraft {
    return this.calling(this.explode, `explode(${name})`, { name, schema, make, options, makesMany: true });
  }

  map(schema: z.ZodType, make: unknown, options?: Options): RowsDraft {
    return this.calling(this.map, "map", { schema, make, options, makesMany: false });
  }

  flatMap(schema: z.ZodType, make: unknown, options?: Options): RowsDraft {
    return this.calling(this.flatMap, "flatMap", { schema, make, options, makesMany: true });
  }

  pick(...names: string[]): RowsDraft {
    return this.withFields(this.pick, "pick", () => fieldsNamed(this.fields, names));
  }

  omit(...names: string[]): RowsDraft {
    return this.withFields(this.omit, "omit", () => {
      const omitted = fieldsNamed(this.fields, names);
      return new Map([...this.fields].filter(([name]) => !omitted.has(name)));
    });
  }

  rename(names: Readonly<Record<string, string>>): RowsDraft {
    return this.withFields(this.rename, "rename", () => {
      const renamed = fieldsNamed(this.fields, Object.keys(names));
      return distinctFields([...this.fields].map(([name, column]) => [renamed.has(name) ? names[name] : name, column]));
    });
  }

  groupBy(...names: string[]): GroupsDraft {
    const keys = atCallOf(this.groupBy, "groupBy", () => fieldsNamed(this.fields, names));
    return new GroupsDraft(this, keys, `groupBy(${names.join(", ")}).`);
  }

  aggregate(describe: (a: object) => object): RowsDraft {
    return new GroupsDraft(this, new Map(), "").aggregate(describe, this.aggregate);
  }

  top(count: number | ParamPlaceholder, order: Order): RowsDraft {
    return new GroupsDraft(this, new Map(), "").top(count, order, this.top);
  }

  distinct(...names: string[]): RowsDraft {
    return this.followedBy(this.distinct, `distinct(${names.join(", ")})`, () => ({
      kind: "first",
      keys: [...(names.length > 0 ? fieldsNamed(this.fields, names) : this.fields).values()],
      order: [],
      count: 1,
    }));
  }

  sortBy(order: Order): RowsDraft {
    return this.followedBy(this.sortBy, `sortBy(${Object.keys(order).join(", ")})`, () => ({
      kind: "sort",
      order: orderIn(this.fields, order),
    }));
  }

  union(other: RowsDraft): RowsDraft {
    const fields = new Map<string, FlowColumn>();
    const names = new Set([...this.fields.keys(), ...other.fields.keys()]);
    const operator = this.draft.operator(this.union, "union", [this.operator, other.operator], () => ({
      kind: "union",
      columns: [...names].map((name) => {
        if (!this.fields.has(name) || !other.fields.has(name))
          throw new DeclarationError(`Only one side has the field "${name}". Omit it there, or extend the other side.`);
        const from = [fieldNamed(this.fields, name), fieldNamed(other.fields, name)] as const;
        const schema = commonSchema(...from) ?? refuseUnlike(name, ...from);
        const roots = from.map(({ tree }) => tree.root);
        const nullable = roots.some((root) => root.kind === "maybe" && root.nullable) ? schema.nullable() : schema;
        fields.set(name, this.draft.column(name, roots.some(isOptional) ? nullable.optional() : nullable));
        return { column: fields.get(name) as FlowColumn, from };
      }),
    }));
    return new RowsDraft(this.draft, operator, fields);
  }

  join(
    right: RowsDraft,
    { on, kind: how = "inner" }: { on?: Readonly<Record<string, string>>; kind?: JoinKind } = {},
  ): RowsDraft {
    const { draft } = this;
    let fields: RowFields = new Map();
    const label = `${how === "inner" ? "" : `${how} `}join(${Object.keys(on ?? {}).join(", ")})`;
    const operator = draft.operator(this.join, label, [this.operator, right.operator], () => {
      if (!JOIN_KINDS.includes(how)) throw new DeclarationError(`kind is one of ${JOIN_KINDS.join(", ")}.`);
      if (typeof on !== "object" || on === null || Array.isArray(on))
        throw new DeclarationError('on must pair left fields with right ones, as in { shopId: "id" }.');
      const keys = Object.entries(on).map(([name, other]) => {
        const from = [fieldNamed(this.fields, name), fieldNamed(right.fields, other)] as const;
        return { column: draft.column(name, joinKeySchema(...from) ?? refuseUnlike(name, ...from)), from };
      });
      const lefts = [...this.fields].map(([name, left]): MergedColumn => {
        const other = how === "full" && Object.hasOwn(on, name) ? right.fields.get(on[name]) : undefined;
        const schema = other ? (commonSchema(left, other) ?? refuseUnlike(name, left, other)) : left.schema;
        return { column: draft.column(name, how === "full" ? schema.nullable() : schema), from: [left, other] };
      });
      const rest = how === "semi" || how === "anti" ? [] : [...right.omit(...Object.values(on)).fields];
      const rights = rest.map(
        ([name, column]): MergedColumn => ({
          column: draft.column(name, how === "inner" ? column.schema : column.schema.nullable()),
          from: [undefined, column],
        }),
      );
      fields = distinctFields([...lefts, ...rights].map(({ column }) => [column.name, column]));
      return { kind: "join", how, keys, columns: [...lefts, ...rights] };
    });
    return new RowsDraft(draft, operator, fields);
  }

  /** A port that declares no schemas takes the rows' own. One that has a key takes it from the field `key`. */
  write(port: Output): Operator {
    return this.draft.operator(this.write, "write", [this.operator], () => {
      if (port?.direction !== "output") throw new DeclarationError("It takes to.csv(), to.parquet() or the like.");
      const isKeyed = port.key?._zod.def.type !== "null";
      const key = isKeyed ? fieldNamed(this.fields, "key") : undefined;
      const { fields } = isKeyed ? this.omit("key") : this;
      const declared = port.declared.value ? readSchema(port.value, "value").root.kind : undefined;
      const isSingle = declared ? declared !== "object" : isKeyed && [...fields.keys()].join() === "value";
      const value = isSingle ? (fields.size === 1 ? [...fields.values()][0] : fieldNamed(fields, "value")) : fields;
      const own =
        "id" in value
          ? value.schema
          : z.object(Object.fromEntries([...value].map(([name, { schema }]) => [name, schema])));
      const schemas = { key: key && !port.declared.key ? key.schema : port.key, value: declared ? port.value : own };
      return {
        kind: "write",
        port: { ...port, key: afterTransforms(schemas.key), value: afterTransforms(schemas.value) },
        key,
        value,
      };
    });
  }

  /** Adds an operator that keeps the fields as they are. */
  followedBy(method: object, label: string, describe: () => OperatorKind): RowsDraft {
    return new RowsDraft(this.draft, this.draft.operator(method, label, [this.operator], describe), this.fields);
  }

  /** With a `name`, the function makes that one field. Otherwise it makes the whole row. */
  private calling(
    method: object,
    label: string,
    given: { name?: string; schema: z.ZodType; make: unknown; options?: Options; makesMany: boolean },
  ): RowsDraft {
    const { draft, fields } = this;
    const { name, schema, make, options, makesMany } = given;
    const operator = draft.operator(method, label, [this.operator], () => {
      if (name !== undefined && !isSchema(schema))
        throw new DeclarationError("It takes the new field's schema, such as z.string(), before the function.");
      const made =
        name === undefined ? draft.fields(schema) : new Map([[name, draft.column(name, resultSchema(schema))]]);
      return {
        kind: "call",
        call: draft.call(make, fields, options, { schema, made, isRow: name === undefined }),
        makesMany,
      };
    }) as OperatorOf<"call">;
    const kept = [...fields].filter(([other]) => name !== undefined && other !== name);
    return new RowsDraft(draft, operator, new Map([...kept, ...operator.call.made]));
  }

  private withFields(method: object, label: string, fields: () => RowFields): RowsDraft {
    return new RowsDraft(this.draft, this.operator, atCallOf(method, label, fields));
  }
}

class GroupsDraft {
  private readonly keys: readonly FlowColumn[];

  constructor(
    private readonly rows: RowsDraft,
    private readonly keyFields: RowFields,
    private readonly label: string,
  ) {
    this.keys = [...keyFields.values()];
  }

  aggregate(describe: (a: object) => object, method: object = this.aggregate): RowsDraft {
    const { keys, rows } = this;
    let fields: RowFields = new Map();
    const { operator } = rows.followedBy(method, `${this.label}aggregate`, () => {
      const aggregates = draftAggregates(rows.draft, rows.fields, keys.length === 0, describe);
      fields = distinctFields([...this.keyFields, ...aggregates.map(({ result }) => [result.name, result] as const)]);
      return { kind: "aggregate", keys, aggregates };
    });
    return new RowsDraft(rows.draft, operator, fields);
  }

  top(count: number | ParamPlaceholder, order: Order, method: object = this.top): RowsDraft {
    const { keys, rows } = this;
    const isParam = count instanceof ParamPlaceholder;
    return rows.followedBy(method, `${this.label}top(${isParam ? count.name : count})`, () => {
      if (!isParam && !(Number.isSafeInteger(count) && count >= 0))
        throw new DeclarationError("The count is a whole number, 0 or more.");
      return { kind: "first", keys, order: orderIn(rows.fields, order), count: rows.draft.given(count) };
    });
  }

  reduce(schema: z.ZodType, reduce: unknown, { order, ...options }: Options & { order?: Order } = {}): RowsDraft {
    const { keys, keyFields } = this;
    const { draft, fields } = this.rows;
    const operator = this.rows.followedBy(this.reduce, `${this.label}reduce`, () => {
      const call = draft.call(reduce, fields, options, { schema, made: draft.fields(schema), isRow: true });
      return { kind: "reduce", keys, keyFields, order: orderIn(fields, order), call };
    }).operator as OperatorOf<"reduce">;
    return new RowsDraft(draft, operator, operator.call.made);
  }
}

function distinctFields(entries: readonly (readonly [string, FlowColumn])[]): RowFields {
  const clash = entries.find(([name], at) => entries.findIndex(([other]) => other === name) < at);
  if (clash) throw new DeclarationError(`Two fields are called "${clash[0]}". Rename or omit one of them.`);
  return new Map(entries);
}

function refuseUnlike(name: string, left: FlowColumn, right: FlowColumn): never {
  throw new DeclarationError(
    `"${name}" is ${typeText(left.tree.root)} on one side, and ${typeText(right.tree.root)} on the other.`,
  );
}
