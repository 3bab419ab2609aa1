/** Runs real jobs, through `run()` or the command, in throwaway folders. */
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { type RunOptions, type RunSummary, run } from "../../runtime/api/exports/runtime.js";
import { packageRoot } from "../../runtime/base/package-info.js";
import { makeFolder, makeJob } from "./project.js";

export const COMMAND = join(packageRoot, "dist/lib/cli.js");

export interface Ran {
  summary: RunSummary;
  output: string;
  /** Each file of the output as UTF-8, by its path within the folder. `_SUCCESS` is left out. */
  files: Record<string, string>;
  /** The lines of all visible files, in name order. */
  lines: string[];
}

/**
 * `job` is a folder, or a job's source files. `files` are written to a folder that becomes the input, unless `input`
 * is given. The output and the work directory are throwaway unless given. Rejects as `run()` does.
 */
export async function runJob(
  job: string | Record<string, string>,
  { files, ...options }: Partial<RunOptions> & { files?: Record<string, string | Uint8Array> } = {},
): Promise<Ran> {
  const scratch = makeFolder();
  const output = typeof options.output === "string" ? options.output : join(scratch, "output");
  const summary = await run({
    job: typeof job === "string" ? job : makeJob(job),
    input: files && makeFolder(files),
    output,
    workDir: join(scratch, "work"),
    redis: false,
    ...options,
  });
  const written = readOutput(output);
  return { summary, output, files: written, lines: linesOf(written) };
}

/** Every file under a folder, hidden ones too, but for `_SUCCESS`. None if the folder is missing. */
export function readOutput(folder: string, encoding: BufferEncoding = "utf8"): Record<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }).sort() : [];
  const files = names.filter((name) => name !== "_SUCCESS" && statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), encoding)]));
}

export function linesOf(files: Record<string, string>): string[] {
  const visible = Object.entries(files).filter(([name]) => !/^[._]/.test(name));
  return visible.flatMap(([, text]) => (text === "" ? [] : text.replace(/\n$/, "").split("\n")));
}

export interface Ended {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface CommandOptions {
  /** A new empty folder by default, which then holds the default work directory. */
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** A program and its arguments, to run Node under. */
  wrapper?: string[];
}

const running = new Set<ChildProcess>();
afterAll(() => {
  for (const child of running) child.kill("SIGKILL");
});

/** Starts the command. `output` grows as it prints. It is killed when the test file ends. */
export function startMillrace(args: string[], { cwd = makeFolder(), env, wrapper = [] }: CommandOptions = {}) {
  const [program, ...rest] = [...wrapper, process.execPath, COMMAND, ...args];
  const own = { MILLRACE_REDIS_URL: undefined, MILLRACE_WORK_DIR: undefined };
  const child = spawn(program, rest, {
    cwd,
    env: { ...process.env, ...own, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  running.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise<Ended>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => {
      running.delete(child);
      resolve({ status, ...output });
    });
  });
  return { child, output, ended };
}

export function millrace(args: string[], options?: CommandOptions): Promise<Ended> {
  return startMillrace(args, options).ended;
}

/** Waits for a condition, and resolves to its value. The test's own timeout is the limit. */
export async function until<Value>(condition: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (;;) {
    const value = await condition();
    if (value) return value;
    await new Promise((done) => setTimeout(done, 25));
  }
}
