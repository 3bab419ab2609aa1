// Loaded on first use, so that other commands start sooner.
export const loadInference = () => import("./infer/draft-input.js");
export const loadSequenceFilePrinter = () => import("./sequence-file/print.js");
