/** Runs commands as a user does, outside this repository. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageRoot } from "../../../runtime/base/package-info.js";
import { makeFolder } from "../../support/project.js";

/** A user's shell has nothing of the npm script and the test runner that started this file. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|VITEST|NODE_ENV)/.test(name))),
  PATH: process.env.PATH?.replace(/[^:]*node_modules\/\.bin:/g, ""),
  NO_COLOR: "1",
  NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

export async function shell(cwd: string, command: string, ...args: string[]): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}

/** The path of a tarball of the present build. */
export async function pack(): Promise<string> {
  const folder = makeFolder();
  const [{ filename }] = JSON.parse(
    await shell(packageRoot, "npm", "pack", "--json", "--silent", "--pack-destination", folder),
  );
  return join(folder, filename);
}
