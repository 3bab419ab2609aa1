import { hostname } from "node:os";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Dashboard, startDashboard } from "../../runtime/ui/dashboard.js";
import { checkExposure, knownHostsOnly } from "../../runtime/ui/guard.js";
import { makeFolder } from "../support/project.js";
import { millrace, startMillrace, until } from "../support/run.js";
import { ask, TOKEN } from "./support.js";

const API = ["/api/runs", "/api/runs/a", "/api/runs/a/logs", "/api/runs/a/rejected", "/api/workers"];
let open: Dashboard;
let locked: Dashboard;

beforeAll(async () => {
  const options = { host: "127.0.0.1", port: 0, workDir: makeFolder(), redis: false as const };
  open = await startDashboard(options);
  locked = await startDashboard({ ...options, token: TOKEN, allowHost: ["Runs.example,other.example"] });
});
afterAll(() => Promise.all([open.close(), locked.close()]));

describe("where it listens", () => {
  test.each(["0.0.0.0", "::", "", "0", "192.0.2.1", "runs.example", "127.0.0.1.example", "localhost.example"])(
    "the address %j needs a token",
    (host) => {
      expect(() => checkExposure({ host })).toThrow(/needs a token/);
      expect(() => checkExposure({ host, token: "" })).toThrow(/needs a token/);
      expect(() => checkExposure({ host, token: TOKEN })).not.toThrow();
    },
  );

  test.each(["127.0.0.1", "127.8.0.1", "::1", "localhost"])("%s needs none, unless a proxy's name is added", (host) => {
    expect(() => checkExposure({ host })).not.toThrow();
    expect(() => checkExposure({ host, allowHost: ["runs.example"] })).toThrow(/--allow-host .* needs a token/);
  });

  test("the command listens on loopback, takes its variables, prints no token, and stops cleanly", async () => {
    const { child, output, ended } = startMillrace(["ui"], {
      env: { MILLRACE_UI_PORT: "0", MILLRACE_UI_TOKEN: TOKEN },
    });
    const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout));
    expect((await ask(url, "/api/runs")).status).toBe(401);
    expect((await ask(url, "/api/runs", { authorization: `Bearer ${TOKEN}` })).json.total).toBe(0);
    child.kill("SIGINT");
    expect(await ended).toEqual({ status: 0, stdout: expect.not.stringContaining(TOKEN), stderr: "" });
  });

  test("the command says what is wrong with its flags", async () => {
    const cases = [
      [["--port", "0", "--allow-host", "runs.example"], "needs a token"],
      [["--port", "0", "--token", "short"], "16 or more"],
      [["--port", "70000"], "is not a port"],
      [["--port", new URL(open.url).port], "is in use"],
    ] as const;
    for (const [flags, message] of cases) {
      expect(await millrace(["ui", ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    }
  });
});

describe("whom it answers", () => {
  test("no data is given, and no run cancelled, without the token", async () => {
    for (const authorization of ["", "Bearer", `Bearer ${TOKEN}0`, `Bearer ${TOKEN.slice(1)}`, TOKEN]) {
      for (const path of API) expect((await ask(locked.url, path, { authorization })).status).toBe(401);
      const cancel = await ask(locked.url, "/api/runs/a/cancel", { authorization, "x-millrace": "1" }, "POST");
      expect(cancel.status).toBe(401);
    }
  });

  test("a name that is not its own is refused, on any port", async () => {
    const statusOf = async (url: string, host: string) => (await ask(url, "/", { host })).status;
    for (const host of ["runs.example", "localhost.example", "127.0.0.1.example:80", "192.0.2.1"]) {
      expect(await statusOf(open.url, host)).toBe(403);
      expect((await ask(open.url, "/api/runs", { host })).status).toBe(403);
    }
    for (const host of ["localhost:9000", "127.0.0.1", "[::1]:9000"]) expect(await statusOf(open.url, host)).toBe(200);
    for (const host of ["runs.example", "other.example:8443"]) expect(await statusOf(locked.url, host)).toBe(200);
    expect(await statusOf(locked.url, "third.example")).toBe(403);
  });

  test("away from loopback it also answers to addresses and the machine's name", async () => {
    // The requests are calls: nothing listens.
    const app = new Hono().use(knownHostsOnly({ host: "0.0.0.0", token: TOKEN })).get("/", (c) => c.text("page"));
    const statusOf = async (host: string) => (await app.request("/", { headers: { host } })).status;
    for (const host of ["192.0.2.1:4646", "[2001:db8::1]", hostname()]) expect(await statusOf(host)).toBe(200);
    expect(await statusOf("runs.example")).toBe(403);
  });

  test("another origin can neither read nor cancel", async () => {
    const foreign: Record<string, string>[] = [
      { origin: "http://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site" },
    ];
    for (const headers of foreign) {
      for (const path of API) expect((await ask(open.url, path, headers)).status).toBe(403);
      for (const method of ["POST", "OPTIONS"]) {
        const answer = await ask(open.url, "/api/runs/a/cancel", { ...headers, "x-millrace": "1" }, method);
        expect([answer.status, answer.headers["access-control-allow-origin"]]).toEqual([403, undefined]);
      }
    }
    expect((await ask(open.url, "/api/runs/a/cancel", {}, "POST")).status).toBe(403);
    expect((await ask(open.url, "/api/runs", { origin: open.url, "sec-fetch-site": "same-origin" })).status).toBe(200);
  });

  test("every answer forbids inline code, other sites' resources, framing and caching", async () => {
    for (const path of ["/", "/main.js", "/main.css", "/icon.svg", "/api/runs", "/api/runs/a", "/missing"]) {
      const { headers } = await ask(open.url, path);
      expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-store" });
      expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*ancestors 'none'/);
      expect(headers["content-security-policy"]).not.toMatch(/unsafe|https?:|\*/);
    }
  });
});
