/** The `build` of a new flow: it groups its input by one field, counts the rows, and sums the money. */
import { columnsOf } from "../../dsl/columns.js";
import { isIdentifier, placesOf, type SchemaNode } from "../../dsl/schema-node.js";

const COUNT = "records";

/** `value` is the input's. It is undefined for lines of text. */
export function buildSource(value: SchemaNode = { kind: "string" }): string {
  const columns = columnsOf(value, "value").filter(({ name, type }) => type !== "plain" && name !== "__proto__");
  const money = columns.filter(({ node }) => placesOf(node) !== undefined);
  const others = columns.filter((column) => !money.includes(column));
  const group = others.find(({ node }) => node.kind === "string" && !node.day) ?? others[0] ?? money.shift();
  if (group === undefined) return "(rows) => rows.write(to.jsonl())";
  let count = COUNT;
  while (columns.some(({ name }) => name === count)) count += "_";
  const sums = money.map(({ name, node }) => {
    const field = JSON.stringify(name);
    return `${isIdentifier(name) ? name : field}: a.sum(${field}${node.kind === "string" ? ', { as: "string" }' : ""})`;
  });
  const aggregates = [`${count}: a.count()`, ...sums].map((one) => `        ${one},\n`).join("");
  return `(rows) =>
    rows
      .groupBy(${JSON.stringify(group.name)})
      .aggregate((a) => ({\n${aggregates}      }))
      .sortBy({ ${count}: "desc" })
      .write(to.csv())`;
}
