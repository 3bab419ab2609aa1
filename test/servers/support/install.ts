/** Installs what the server tests need, on first use. Everything but Debian's packages goes into the user's cache. */
import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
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

/**
 * Test files run side by side, so whatever looks for a thing and installs it runs under a lock.
 * The look belongs inside: files appear before their installer has finished.
 */
export async function alone<Result>(lock: string, action: () => Promise<Result>): Promise<Result> {
  // It echoes once it has the lock, and holds that until its input ends.
  const holder = spawn("flock", [cachePath(`${lock}.lock`), "cat"], { stdio: ["pipe", "pipe", "inherit"] });
  await once(holder, "spawn");
  holder.stdin.write("\n");
  await once(holder.stdout, "data");
  return action().finally(() => holder.stdin.end());
}

/** Installs those of the Debian packages that are missing, which takes root. */
export async function installDebianPackages(...names: string[]): Promise<void> {
  const installed = async (): Promise<boolean> => {
    const statuses = await run("dpkg-query", ["--status", ...names]).catch(() => undefined);
    return statuses?.stdout.match(/^Status: install ok installed$/gm)?.length === names.length;
  };
  await alone("apt-get", async () => {
    if (await installed()) return;
    await runInstaller("apt-get", ["update", "-qq"]);
    await runInstaller("apt-get", ["install", "-qq", "-y", "--no-install-recommends", ...names]);
  });
}

/** Installs a conda-forge package and returns the path of one of its programs. */
export function installCondaProgram(name: string, version: string, program: string): Promise<string> {
  const prefix = cachePath(`${name}-${version}`);
  const path = join(prefix, "bin", program);
  return alone("micromamba", async () => {
    if (existsSync(path)) return path;
    if (!isOnPath("micromamba")) throw new Error(`Put micromamba on the PATH: it installs ${name} from conda-forge.`);
    const from = ["--override-channels", "--channel", "conda-forge"];
    await runInstaller("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from, `${name}=${version}`]);
    return path;
  });
}

export function installJdk(): Promise<void> {
  return alone("jdk", async () => {
    if (!isOnPath("javac")) await installDebianPackages("default-jdk-headless");
  });
}

/** Installs a JDK, Maven and a pom's dependencies, and returns their class path. */
export async function installMavenClasspath(pom: string): Promise<string> {
  await installJdk();
  const saved = cachePath(`classpath-${createHash("sha256").update(readFileSync(pom)).digest("hex").slice(0, 16)}`);
  return alone("mvn", async () => {
    if (existsSync(saved) && readFileSync(saved, "utf8").split(delimiter).every(existsSync)) {
      return readFileSync(saved, "utf8");
    }
    if (!isOnPath("mvn")) await installDebianPackages("maven");
    const partial = `${saved}.partial`;
    await runInstaller("mvn", [
      "--batch-mode",
      "--quiet",
      `--file=${pom}`,
      `-Dmaven.repo.local=${cachePath("maven")}`,
      `-Dmdep.outputFile=${partial}`,
      "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath",
    ]);
    renameSync(partial, saved);
    return readFileSync(saved, "utf8");
  });
}

async function runInstaller(command: string, args: string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run(command, args, { env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}
