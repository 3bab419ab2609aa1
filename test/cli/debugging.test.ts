/** `run --inspect`, `run --watch` and `generate --watch`, through the command. */
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { jobSource, makeFolder, writeFiles } from "../support/project.js";
import { linesOf, millrace, readOutput, startMillrace, until } from "../support/run.js";

/** A debugger that speaks the inspector protocol, and follows source maps as an editor does. */
async function attach(url: string) {
  const socket = new WebSocket(url);
  onTestFinished(() => socket.terminate());
  const messages = [];
  socket.on("message", (text) => messages.push(JSON.parse(String(text)))).on("error", () => {});
  await until(() => socket.readyState === WebSocket.OPEN);
  let sent = 0;
  const send = async (method: string, params = {}) => {
    const id = ++sent;
    socket.send(JSON.stringify({ id, method, params }));
    return (await until(() => messages.find((message) => message.id === id))).result;
  };
  const events = (method: string) => messages.filter((one) => one.method === method).map(({ params }) => params);
  let pauses = 0;
  return {
    send,
    async nextPause() {
      await until(() => events("Debugger.paused").length > pauses);
      return events("Debugger.paused")[pauses++];
    },
    /** `line` counts from 1. Gives the ids of the breakpoints, one for each script that holds the line. */
    async breakAt(file: string, line: number): Promise<string[]> {
      const ids = [];
      for (const { scriptId, sourceMapURL, endLine } of events("Debugger.scriptParsed")) {
        if (!sourceMapURL?.startsWith("data:")) continue;
        const payload = JSON.parse(Buffer.from(sourceMapURL.split(",")[1], "base64").toString());
        const map = new SourceMap(payload);
        const lineNumber = Array.from({ length: endLine }, (_, at) => map.findEntry(at, 1000)).findIndex(
          ({ originalSource, originalLine }) =>
            originalLine === line - 1 && new URL(originalSource, payload.sourceRoot).href === pathToFileURL(file).href,
        );
        if (lineNumber >= 0)
          ids.push((await send("Debugger.setBreakpoint", { location: { scriptId, lineNumber } })).breakpointId);
      }
      return ids;
    },
  };
}

test("--inspect stops at breakpoints in a mapper and in a pipeline, and no timeout runs meanwhile", async () => {
  const cwd = makeFolder({
    "in.txt": "one\n",
    "p/shout/job.ts": jobSource("input: from.text(), output: to.text(), map: { timeout: 200, attempts: 1 }"),
    "p/shout/mapper.ts": `import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_offset, line, ctx) => {
  const loud: string = line.toUpperCase();
  ctx.emit(null, loud);
};`,
    "p/pipeline.ts": `import { definePipeline } from "millrace";
import shout from "./shout/job.js";
export default definePipeline({ name: "p", timeout: 200, async run(p) {
  const step = await p.step("shout", shout, { input: p.input });
  return step;
} });`,
  });
  const args = ["run", "p", "-i", "in.txt", "-o", "out", "--inspect", "--inspect-port"];
  const { output, ended } = startMillrace([...args, "0"], { cwd });
  const [url, port] = await until(() => /ws:\/\/127\.0\.0\.1:(\d+)\S+/.exec(output.stderr));
  const rival = await millrace([...args, port], { cwd });
  expect(rival).toMatchObject({ status: 2, stderr: expect.stringContaining("Choose another with --inspect-port") });

  const client = await attach(url);
  await client.send("Debugger.enable");
  await client.send("Runtime.runIfWaitingForDebugger");
  await client.nextPause();
  const stops = [
    [await client.breakAt(join(cwd, "p/shout/mapper.ts"), 5), "loud", "ONE"],
    [await client.breakAt(join(cwd, "p/pipeline.ts"), 5), "step.output.records", 1],
  ] as const;
  for (const [ids, expression, value] of stops) {
    await client.send("Debugger.resume");
    const { hitBreakpoints, callFrames } = await client.nextPause();
    expect(ids).toContain(hitBreakpoints[0]);
    const { result } = await client.send("Debugger.evaluateOnCallFrame", {
      callFrameId: callFrames[0].callFrameId,
      expression,
    });
    expect(result.value).toBe(value);
    await setTimeout(700);
  }
  await client.send("Debugger.resume");
  expect(await ended).toMatchObject({ status: 0 });
  expect(linesOf(readOutput(join(cwd, "out")))).toEqual(["ONE"]);
});

test("Ctrl-C ends a run that waits for a debugger", async () => {
  const cwd = makeFolder({
    a: "",
    "j/job.ts": jobSource('input: from.text(), map: "identity", output: to.text({ key: z.int() })'),
  });
  const { child, output, ended } = startMillrace(
    ["run", "j", "-i", "a", "-o", "out", "--inspect", "--inspect-port", "0"],
    { cwd },
  );
  await until(() => output.stderr.includes("Waiting for a debugger"));
  child.kill("SIGINT");
  await ended;
  expect(child.signalCode).toBe("SIGINT");
});

const ALIASES = JSON.stringify({ compilerOptions: { paths: { "@/*": ["./src/*"] } } });

/** Starts a command that watches. `after` makes a change, and gives all that the next round prints. */
function watching(args: string[], cwd: string) {
  const { child, output, ended } = startMillrace([...args, "--watch"], { cwd });
  onTestFinished(() => void child.kill());
  const after = async (files: Record<string, string>) => {
    Object.assign(output, { stdout: "", stderr: "" });
    writeFiles(cwd, files);
    await until(() => output.stderr.includes("Watching for changes."));
    return output.stdout + output.stderr;
  };
  return { child, output, ended, after };
}

const MARKING = {
  "tsconfig.json": ALIASES,
  "in.txt": "a\nb\n",
  "src/mark.ts": 'export const mark = async () => "!";',
  "jobs/j/job.ts": jobSource("input: from.text(), output: to.text()"),
  "jobs/j/mapper.ts":
    'import { mark } from "@/mark"; export const map = async (_, line, ctx) => ctx.emit(null, line + (await mark()));',
};

test("run --watch replaces its own output after a change, and stops a run that a change has outdated", async () => {
  const cwd = makeFolder(MARKING);
  const { child, output, ended, after } = watching(["run", "j", "-i", "in.txt", "-o", "out"], cwd);
  await after({});
  expect(linesOf(readOutput(join(cwd, "out")))).toEqual(["a!", "b!"]);
  writeFiles(cwd, { "src/mark.ts": 'export const mark = () => new Promise(() => console.log("stuck"));' });
  await until(() => output.stderr.includes("stuck"));
  await after({ "src/mark.ts": 'export const mark = () => "?";' });
  expect(linesOf(readOutput(join(cwd, "out")))).toEqual(["a?", "b?"]);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
});

test("run --watch --sample outlives a mistake, and sees a missing module appear", async () => {
  const cwd = makeFolder({ ...MARKING, "src/mark.ts": 'export { mark } from "./new/mark.js";' });
  const { after } = watching(["run", "j", "-i", "in.txt", "--sample", "1"], cwd);
  expect(await after({})).toContain('Could not resolve "./new/mark.js"');
  expect(await after({ "src/new/mark.ts": 'export const mark = () => "+";' })).toMatch(/^a\+\n(?!b)/);
});

test("generate --watch outlives a mistake, and follows a shared schema and a file of types", async () => {
  const cwd = makeFolder({
    "tsconfig.json": ALIASES,
    "src/schema.ts": "export const Value = ;",
    "src/types.ts": "export type Name = string;",
    "jobs/a/job.ts": jobSource(
      "input: from.text(), output: to.jsonl({ value: Value })",
      'import { Value } from "@/schema"; import type { Name } from "../../src/types.js"; export const name: Name = "a";',
    ),
  });
  const { after } = watching(["generate"], cwd);
  expect(await after({})).toContain("src/schema.ts:1");
  writeFiles(cwd, { "jobs/a/mapper.ts": "export const map = () => {};" });
  await after({ "src/schema.ts": 'import * as z from "zod"; export const Value = z.boolean();' });
  expect(readFileSync(join(cwd, "jobs/a/generated/codecs.ts"), "utf8")).toContain("check.boolean");
  expect(await after({ "src/types.ts": "export type Name = number;" })).toContain("not assignable to type 'number'");
});
