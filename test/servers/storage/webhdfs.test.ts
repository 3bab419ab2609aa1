import { execFile } from "node:child_process";
import { inspect, promisify } from "node:util";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { storageFor } from "../../../runtime/storage/storage-for.js";
import { ask } from "../../../runtime/storage/webhdfs/client.js";
import { MB, newFolder, noise, storageContract, textAt } from "../../storage/contract.js";
import { startWebServer } from "../../storage/web-server.js";
import { TestFleet } from "../../support/fleet.js";
import { jobSource } from "../../support/project.js";
import { runJob } from "../../support/run.js";
import { type HdfsServer, startHdfs } from "../support/hdfs.js";
import { type FaultyProxy, startProxy } from "../support/proxy.js";
import { freePorts } from "../support/server.js";
import { faultContract } from "./faults.js";
import { jobContract, remoteRun, SORT, sortInput } from "./jobs.js";

let server: HdfsServer;
let proxy: FaultyProxy;
let root: string;

beforeAll(async () => {
  server = await startHdfs(MB);
  proxy = await startProxy(server.port, { followRedirects: true });
  root = `webhdfs://127.0.0.1:${server.port}/tests`;
});
beforeEach(() => proxy.reset());
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => Promise.all([proxy?.stop(), server?.stop()]));

describe("the contract", () => storageContract(() => root));
describe("faults, at the name node and the data node", () =>
  faultContract(
    () => `webhdfs://127.0.0.1:${proxy.port}/tests`,
    () => proxy,
  ));

describe("jobs", () => {
  jobContract(() => root);

  test("splits follow the blocks, and every line is read once", async () => {
    const { options } = await remoteRun(root, sortInput(25_000));
    const job = {
      "job.ts": jobSource(`input: from.text({ pack: false }), shuffle: { key: z.int(), value: z.int() },
        output: to.text({ key: z.int(), value: z.int() })`),
      "mapper.ts": "export const map = (_offset, _line, ctx) => ctx.emit(ctx.source.start, 1);",
      "reducer.ts": "export const reduce = (start, ones, ctx) => ctx.emit(start, [...ones].length);",
    };
    const { lines } = await runJob(job, { input: options.input, reducers: 1, splitSize: "700KB" });
    const splits = lines.map((line) => line.split("\t").map(Number));
    expect(splits.map(([start]) => start / 1024)).toEqual([0, 700, 1024, 1724, 2048]);
    expect(splits.reduce((sum, [, count]) => sum + count, 0)).toBe(25_000);
  });

  test.each([
    ["127.0.0.1", 3],
    ["elsewhere", 0],
  ])("a worker started with --host %s runs all the maps, and counts %i as local", async (host, local) => {
    const { options } = await remoteRun(root, sortInput(25_000));
    const fleet = await TestFleet.start({ env: { MILLRACE_WORK_DIR: options.workDir } });
    onTestFinished(() => fleet.stop());
    await fleet.addWorker(["--host", host]);
    const paths = ["--input", options.input, "--output", options.output];
    const { counters } = await fleet.json("run", SORT, ...paths, "--split-size", "1MB", "--reducers", "1");
    expect(counters).toMatchObject({ DATA_LOCAL_MAPS: local, REDUCE_OUTPUT_RECORDS: 25_000 });
  });
});

test("a file's blocks come with their hosts", async () => {
  const { storage, folder } = await newFolder(root);
  await storage.write(`${folder}/file`, [noise(2.5 * MB)]);
  const [file] = await storage.list(folder);
  const where = { hosts: ["127.0.0.1"], cachedHosts: [] };
  expect(file.blockSize).toBe(MB);
  expect(await storage.blocks?.(file)).toEqual([
    { start: 0, length: MB, ...where },
    { start: MB, length: MB, ...where },
    { start: 2 * MB, length: MB / 2, ...where },
  ]);
});

test("a folder longer than a page is listed whole", async () => {
  const { storage, folder } = await newFolder(root);
  const names = Array.from({ length: 230 }, (_, index) => `a+b &${String(index).padStart(3, "0")}`);
  for (const name of names) await storage.makeFolder(`${folder}/${name}`);
  expect(await storage.names(folder)).toEqual(names);
});

test.each(["written over", "renamed over"])("a file %s by one of its size and time is another version", async (how) => {
  const { storage, folder } = await newFolder(root);
  const path = `${folder}/file`;
  const write = async (to: string, text: string) => {
    await storage.write(to, [Buffer.from(text)]);
    await ask("PUT", to, { op: "SETTIMES", modificationtime: 1e12 });
  };
  await write(path, "old");
  const version = (await storage.stat(path))?.version;
  await write(how === "written over" ? path : `${folder}/next`, "new");
  if (how === "renamed over") await storage.place(`${folder}/next`, path);
  await expect(storage.open(path, { version })).rejects.toThrow("has changed");
});

test("a file replaced while it is read fails the read", async () => {
  const { storage, folder } = await newFolder(root);
  await storage.write(`${folder}/file`, [noise(100)]);
  const [{ path, version }] = await storage.list(folder);
  const file = await storage.open(path, { version });
  await storage.write(path, [noise(100, 1)]);
  await file.read(Buffer.alloc(100), 0);
  await expect(file.close()).rejects.toThrow("has changed");
});

test("a private folder keeps another user out, with an error that says how to name the user", async () => {
  const storage = await storageFor(root);
  const as = (user) => `webhdfs://${user}127.0.0.1:${server.port}/ann`;
  await storage.makeFolder(as("ann@"), { private: true });
  await storage.publish(`${as("ann@")}/plan`, Buffer.from("mine"));
  await expect(textAt(`${as("bob@")}/plan`)).rejects.toThrow(/Permission denied.*HADOOP_USER_NAME/);
  vi.stubEnv("HADOOP_USER_NAME", "ann");
  expect(await textAt(`${as("")}/plan`)).toBe("mine");
});

test("a delegation token is sent, and shows in no error", async () => {
  await (await storageFor(root)).makeFolder(`${root}/closed`, { private: true });
  vi.stubEnv("MILLRACE_WEBHDFS_TOKEN", "canary-token");
  const error = await textAt(`webhdfs://127.0.0.1:${proxy.port}/tests/closed/plan`).catch((thrown) => thrown);
  expect(proxy.requests()[0]).toContain("delegation=canary-token");
  expect(error).toBeInstanceOf(Error);
  expect(inspect(error)).not.toContain("canary");
});

test("when one name node is down, the next is asked", async () => {
  const [closed] = await freePorts(1);
  const { storage, folder } = await newFolder(`webhdfs://127.0.0.1:${closed},127.0.0.1:${server.port}/tests`);
  expect(await storage.publish(`${folder}/file`, noise(1))).toBe(true);
});

test("a port that is not WebHDFS is not taken for an empty file system", async () => {
  const web = await startWebServer();
  await expect(textAt(`webhdfs://127.0.0.1:${web.port}/file`)).rejects.toThrow("does not speak WebHDFS");
  await web.stop();
});

test("swebhdfs reads and writes over TLS, once the certificate is trusted", async () => {
  const path = `swebhdfs://127.0.0.1:${server.tlsPort}/over-tls`;
  await expect(textAt(path)).rejects.toThrow("NODE_EXTRA_CA_CERTS");
  const script = `
    const { storageFor } = await import("./dist/runtime/storage/index.js");
    const storage = await storageFor("${path}");
    await storage.publish("${path}", Buffer.from("secure"));
    process.stdout.write(await storage.read("${path}"));`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: server.certificate };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { env });
  expect(stdout).toBe("secure");
});
