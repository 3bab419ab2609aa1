import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** How WebAssembly's magic number starts in base64. */
const MODULE_TEXT = /AGFzbQ[\w+/=]+/;

/**
 * Compiles the decoder that a package carries as base64, for where the package's own wrapper does not fit.
 * The caller then depends on the C interface, so package.json names one exact version.
 */
export function compileEmbeddedWasm(specifier: string): <Exports>(imports?: object) => Exports {
  const source = readFileSync(createRequire(import.meta.url).resolve(specifier), "latin1");
  const module = new WebAssembly.Module(Buffer.from(MODULE_TEXT.exec(source)?.[0] ?? "", "base64"));
  return <Exports>(imports?: object) => new WebAssembly.Instance(module, imports).exports as Exports;
}

/** TypeScript has these types only with the DOM's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports?: object) => { exports: unknown };
};
