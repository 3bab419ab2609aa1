import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { afterAll, describe, expect, test } from "vitest";
import { jobSource } from "../support/project.js";
import { runJob } from "../support/run.js";

const SLOW_MS = 1300;
const web = createHttpServer((_, response) => setTimeout(() => response.end("ok"), SLOW_MS)).listen(0, "127.0.0.1");
const echo = createServer((socket) => {
  socket
    .on("error", () => {})
    .on("data", (data) => setTimeout(() => socket.write(data), `${data}` === "slow" ? SLOW_MS : 0));
}).listen(0, "127.0.0.1");
await Promise.all([once(web, "listening"), once(echo, "listening")]);
afterAll(() => {
  web.close();
  echo.close();
});

const PRELUDE = `import { gzip } from "node:zlib"; import { pbkdf2, randomBytes } from "node:crypto";
  import { execFile } from "node:child_process"; import { connect } from "node:net"; import { once } from "node:events";
  import { readFile } from "node:fs"; import { setTimeout as sleep } from "node:timers/promises";
  const open = async () => { const socket = connect(${echo.address().port}, "127.0.0.1"); await once(socket, "connect"); return socket; };
  const ask = (socket, text) => { socket.write(text); return once(socket, "data"); };`;

/** Each runs in a process of its own. A task that waited for what it should not would fail at its timeout. */
const run = (mapper, timeout = "2h") =>
  runJob(
    {
      "job.ts": jobSource(`input: from.text(), output: to.text(), map: { timeout: "${timeout}" }`),
      "mapper.ts": PRELUDE + mapper,
    },
    { files: { "a.txt": "x\n" } },
  );

describe.concurrent("work that a call did not await", () => {
  test.each([
    "gzip(line, emit)",
    "pbkdf2(line, 'salt', 300_000, 32, 'sha256', emit)",
    "readFile(process.execPath, emit)",
    "execFile('sleep', ['0.3'], emit)",
    `setTimeout(emit, ${SLOW_MS})`,
    `[line].forEach(async () => { await sleep(${SLOW_MS}); gzip(line, emit); })`,
    `fetch("http://127.0.0.1:${web.address().port}").then(emit)`,
    "ask(ctx.state, 'slow').then(emit)",
  ])("fails the task when it emits, even if that is caught: %s", async (work) => {
    const mapper = `export const setup = () => { setTimeout(() => {}, 100); return open(); };
      export const map = async (_, line, ctx) => { const emit = () => { try { ctx.emit(null, line); } catch {} }; ${work}; };`;
    await expect(run(mapper)).rejects.toThrow("ctx was used after its call had ended");
  });

  test("fails the task at its timeout, if it could still emit", async () => {
    const mapper = "export const map = (_, line, ctx) => { execFile('sleep', ['3'], () => ctx.emit(null, line)); };";
    await expect(run(mapper, "1s")).rejects.toThrow("had not ended after 1 s");
  });

  test.each([
    "setTimeout(() => {}, 3_600_000)",
    "await Promise.race([sleep(1), sleep(3_600_000)])",
    "setInterval(() => ctx.status('alive'), 20)",
    "setTimeout(() => ctx.status('later'), 86_400_000)",
    "const socket = await open(); await ask(socket, 'quick'); socket.on('error', () => ctx.status('lost'))",
    "globalThis.kept = ctx; randomBytes(8); await new Promise((done) => gzip(line, done))",
  ])("does not hold the task up when it is idle, or cannot emit: %s", async (work) => {
    const { lines } = await run(`export const map = async (_, line, ctx) => { ${work}; ctx.emit(null, line); };`);
    expect(lines).toEqual(["x"]);
  });
});
