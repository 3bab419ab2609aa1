/** `millrace/codec`: all that generated code calls. */
export type { BinaryReader } from "./binary-reader.js";
export type { BinaryWriter } from "./binary-writer.js";
export type { CellReader, CellWriter, Plain } from "./cells.js";
export * as check from "./check.js";
export { Choices } from "./choices.js";
export { mismatch } from "./failures.js";
export { ownField, setField, trimTuple } from "./fields.js";
export * as is from "./is.js";
export * as plain from "./plain.js";
export { Rules } from "./rules.js";
export { Tried } from "./tried.js";
export { customInput, customOutput, wireStage } from "./wire.js";
export type * from "./wiring.js";
