/** `millrace/codec`: all that generated code calls. */
export {
  type BinaryReader,
  type BinaryWriter,
  type CellReader,
  type CellWriter,
  Choices,
  check,
  is,
  type KeyCodec,
  mismatch,
  type NumberCodec,
  ownField,
  type Plain,
  plain,
  type RowDecoder,
  type RowEncoder,
  Rules,
  setField,
  Tried,
  trimTuple,
  type ValueCodec,
} from "../../codec/index.js";
export { customInput, customOutput, type WiredJob, wireStage } from "../../job/index.js";
