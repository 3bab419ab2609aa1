/** What the other server tests rely on to be steady. */
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { startProxy } from "./support/proxy.js";
import { freePorts } from "./support/server.js";

test("a free port is one that neither the system nor another test process can be given", async () => {
  const [port] = await freePorts(1);
  expect(port).toBeLessThan(Number.parseInt(readFileSync("/proc/sys/net/ipv4/ip_local_port_range", "utf8"), 10));
  const rival = createSocket("udp4");
  onTestFinished(() => void rival.close());
  await expect(once(rival.bind(port, "127.0.0.1"), "listening")).rejects.toMatchObject({ code: "EADDRINUSE" });
});

test("the proxy cuts at a message that arrives in two pieces", async () => {
  const [port] = await freePorts(1);
  const server = createServer().listen(port, "127.0.0.1");
  const proxy = await startProxy(port);
  onTestFinished(() => proxy.stop().finally(() => server.close()));
  proxy.cut({ when: /commit/, after: "request" });
  const client = connect(proxy.port, "127.0.0.1").resume();
  client.write("com");
  const [accepted] = await once(server, "connection");
  await once(accepted, "data");
  client.write("mit");
  await once(client, "close");
  expect(proxy.cuts()).toBe(1);
});
