import { isEnvReference, resolveEnv, schemeOf, UsageError, withRetries } from "../../base/index.js";
import type { Database } from "./database.js";

/** Connects to a URL, a SQLite file or `env:NAME`. No message quotes a variable's value, which may be a secret. */
export async function connect(location: string, access: "read" | "write"): Promise<Database> {
  const address = resolveEnv(location);
  const subject = isEnvReference(location) ? `The value of ${location}` : "The database's address";
  switch (schemeOf(address)) {
    case "postgres":
    case "postgresql":
      return (await import("./postgres.js")).connect(address, `PostgreSQL at ${serverOf(address, subject)}`);
    case "mysql":
    case "mariadb":
      return (await import("./mysql.js")).connect(address, `MySQL at ${serverOf(address, subject)}`, access);
  }
  const path = address.replace(/^sqlite:(\/\/)?/i, "");
  if (path.includes("://")) {
    throw new UsageError(`${subject} must start with postgres://, mysql:// or sqlite:, or be a SQLite file's path.`);
  }
  return (await import("./sqlite.js")).connect(path, `SQLite at ${isEnvReference(location) ? location : path}`, access);
}

/** Runs `action` on a connection of its own, and again on a new one after a failure that may pass. */
export function withDatabase<Result>(
  location: string,
  access: "read" | "write",
  action: (database: Database) => Promise<Result>,
): Promise<Result> {
  return withRetries(async () => {
    const database = await connect(location, access);
    return action(database).finally(() => database.close());
  });
}

function serverOf(address: string, subject: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // An @ after the host means that a /, ? or # in the password ended the host early.
  if (url === undefined || [url.pathname, url.hash, ...url.searchParams.keys()].some((part) => part.includes("@"))) {
    throw new UsageError(`${subject} is not a valid URL. Percent-encode any /, ? or # in the password.`);
  }
  return url.host + url.pathname;
}
