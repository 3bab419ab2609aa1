import { codeOf, UsageError } from "../base/index.js";

/** Loads an optional driver, or says which command installs it: `loadOptional("PostgreSQL", ["pg"], () => import("pg"))`. */
export async function loadOptional<Driver>(
  purpose: string,
  packages: readonly string[],
  load: () => Promise<Driver>,
): Promise<Driver> {
  try {
    return await load();
  } catch (cause) {
    if (codeOf(cause) !== "ERR_MODULE_NOT_FOUND" && codeOf(cause) !== "MODULE_NOT_FOUND") throw cause;
    throw new UsageError(
      `${purpose} needs a driver that is not installed. Run this wherever the job runs: npm install ${packages.join(" ")}`,
      { cause },
    );
  }
}
