// Lets a plain `node` script import the tests' TypeScript helpers. Our own modules come from dist/, as in vitest.
import { existsSync, readFileSync } from "node:fs";
import { register } from "node:module";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";
import { transform } from "esbuild";

const root = new URL("../../", import.meta.url).href;

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (!specifier.startsWith(".") || !context.parentURL?.startsWith(`${root}test/`)) return next(specifier, context);
  const url = new URL(specifier, context.parentURL).href;
  if (!url.startsWith(`${root}test/`)) return next(url.replace(root, `${root}dist/`), context);
  return next(existsSync(new URL(url)) ? url : url.replace(/\.js$/, ".ts"), context);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const { code } = await transform(readFileSync(sourcefile, "utf8"), { loader: "ts", sourcefile, target: "node20" });
  return { format: "module", source: code, shortCircuit: true };
}
