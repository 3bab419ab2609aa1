import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Brings dist/ up to date before any test runs. */
export function setup() {
  const script = fileURLToPath(new URL("../../build/build.mjs", import.meta.url));
  execFileSync(process.execPath, [script], { stdio: "inherit" });
}
