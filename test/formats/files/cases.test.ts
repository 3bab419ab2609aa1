/** Files as other tools write them. A case gives its `rows` or, if it has a `refusal`, may fail with a message that matches. */
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import cases from "./cases.json";
import { readValues } from "./support.js";

test.each(Object.entries(cases))("%s", async (name, { read, flags = [], rows, refusal }) => {
  const declared = new Function("from", "z", `return ${read}`)(from, z);
  const folder = join(import.meta.dirname, "cases", name);
  const result = await readValues(declared, folder, { maxBadRecords: Number(flags[1] ?? 0) }).catch((error) => error);
  // The case's own name must not pass for the word that a message has to hold.
  if (result instanceof Error && refusal)
    expect(result.message.replaceAll(folder, "")).toMatch(new RegExp(refusal, "i"));
  else expect(result instanceof Error ? result : JSON.parse(JSON.stringify(result))).toEqual(rows);
});
