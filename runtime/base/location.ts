import localPaths, { type PlatformPath } from "node:path";
import { UsageError } from "./errors.js";

const ENV_PREFIX = "env:";

/** A URL's scheme in lower case, or undefined for a local path. */
export function schemeOf(path: string): string | undefined {
  return /^([a-z][a-z0-9+.-]+):\/\//i.exec(path)?.[1].toLowerCase();
}

export function isLocal(path: string): boolean {
  return schemeOf(path) === undefined;
}

/** A local path or pattern with `/` between its names, which Windows takes too. The helpers here know no other form. */
export function withSlashes(path: string, { sep }: PlatformPath = localPaths): string {
  return path.replaceAll(sep, "/");
}

/** The folder that a local path is in. Undefined for a root, such as `/`, `C:` or `//server/share`. */
export function localFolderOf(path: string, { parse }: PlatformPath = localPaths): string | undefined {
  const { root } = parse(path);
  if (path.length <= root.length) return undefined;
  return path.slice(0, Math.max(root.length, path.lastIndexOf("/")));
}

/** Joins with `/`, for local paths and URLs alike. */
export function childOf(folder: string, ...names: string[]): string {
  return [folder.replace(/\/+$/, ""), ...names].join("/");
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** True for the folder itself too. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(childOf(folder, ""));
}

export function isEnvReference(location: string): boolean {
  return location.startsWith(ENV_PREFIX);
}

/** The value of `env:NAME`; any other location as it is. The result may hold a password: never store or show it. */
export function resolveEnv(location: string): string {
  if (!isEnvReference(location)) return location;
  const name = location.slice(ENV_PREFIX.length);
  const value = process.env[name];
  if (!value) throw new UsageError(`The environment variable ${name} is not set. Set it wherever the job runs.`);
  return value;
}
