import { ts } from "ts-morph";
import { findUp } from "../base/index.js";

/** Those of the nearest tsconfig.json, with what it extends. None if there is no such file, or it cannot be read. */
export function compilerOptionsAt(folder: string): ts.CompilerOptions {
  const file = findUp(folder, "tsconfig.json");
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  return (file === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(file, {}, host)?.options) ?? {};
}
