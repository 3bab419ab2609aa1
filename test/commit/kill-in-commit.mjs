// Preloaded into the command: kills it before the nth change to the disk that follows its decision to commit.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

let left;
for (const [module, name] of [
  [fs, "linkSync"],
  [fs, "renameSync"],
  [fs.promises, "rm"],
]) {
  const original = module[name];
  module[name] = (...args) => {
    if (left !== undefined && left-- === 0) process.kill(process.pid, "SIGKILL");
    if (name === "linkSync" && args[1].includes("/decisions/")) left ??= Number(process.env.KILL_AT);
    return original(...args);
  };
}
syncBuiltinESMExports();
