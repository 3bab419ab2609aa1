export const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;
export const EXIT_INTERRUPTED = 130;

/** Ends the process once its output has been written, whatever a job's modules have left running in it. */
export function exitWhenWritten(): void {
  process.off("exit", refuseEarlyExit);
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

/** For a command that loads a job's modules: until `exitWhenWritten`, no exit is a success. */
export function expectNoExit(): void {
  process.on("exit", refuseEarlyExit);
}

function refuseEarlyExit(status: number): void {
  if (status !== 0) return;
  process.stderr.write("The job's code ended the process before the command was done. Remove its process.exit().\n");
  process.exitCode = EXIT_FAILED;
}
