import { afterAll, beforeAll, expect, test } from "vitest";
import { run } from "../../../runtime/api/exports/runtime.js";
import { storageFor } from "../../../runtime/storage/storage-for.js";
import { makePipeline } from "../../pipeline/steps.js";
import { makeFolder } from "../../support/project.js";
import { type S3Server, s3Environment, startS3 } from "../support/s3.js";

let server: S3Server;

beforeAll(async () => {
  server = await startS3();
  Object.assign(process.env, s3Environment(server.port));
});
afterAll(() => server?.stop());

test("a pipeline keeps its steps and its output on S3, and leaves no step behind", async () => {
  const job = makePipeline({
    chain: `const counted = await p.step("count", count, { input: p.input });
      return p.step("add", add, { input: counted.output, params: { by: (await counted.output.toMap()).get("a") } });`,
  });
  const [workDir, output] = ["work", "out"].map((name) => `s3://${server.bucket}/pipeline/${name}`);
  const input = makeFolder({ "in.txt": "a b a\nbad\n" });
  await run({ job, input, output, workDir, params: { plan: "chain" }, maxBadRecords: 1, redis: false });
  const storage = await storageFor(output);
  expect(String(await storage.read(`${output}/part-m-00000`))).toBe("a\t4\nb\t3\n");
  expect((await storage.names(output)).sort()).toEqual(["_SUCCESS", "_rejected", "part-m-00000"]);
  expect(await storage.names(`${workDir}/runs`)).toEqual([]);
});
