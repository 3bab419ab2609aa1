import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import { messageOf, redact } from "../../base/index.js";

const MAX_UNWRITTEN_BYTES = 16 * 2 ** 20;

/** JSON lines on standard output. A reader that stalls loses lines: blocking on it would cost the worker its locks. */
export function createLog(worker: string, level: string): Logger {
  return pino(
    {
      level,
      base: { worker, pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Only the message: an error from ioredis also holds its command's arguments, which may be a password.
      serializers: { error: (error) => redact(messageOf(error)) },
    },
    destination({ sync: false, maxLength: MAX_UNWRITTEN_BYTES }),
  );
}
