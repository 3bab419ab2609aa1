import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import flow from "./generated/index.js";

const request = (url: string) => `10.0.0.1 - - [02/Mar/2026:10:00:00 +0000] "GET ${url} HTTP/1.1" 200 512`;
const log = (lines: string[]) => ({ contents: lines.join("\n") });

test("a URL counts whatever its query, and a line with no request is set aside", async () => {
  const input = log([request("/a"), request("/b?page=1"), "restarted", request("/b")]);
  const { text, rejected } = await testJob(flow).run({ input, maxBadRecords: 1 });
  expect(text).toBe("url,hits\n/b,2\n/a,1\n");
  expect(rejected).toMatchObject([{ raw: "restarted", reason: expect.stringContaining("no request") }]);
});

test("only the first 100 are kept, in order", async () => {
  const lines = Array.from({ length: 120 }, (_, n) => Array<string>(n + 1).fill(request(`/${n + 1}`))).flat();
  const { output } = await testJob(flow).run({ input: lines.map((line, at) => [at, line]), maps: 3 });
  expect(output.map(([, row]) => row)).toEqual(
    Array.from({ length: 100 }, (_, n) => ({ url: `/${120 - n}`, hits: 120 - n })),
  );
});
