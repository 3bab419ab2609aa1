/** A whole run on each kind of Redis. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectUndisturbed, gatedJob, startFleet } from "../../fleet/setting.js";
import { eventually } from "../../support/fleet.js";
import { makeFolder } from "../../support/project.js";
import { startRedis, startRedisProcess, type TestRedisOptions } from "../../support/redis.js";
import { freePorts } from "../support/server.js";

async function redisServer(options: TestRedisOptions) {
  const redis = await startRedis(options);
  onTestFinished(() => redis.stop());
  return redis;
}

test("TLS with a client certificate and a named user; an unknown authority is refused", async () => {
  const folder = makeFolder();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(folder, name));
  const subject = ["-subj", "/CN=redis.test", "-addext", "subjectAltName=DNS:redis.test"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request, ...subject], { stdio: "ignore" });
  const [port] = await freePorts(1);
  const tls = ["--tls-port", `${port}`, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert];
  const redis = await redisServer({ password: "unused", args: tls });
  await redis.call("ACL", "SETUSER", "ann", "on", ">secret", "~{millrace}:*", "&{millrace}:*", "+@all", "-@admin");
  const env = {
    MILLRACE_REDIS_USERNAME: "ann",
    MILLRACE_REDIS_PASSWORD: "secret",
    MILLRACE_REDIS_TLS_CA_FILE: cert,
    MILLRACE_REDIS_TLS_CERT_FILE: cert,
    MILLRACE_REDIS_TLS_KEY_FILE: key,
    MILLRACE_REDIS_TLS_SERVERNAME: "redis.test",
  };
  const fleet = await startFleet({ workers: 1, redis: `rediss://127.0.0.1:${port}/2`, env });
  const job = gatedJob(fleet);
  await expectUndisturbed(job, fleet.spawn(job.args("--json")));

  const { status, stderr } = await fleet.spawn(["status"], { env: { MILLRACE_REDIS_TLS_CA_FILE: "" } }).ended;
  expect(status).toBe(1);
  expect(stderr).toMatch(/self-signed certificate.*MILLRACE_REDIS_TLS_CA_FILE/);
});

test("Sentinel, with the master killed in mid-run", async () => {
  const master = await redisServer({ password: "data", args: ["--repl-diskless-sync-delay", "0"] });
  const following = ["--replicaof", "127.0.0.1", `${master.port}`, "--masterauth", "data"];
  const replica = await redisServer({ password: "data", args: following });
  await eventually(async () => String(await replica.call("INFO", "replication")).includes("master_link_status:up"));
  const [port] = await freePorts(1);
  const folder = makeFolder({
    "sentinel.conf": `port ${port}
      bind 127.0.0.1
      requirepass watch
      sentinel monitor main 127.0.0.1 ${master.port} 1
      sentinel auth-pass main data
      sentinel down-after-milliseconds main 1500
      sentinel failover-timeout main 5000`,
  });
  const sentinel = await startRedisProcess([join(folder, "sentinel.conf"), "--sentinel"], folder);
  onTestFinished(() => sentinel.stop());
  await eventually(() => sentinel.output().includes("+slave"));

  const env = { MILLRACE_REDIS_SENTINEL_PASSWORD: "watch" };
  const fleet = await startFleet({
    workers: 2,
    lease: "3s",
    redis: `redis+sentinel://:data@127.0.0.1:${port}/main`,
    env,
  });
  const job = gatedJob(fleet);
  const release = job.mark("hold", "m-00002");
  const running = fleet.spawn(job.args("--json"));
  await job.started("m-00002");
  await master.kill();
  release();

  await expectUndisturbed(job, running);
  expect(await replica.call("ROLE")).toContain("master");
});

test("a Cluster of three masters, reached through a node that holds none of the keys", async () => {
  const busPorts = await freePorts(3);
  const clustered = (busPort: number) => ["--cluster-enabled", "yes", "--cluster-port", `${busPort}`];
  const nodes = await Promise.all(busPorts.map((port) => redisServer({ password: "data", args: clustered(port) })));
  for (const [index, node] of nodes.entries()) {
    await node.call("CLUSTER", "ADDSLOTSRANGE", index * 5462, Math.min(16383, index * 5462 + 5461));
    await node.call("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, busPorts[0]);
  }
  for (const node of nodes)
    await eventually(async () => String(await node.call("CLUSTER", "INFO")).includes("state:ok"));
  const owner = Math.floor(Number(await nodes[0].call("CLUSTER", "KEYSLOT", "{millrace}")) / 5462);

  const fleet = await startFleet({
    workers: 2,
    redis: `redis+cluster://:data@127.0.0.1:${nodes[(owner + 1) % 3].port}`,
  });
  const job = gatedJob(fleet);
  await expectUndisturbed(job, fleet.spawn(job.args("--json")));

  const wrong = await fleet.spawn(["status", "--redis", `redis+cluster://:wrong@127.0.0.1:${nodes[0].port}`]).ended;
  expect(wrong.stderr).toContain("MILLRACE_REDIS_PASSWORD");
});
