/**
 * Code that tells which option of a union a value belongs to.
 *
 * A discriminator decides where there is one. Otherwise the first option that fits with the least leeway wins, so
 * that no declared field is dropped. Leeway 1 allows JSON's spellings of numbers, and 2 allows extra fields too.
 */

import { resolveNode, type SchemaNode } from "../../dsl/schema-node.js";
import { literalText, typeText } from "../../dsl/type-text.js";
import { commentText, fieldOf, mentions, quote } from "../names.js";
import type { Parameter } from "../source-file.js";
import { isDecimal } from "./decimals.js";
import { isRecursive, type Routine, type SchemaSite } from "./place.js";
import {
  block,
  choicesOf,
  emptiesOf,
  isLeaf,
  type Leaf,
  type NodeOf,
  namesOf,
  respelling,
  testName,
  tupleBounds,
  unexpected,
} from "./shapes.js";

/** Whether values are as a job makes them, or as a format's `plain()` gives them. */
export type Spelling = "typed" | "plain";

/** An expression that gives the option's index, or throws. */
export function optionOf(union: NodeOf<"union">, value: string, place: SchemaSite, spelling: Spelling): string {
  const verb = spelling === "plain" ? "plainOptionOf" : "optionOf";
  const routine: Routine = { verb, parameters: [["value", "unknown"]], returns: "number", countsDepth: true };
  return place.call(
    routine,
    union,
    [value],
    (_, inside) => byDiscriminator(union, inside) ?? byFit(union, inside, spelling),
  );
}

function byDiscriminator(union: NodeOf<"union">, place: SchemaSite): string[] | undefined {
  const options = union.options.map((option) => resolveNode(option, place.tree));
  if (!options.every((option) => option.kind === "object")) return undefined;
  const candidates = [union.discriminator ?? [], options[0].fields.map((field) => field.name)].flat();
  for (const name of candidates) {
    const tags = options.map(({ fields }) => fields.find((field) => field.name === name)?.node);
    if (!tags.every((tag) => tag?.kind === "enum")) continue;
    const values = tags.flatMap((tag) => tag.values);
    if (new Set(values).size < values.length || values.some((value) => typeof value === "bigint")) continue;
    const expected = quote(commentText(`one of ${values.map(literalText).join(", ")}`));
    return [
      `const tag = ${fieldOf(`check.object(value, ${place.label})`, name)};`,
      ...tags.map(
        (tag, index) =>
          `if (${tag.values.map((value) => `tag === ${literalText(value)}`).join(" || ")}) return ${index};`,
      ),
      `return mismatch(tag, ${place.field(name).label}, ${expected});`,
    ];
  }
  return undefined;
}

function byFit(union: NodeOf<"union">, place: SchemaSite, spelling: Spelling): string[] {
  const families = union.options.map((option) => familiesOf(resolveNode(option, place.tree), spelling));
  const tests = union.options.map((option, index) => {
    const [family, other] = families[index];
    const isAlone =
      family !== undefined && other === undefined && families.flat().filter((name) => name === family).length === 1;
    const test = isAlone ? `is.${family}(value)` : fits(option, "value", place.option(index), spelling);
    return `if (${test}) return ${index};`;
  });
  const pass = mentions(tests.join("\n"), "tried") ? ["const tried = new Tried();", ...tests] : tests;
  const passes = mentions(tests.join("\n"), "leeway")
    ? [block(`for (let leeway = ${spelling === "plain" ? 0 : 1}; leeway <= 2; leeway++)`, pass)]
    : pass;
  return [...passes, `return mismatch(value, ${place.label}, ${quote(commentText(typeText(union)))});`];
}

/** The functions of `is` that recognise a container without looking inside. */
function familiesOf(node: SchemaNode, spelling: Spelling): string[] {
  if (node.kind === "object" || node.kind === "record") return ["record"];
  if (node.kind === "array" || node.kind === "tuple") return ["array"];
  if (node.kind === "set") return [spelling === "plain" ? "array" : "set"];
  if (node.kind === "map") return spelling === "plain" ? ["array", "record"] : ["map"];
  return [];
}

function fits(node: SchemaNode, value: string, place: SchemaSite, spelling: Spelling): string {
  if (node.lenient || node.kind === "unknown") return "true";
  if (isLeaf(node)) return leafFits(node, value, place, spelling);
  if (node.kind === "union") {
    return `(${node.options.map((option, index) => fits(option, value, place.option(index), spelling)).join(" || ")})`;
  }
  if (node.kind === "maybe") {
    const tests =
      spelling === "plain" ? [`is.empty(${value})`] : emptiesOf(node).map((empty) => `${value} === ${empty}`);
    return `(${[...tests, fits(node.inner, value, place, spelling)].join(" || ")})`;
  }
  const verb = spelling === "plain" ? "plainFits" : "fits";
  const passed: Parameter[] = [["leeway", "number"]];
  if (isRecursive(node)) passed.push(["tried", "Tried"]);
  const call = place.call(
    { verb, parameters: [["value", "unknown"], ...passed], returns: "boolean", countsDepth: true },
    node,
    [value, ...passed.map(([name]) => name)],
    (target, inside) => containerFits(target, inside, spelling),
  );
  if (node.kind !== "reference") return call;
  return `(tried.get(${node.index}, ${value}) ?? tried.set(${node.index}, ${value}, ${call}))`;
}

function leafFits(node: Leaf, value: string, place: SchemaSite, spelling: Spelling): string {
  if (node.kind === "null") return `${spelling === "plain" ? `(${value} ?? null)` : value} === null`;
  if (node.kind === "enum") {
    const choices = choicesOf(node, place);
    return `${choices}.has(${spelling === "plain" ? `leeway === 0 ? ${value} : ${choices}.fromPlain(${value})` : value})`;
  }
  if (spelling === "plain" && node.kind === "string" && isDecimal(node)) {
    return `is.decimalText(leeway === 0 || typeof ${value} === "object" ? ${value} : String(${value}))`;
  }
  if (spelling === "typed" || node.kind === "string") return `is.${testName(node)}(${value})`;
  // JSON has no dates or bytes of its own, so their spellings count as exact.
  const respelled = respelling(node, value);
  return `is.${testName(node)}(${node.kind === "date" || node.kind === "bytes" ? respelled : `leeway === 0 ? ${value} : ${respelled}`})`;
}

function containerFits(node: SchemaNode, place: SchemaSite, spelling: Spelling): string[] {
  const all = (tests: readonly string[]) => `return ${tests.join(" &&\n")};`;
  const each = (guard: string, loop: string, test: string) => [
    `if (!${guard}) return false;`,
    block(loop, [`if (!(${test})) return false;`]),
  ];
  switch (node.kind) {
    case "object": {
      const cheapFirst = node.fields.toSorted((a, b) => Number(isLeaf(b.node)) - Number(isLeaf(a.node)));
      const fields = cheapFirst.map(({ name, node }) =>
        fits(node, fieldOf("value", name), place.field(name), spelling),
      );
      return [all(["is.record(value)", `(leeway === 2 || is.within(value, ${namesOf(node, place)}))`, ...fields])];
    }
    case "tuple": {
      const guard = `is.tuple(value, ${tupleBounds(node)})`;
      const items = node.items.map((item, index) => fits(item, `value[${index}]`, place.item(index), spelling));
      if (!node.rest) return [all([guard, ...items])];
      const loop = `for (const item of value.slice(${items.length}))`;
      return [
        ...each(guard, loop, fits(node.rest, "item", place.item(), spelling)),
        all(items.length > 0 ? items : ["true"]),
      ];
    }
    case "array":
    case "set": {
      const guard = `is.${familiesOf(node, spelling)[0]}(value)`;
      return [
        ...each(guard, "for (const item of value)", fits(node.item, "item", place.item(), spelling)),
        "return true;",
      ];
    }
    case "record": {
      const item = fits(node.value, "item", place.entryValue(), spelling);
      return [...each("is.record(value)", "for (const item of Object.values(value))", item), "return true;"];
    }
    case "map": {
      const pair = `${fits(node.key, "pair[0]", place.entryKey(), spelling)} && ${fits(node.value, "pair[1]", place.entryValue(), spelling)}`;
      if (spelling === "typed") return [...each("is.map(value)", "for (const pair of value)", pair), "return true;"];
      const loop = each("is.array(pairs)", "for (const pair of pairs)", `is.tuple(pair, 2, 2) && ${pair}`);
      return ["const pairs = plain.pairs(value);", ...loop, "return true;"];
    }
    default:
      return unexpected(node);
  }
}
