import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadOptional } from "../../runtime/storage/optional.js";
import { storageFor } from "../../runtime/storage/storage-for.js";
import { storageContract } from "./contract.js";

const root = mkdtempSync(join(tmpdir(), "millrace-storage-"));
afterAll(() => rmSync(root, { recursive: true }));

storageContract(() => root);

test("an unknown scheme is refused with the ones that work", async () => {
  await expect(storageFor("ftp://host/file")).rejects.toThrow(/ftp:\/\/.*s3:\/\//);
  await expect(storageFor("hdfs://host:8020/file")).rejects.toThrow("webhdfs://");
});

test("a missing driver's error gives the command that installs it", async () => {
  const load = async () => createRequire(import.meta.url)("absent-driver");
  await expect(loadOptional("s3://", ["absent-driver"], load)).rejects.toThrow("npm install absent-driver");
});
