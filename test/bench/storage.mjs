// Times each storage connector beside curl, against real servers on loopback. Prints one JSON line for each.
// Usage: node test/bench/storage.mjs [MEGABYTES] [s3|webhdfs|http ...]     (after `npm run build`; needs curl)
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { storageFor } from "../../dist/runtime/storage/storage-for.js";

const MB = 1024 * 1024;
const ROUNDS = 5;
const [megabytes = "200", ...chosen] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const localFile = join(scratch, "data");
writeFileSync(localFile, randomBytes(Number(megabytes) * MB));
const bytes = readFileSync(localFile);

/** The server tests' helpers are TypeScript, which Node 20 cannot load. */
async function loadSupport(name) {
  const source = new URL(`../servers/support/${name}.ts`, import.meta.url);
  const outfile = fileURLToPath(new URL(`../../node_modules/.cache/bench-${name}.mjs`, import.meta.url));
  const define = { "import.meta.url": JSON.stringify(source.href) };
  await build({
    entryPoints: [fileURLToPath(source)],
    outfile,
    define,
    bundle: true,
    packages: "external",
    format: "esm",
  });
  return import(pathToFileURL(outfile).href);
}

function curl(...args) {
  return promisify(execFile)("curl", ["--silent", "--show-error", "--fail", "--location", "-o", "/dev/null", ...args]);
}

/** Reads as a map task does: in order, in blocks of 64 KB. */
async function readAsTask(path) {
  const storage = await storageFor(path);
  const { size, version } = await storage.stat(path);
  const file = await storage.open(path, { version, end: size });
  const block = Buffer.alloc(64 * 1024);
  let position = 0;
  for (let count = 1; count > 0; position += count) count = await file.read(block, position);
  await file.close();
  if (position !== bytes.length) throw new Error(`Read ${position} of ${bytes.length} bytes.`);
}

function* chunks() {
  for (let start = 0; start < bytes.length; start += MB) yield bytes.subarray(start, start + MB);
}

async function compare(connector, action, ours, theirs) {
  const times = [[], []];
  // The first round warms the server up, and is not counted.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, run] of [ours, theirs].entries()) {
      const start = performance.now();
      await run();
      if (round > 0) times[side].push((performance.now() - start) / 1000);
    }
  }
  const [seconds, curlSeconds] = times.map((each) => Number(each.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(3)));
  const ratio = Number((seconds / curlSeconds).toFixed(2));
  console.log(JSON.stringify({ connector, action, megabytes: Number(megabytes), seconds, curlSeconds, ratio }));
}

async function compareAll(connector, folder, upload, download) {
  const storage = await storageFor(folder);
  const path = `${folder}/data`;
  const commit = async () => storage.place(await storage.stage(localFile, `${folder}/.staged`, path), path);
  await storage.makeFolder(folder);
  await compare(connector, "write", () => storage.write(path, chunks()), upload);
  await compare(connector, "stage and place", commit, upload);
  await compare(connector, "read", () => readAsTask(path), download);
}

const connectors = {
  async s3() {
    const { startS3, s3Environment } = await loadSupport("s3");
    const server = await startS3();
    const env = Object.assign(process.env, s3Environment(server.port));
    const signed = [
      ...["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", `${env.AWS_ACCESS_KEY_ID}:${env.AWS_SECRET_ACCESS_KEY}`],
      ...["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"],
    ];
    const url = `${env.AWS_ENDPOINT_URL}/${server.bucket}/bench/data`;
    const upload = () => curl(...signed, "--upload-file", localFile, url);
    await compareAll("s3", `s3://${server.bucket}/bench`, upload, () => curl(...signed, url)).finally(server.stop);
  },

  async webhdfs() {
    const server = await (await loadSupport("hdfs")).startHdfs(128 * MB);
    const url = `http://127.0.0.1:${server.port}/webhdfs/v1/bench/data?user.name=bench&op=`;
    const upload = async () => {
      const create = ["--header", "x-xsrf-header: 1", "--request", "PUT"];
      const { stdout } = await curl(...create, "--no-location", "-w", "%{redirect_url}", `${url}CREATE&overwrite=true`);
      await curl(...create, "--upload-file", localFile, stdout);
    };
    const folder = `webhdfs://bench@127.0.0.1:${server.port}/bench`;
    await compareAll("webhdfs", folder, upload, () => curl(`${url}OPEN`)).finally(server.stop);
  },

  async http() {
    const { acceptsConnections, freePorts, startServer } = await loadSupport("server");
    const [port] = await freePorts(1);
    const serve = `
      const bytes = require("node:fs").readFileSync(process.argv[1]);
      require("node:http").createServer(({ headers: { range } }, response) => {
        const [start = 0, last = bytes.length - 1] = range?.match(/\\d+/g).map(Number) ?? [];
        if (range) response.writeHead(206, { "content-range": "bytes " + start + "-" + last + "/" + bytes.length });
        response.end(bytes.subarray(start, last + 1));
      }).listen(${port}, "127.0.0.1");`;
    const server = await startServer(process.execPath, ["-e", serve, localFile], {
      ready: () => acceptsConnections(port),
    });
    const url = `http://127.0.0.1:${port}/data`;
    await compare(
      "http",
      "read",
      () => readAsTask(url),
      () => curl(url),
    ).finally(server.stop);
  },
};

try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(connectors)) await connectors[name]();
} finally {
  rmSync(scratch, { recursive: true });
}
