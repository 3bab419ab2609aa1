// Loaded on first use, so that other commands start sooner.
export const loadInference = () => import("./infer/draft-input.js");
export const loadPrinter = () => import("./print/print-files.js");
