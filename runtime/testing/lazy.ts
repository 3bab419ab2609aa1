// Loaded on first use, so that other commands start sooner.
/** Does what `millrace verify` does, in this process. */
export const verify: typeof import("./verify/verify.js").verify = async (options) =>
  (await import("./verify/verify.js")).verify(options);
