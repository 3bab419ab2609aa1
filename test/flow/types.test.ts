import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { typeCheck } from "../../runtime/project/type-check.js";
import { makeFolder } from "../support/project.js";
import { cases, flow, ON, PREAMBLE } from "./type-cases.js";

const LINKS = [
  (i: number) => `.extend("a${i}", z.number(), (row) => row.price + ${i})`,
  (i: number) => `.where({ a${i}: { gt: 0 } })`,
  (i: number) => `.rename({ a${i}: "b${i}" })`,
  (i: number) => `.join(shops.rename({ country: "c${i}" }), { ${ON}, kind: "left" })`,
  (i: number) => `.omit("c${i}")`,
];
const LONG_CHAIN = Array.from({ length: 100 }, (_, i) => LINKS[i % 5](Math.floor(i / 5))).join("\n");

let errors: string[];
const errorsIn = (name: string) => errors.filter((error) => error.includes(`/${name}.ts`)).join("\n");

beforeAll(() => {
  const files = [
    ...cases.flatMap(([, text, accepted, rejected], index) => [
      [`accepted-${index}.ts`, text.replaceAll("$", accepted)],
      [`rejected-${index}.ts`, text.replaceAll("$", rejected)],
    ]),
    ["long.ts", flow(`sales${LONG_CHAIN}.filter((row) => row.day > "" && row.b0 > row.b19)`)],
    ["shown.ts", flow(`sales.join(shops, { ${ON}, kind: "left" }).pick("day", "country").filter((row) => row.no)`)],
  ];
  const folder = makeFolder(Object.fromEntries(files.map(([name, text]) => [name, `${PREAMBLE}\n${text}`])));
  errors = typeCheck(files.map(([name]) => join(folder, name)));
});

test.each(cases.map(([name, , , , message], index) => ({ name, message, index })))(
  "the compiler checks $name",
  ({ message, index }) => {
    expect(errorsIn(`accepted-${index}`)).toBe("");
    expect(errorsIn(`rejected-${index}`)).toMatch(message);
  },
);

test("a chain of 100 operators compiles", () => {
  expect(errorsIn("long")).toBe("");
});

test("rows are shown as plain objects", () => {
  expect(errorsIn("shown")).toContain("type '{ day: string; country: string | null; }'");
});
