// Preloaded into the command: kills it before the nth change to storage that follows its decision to commit.
import { localStorage } from "../../dist/runtime/storage/local.js";

let left;
for (const method of ["publish", "place", "remove"]) {
  const original = localStorage[method];
  localStorage[method] = async (path, ...rest) => {
    if (left !== undefined && left-- === 0) process.kill(process.pid, "SIGKILL");
    const result = await original(path, ...rest);
    if (path.includes("/decisions/")) left ??= Number(process.env.KILL_AT);
    return result;
  };
}
