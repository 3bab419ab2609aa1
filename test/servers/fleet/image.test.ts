/**
 * The Dockerfile, without a Docker engine: buildah builds it on a base made of this machine's Node, and its entry
 * point runs in namespaces of its own, with no network. Redis is reached through a socket.
 */
import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../../runtime/base/package-info.js";
import { eventually } from "../../support/fleet.js";
import { makeFolder } from "../../support/project.js";
import { startRedis } from "../../support/redis.js";
import { COMMAND, readOutput } from "../../support/run.js";
import { installDebianPackages, isOnPath } from "../support/install.js";
import { startServer } from "../support/server.js";

const GOLDEN = join(packageRoot, "test/hadoop/golden/jobs");
const scratch = makeFolder();

function execute(program: string, args: string[], env = process.env): string {
  return execFileSync(program, args, { cwd: packageRoot, env, encoding: "utf8", stdio: "pipe" }).trim();
}

function buildah(...args: string[]): string {
  const storage = ["--storage-driver", "vfs", "--root", join(scratch, "images"), "--runroot", join(scratch, "run")];
  return execute("buildah", [...storage, ...args]);
}

/** A shell, Node and npm, set to use the registry that this machine uses. */
function buildBase(name: string): void {
  const container = buildah("from", "scratch");
  const root = buildah("mount", container);
  const copy = (from: string, to = from): void => cpSync(realpathSync(from), join(root, to), { recursive: true });
  const pathOf = (program: string): string => execute("sh", ["-c", `command -v ${program}`]);
  for (const program of ["sh", "env", "ln", "mkdir", "chmod", "chown", "rm", "tar", "gzip", "setpriv", "node"]) {
    copy(pathOf(program), `/usr/bin/${program}`);
    for (const [library] of execute("ldd", [pathOf(program)]).matchAll(/\/\S+/g)) copy(library);
  }
  // The build's native tools need it, and Node does not.
  copy(join(execute("ldd", [process.execPath]).match(/(\/\S+)\/libc\.so/)?.[1] as string, "librt.so.1"));
  copy(dirname(dirname(realpathSync(pathOf("npm")))), "/usr/lib/npm");
  symlinkSync("/usr/lib/npm/bin/npm-cli.js", join(root, "usr/bin/npm"));
  symlinkSync("usr/bin", join(root, "bin"));
  for (const folder of ["usr/local/bin", "root", "tmp", "etc"]) mkdirSync(join(root, folder), { recursive: true });
  chmodSync(join(root, "tmp"), 0o1777);
  writeFileSync(join(root, "etc/passwd"), "root:x:0:0::/root:/bin/sh\n");
  const [registry, cafile] = ["registry", "cafile"].map((key) => execute("npm", ["config", "get", key]));
  if (existsSync(cafile)) copy(cafile);
  const settings = [`registry=${registry}`, "prefer-offline=true", existsSync(cafile) ? `cafile=${cafile}` : ""];
  writeFileSync(join(root, "root/.npmrc"), settings.join("\n"));
  buildah("config", "--env", "PATH=/usr/local/bin:/usr/bin", container);
  buildah("commit", "--quiet", "--rm", container, name);
}

/** What `millrace init` makes, with Millrace installed from a place that the build cannot reach. */
function makeProject(): string {
  const project = makeFolder();
  execute(process.execPath, [COMMAND, "init", project, "--no-install"]);
  for (const name of ["package.json", "dist"]) {
    cpSync(join(packageRoot, name), join(project, "node_modules/millrace", name), { recursive: true });
  }
  return project;
}

beforeAll(async () => {
  await installDebianPackages("buildah", "bubblewrap", ...(isOnPath("docker-compose") ? [] : ["docker-compose"]));
  buildBase("base");
});

test.each([
  ["this repository", () => packageRoot],
  ["a user's project", makeProject],
])("the image of %s runs word count as user 1000, read-only, and stops on SIGTERM", async (_name, contextOf) => {
  const context = contextOf();
  onTestFinished(() => void buildah("rm", "--all"));
  const bases = ["BASE", "BUILD_BASE"].flatMap((name) => ["--build-arg", `${name}=localhost/base`]);
  const cache = ["--volume", `${execute("npm", ["config", "get", "cache"])}:/root/.npm`];
  buildah("bud", "--isolation=chroot", "--pull-never", "--format=docker", ...bases, ...cache, "--tag=worker", context);
  const { config } = JSON.parse(buildah("inspect", "--type", "image", "worker")).Docker;
  const root = buildah("mount", buildah("from", "--pull-never", "worker"));
  expect(config.User).toBe("1000:1000");
  expect(existsSync(join(root, "app/node_modules/vitest"))).toBe(false);
  expect(existsSync(join(root, "app/node_modules/pg"))).toBe(context === packageRoot);

  const data = makeFolder();
  cpSync(join(GOLDEN, "inputs/words"), join(data, "input"), { recursive: true });
  chownSync(data, 1000, 1000);
  const socket = ["--unixsocket", join(data, "redis.sock"), "--unixsocketperm", "777"];
  const redis = await startRedis({ password: "secret", args: socket });
  onTestFinished(() => redis.stop());
  const env = [
    ...config.Env,
    "MILLRACE_REDIS_URL=/data/redis.sock",
    "MILLRACE_REDIS_PASSWORD=secret",
    "MILLRACE_WORK_DIR=/data/.millrace",
  ];
  mkdirSync(join(root, "app/jobs"));
  const container = (mounts: string[], command: string[]): string[] => [
    ...["--unshare-net", "--unshare-ipc", "--ro-bind", root, "/", "--proc", "/proc", "--dev", "/dev"],
    ...["--perms", "1777", "--tmpfs", "/tmp", "--bind", data, "/data", ...mounts, "--chdir", config.WorkingDir],
    ...[
      "setpriv",
      "--reuid=1000",
      "--regid=1000",
      "--clear-groups",
      "env",
      "-i",
      ...env,
      ...config.Entrypoint,
      ...command,
    ],
  ];

  const worker = await startServer("bwrap", container([], config.Cmd), { ready: (log) => log.includes('"ready"') });
  onTestFinished(() => worker.stop());
  const { pid, port } = JSON.parse(worker.output().split("\n")[0]);
  expect(port).toBe(9464);
  const [_form, _node, ...healthCheck] = config.Healthcheck.Test;
  execute("nsenter", [`--net=/proc/${pid}/ns/net`, "env", ...config.Env, process.execPath, ...healthCheck]);

  const run = ["run", "jobs/word-count", "--input", "/data/input", "--output", "/data/output", "--reducers", "3"];
  execute("bwrap", container(["--ro-bind", join(context, "jobs"), "/app/jobs"], run));
  expect(readOutput(join(data, "output"), "latin1")).toEqual(readOutput(join(GOLDEN, "word-count/output"), "latin1"));

  process.kill(pid, "SIGTERM");
  await eventually(() => worker.output().includes('"stopped"'));
});

test("the Compose file is valid, publishes no port, and needs a password", () => {
  const config = (password: string): string =>
    execute("docker-compose", ["--profile", "cli", "config"], { ...process.env, MILLRACE_REDIS_PASSWORD: password });

  expect(config("secret")).toMatch(/--appendonly[\s\S]*--requirepass\s+- secret/);
  expect(config("secret")).not.toMatch(/ports:|container_name:/);
  expect(() => config("")).toThrow("MILLRACE_REDIS_PASSWORD");
});
