/** Installs what the server tests need, on first use. Everything but Debian's packages goes into the user's cache. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

export function cachePath(...names: string[]): string {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "millrace-test-servers");
  mkdirSync(cache, { recursive: true });
  return join(cache, ...names);
}

export function isOnPath(command: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, command)));
}

/** Installs those of the Debian packages that are missing, which takes root. */
export async function installDebianPackages(...names: string[]): Promise<void> {
  const statuses = await run("dpkg-query", ["--status", ...names]).catch(() => undefined);
  if (statuses?.stdout.match(/^Status: install ok installed$/gm)?.length === names.length) return;
  await runAlone("apt-get", ["update", "-qq"]);
  await runAlone("apt-get", ["install", "-qq", "-y", "--no-install-recommends", ...names]);
}

/** Installs a conda-forge package and returns the path of one of its programs. */
export async function installCondaProgram(name: string, version: string, program: string): Promise<string> {
  const prefix = cachePath(`${name}-${version}`);
  const path = join(prefix, "bin", program);
  if (existsSync(path)) return path;
  if (!isOnPath("micromamba")) throw new Error(`Put micromamba on the PATH: it installs ${name} from conda-forge.`);
  const from = ["--override-channels", "--channel", "conda-forge"];
  await runAlone("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from, `${name}=${version}`]);
  return path;
}

/** Installs a JDK, Maven and a pom's dependencies, and returns their class path. */
export async function installMavenClasspath(pom: string): Promise<string> {
  if (!isOnPath("javac")) await installDebianPackages("default-jdk-headless");
  const saved = cachePath(`classpath-${createHash("sha256").update(readFileSync(pom)).digest("hex").slice(0, 16)}`);
  if (existsSync(saved) && readFileSync(saved, "utf8").split(delimiter).every(existsSync)) {
    return readFileSync(saved, "utf8");
  }
  if (!isOnPath("mvn")) await installDebianPackages("maven");
  const partial = `${saved}.${process.pid}`;
  await runAlone("mvn", [
    "--batch-mode",
    "--quiet",
    `--file=${pom}`,
    `-Dmaven.repo.local=${cachePath("maven")}`,
    `-Dmdep.outputFile=${partial}`,
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath",
  ]);
  renameSync(partial, saved);
  return readFileSync(saved, "utf8");
}

/** Test files run side by side, and an installer cannot. */
async function runAlone(command: string, args: string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run("flock", [cachePath(`${command}.lock`), command, ...args], { env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}
