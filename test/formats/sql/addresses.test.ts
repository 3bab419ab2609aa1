import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { UsageError } from "../../../runtime/base/errors.js";
import { connect } from "../../../runtime/formats/sql/connect.js";

test.each([
  ["postgres://ann:canary#1@127.0.0.1/shop", /not a valid URL/],
  ["mysql://ann:12/canary@127.0.0.1/shop", /not a valid URL/],
  ["mysql://ann:12?canary@127.0.0.1/shop", /not a valid URL/],
  ["oracle://ann:canary@127.0.0.1/shop", /must start with postgres:\/\//],
  ["jdbc:postgresql://127.0.0.1/shop?password=canary", /must start with postgres:\/\//],
  ["host=127.0.0.1 password=canary", /env:SHOP_URL: there is no such file/],
  ["", /SHOP_URL is not set/],
])("the address %j is refused without being shown", async (address, message) => {
  vi.stubEnv("SHOP_URL", address);
  const error = await connect("env:SHOP_URL", "read").catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(inspect(error)).not.toContain("canary");
});

test("a missing driver is met with the command that installs it", async () => {
  const bare = mkdtempSync(join(tmpdir(), "millrace-bare-"));
  onTestFinished(() => rmSync(bare, { recursive: true }));
  cpSync(join(import.meta.dirname, "../../../dist"), join(bare, "dist"), { recursive: true });
  writeFileSync(join(bare, "package.json"), '{ "type": "module" }');
  mkdirSync(join(bare, "node_modules"));
  for (const name of ["zod", "kysely"]) {
    symlinkSync(join(import.meta.dirname, "../../../node_modules", name), join(bare, "node_modules", name));
  }
  const script = `const { connect } = await import("./dist/runtime/formats/sql/connect.js");
    for (const address of ["postgres://127.0.0.1/a", "mysql://127.0.0.1/a", "package.json"]) {
      await connect(address, "read").catch((error) => console.log(error.message));
    }`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script], {
    cwd: bare,
  });
  expect(stdout.match(/npm install .*/g)).toEqual([
    "npm install pg pg-copy-streams",
    "npm install mysql2",
    "npm install better-sqlite3@12",
  ]);
});
