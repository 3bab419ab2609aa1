/** Local disk with Node's file functions made to refuse what Windows and exFAT refuse. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join, posix, win32 } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { localFolderOf, withSlashes } from "../../runtime/base/location.js";
import { localStorage } from "../../runtime/storage/local.js";
import { publishFile } from "../../runtime/storage/local-publish.js";
import { makeFolder } from "../support/project.js";
import { storageContract } from "./contract.js";

const real = { ...fs };

function refuse(code: string): never {
  throw Object.assign(new Error(code), { code });
}

function replace(name: string, implementation): void {
  vi.spyOn(fs, name as never).mockImplementation(implementation);
  syncBuiltinESMExports();
}

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

describe("with no hard links", () => {
  const root = makeFolder();
  beforeEach(() => replace("linkSync", () => refuse("EISDIR")));
  storageContract(() => root);

  test.each(["goes on", "dies"])("one of two writers wins, wherever the first is overtaken and then %s", (fate) => {
    for (let at = 0, struck = true; struck; at++) {
      const path = join(makeFolder(), "file");
      const publish = (text: string) => publishFile(path, Buffer.from(text), false);
      let [calls, second, isDead] = [0, false, false];
      struck = false;
      for (const name of ["existsSync", "renameSync", "unlinkSync", "rmdirSync", "rmSync"]) {
        replace(name, (...args) => {
          if (calls++ === at) [struck, second, isDead] = [true, publish("second"), fate === "dies"];
          return isDead ? refuse("killed") : real[name](...args);
        });
      }
      if (fate === "goes on") expect(publish("first")).toBe(!second);
      else expect(() => publish("first") && refuse("killed")).toThrow("killed");
      expect(real.readFileSync(path, "utf8")).toBe(second ? "second" : "first");
      if (fate === "goes on") expect(real.readdirSync(join(path, ".."))).toEqual(["file"]);
      isDead = false;
    }
  });
});

describe("on Windows", () => {
  beforeEach(() => void vi.spyOn(process, "platform", "get").mockReturnValue("win32"));

  test("a file is flushed through a handle that may write, and a folder not at all", async () => {
    const folder = makeFolder({ a: "" });
    const opened: string[][] = [];
    replace("openSync", (path, flags) => opened.push([path, flags]) && real.openSync(path, flags));
    for (const path of [folder, join(folder, "a")]) await localStorage.flush?.(path);
    expect(opened).toEqual([[join(folder, "a"), "r+"]]);
  });

  test("a rename waits for a file that another program has open", async () => {
    const folder = makeFolder({ staged: "new", final: "old" });
    let refusals = 2;
    replace("renameSync", (from, to) => (refusals-- > 0 ? refuse("EPERM") : real.renameSync(from, to)));
    await localStorage.place(join(folder, "staged"), join(folder, "final"));
    expect(real.readFileSync(join(folder, "final"), "utf8")).toBe("new");
  });
});

test.each([
  [win32, "C:\\data\\in", ["C:/data/in", "C:/data", "C:/"]],
  [win32, "\\\\server\\share\\a\\b", ["//server/share/a/b", "//server/share/a", "//server/share/"]],
  [posix, "/a\\b/c", ["/a\\b/c", "/a\\b", "/"]],
])("the folders above a path end at its root: %$", (paths, given, expected) => {
  const found: string[] = [];
  for (let path = withSlashes(given, paths); path; path = localFolderOf(path, paths)) found.push(path);
  expect(found).toEqual(expected);
});
