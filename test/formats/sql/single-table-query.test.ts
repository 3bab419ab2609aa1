import { expect, test } from "vitest";
import { readSingleTableQuery } from "../../../runtime/formats/sql/single-table-query.js";

const columns = (...names: string[]) => names.map((name) => ({ name, kind: "integer" as const }));

test.each([
  ["postgres", "SELECT Id FROM Sales.Orders o WHERE note = ' union ' /* join */", { schema: "sales", name: "orders" }],
  ["postgres", 'select o.*, extract(day from at) from "Or ders" as o order by 1, 2', { name: "Or ders" }],
  ["mysql", "select `id`, a from Orders # group\n where a in (select a from b, c group by a)", { name: "Orders" }],
  ["sqlite", "select [id] from [año];", { name: "año" }],
] as const)("in %s, %s passes on its table's id", (dialect, text, table) => {
  const query = readSingleTableQuery(dialect, text);
  expect([query?.table, query?.passedOn("id", columns("id"))?.name]).toEqual([table, "id"]);
});

test.each([
  "select id from a join b using (id)",
  "select id from a, b",
  "select id from (select other as id from a) a",
  "select id from a x (other, id)",
  "select id from a where 1 = 1 union all select other from a",
  "select id from a where 1 = 1 group by other",
  "select id from a order by other limit 5",
  "select distinct on (other) id from a",
  "with a as (select 1) select id from a",
  "select id from a /*! , b */",
  'select id from "a""b"',
  "select other as id from a",
  "select other id from a",
  "select other - id from a",
  "select (select id from b) from a",
])("%s does not", (text) => {
  expect(readSingleTableQuery("postgres", text)?.passedOn("id", columns("id"))).toBeUndefined();
});

test("a second column of the key's name hides it", () => {
  const query = readSingleTableQuery("sqlite", "select other as id, * from a");
  expect(query?.passedOn("id", columns("id", "id:1", "other"))).toBeUndefined();
});
