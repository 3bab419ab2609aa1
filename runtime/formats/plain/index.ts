export { keyOriginOf, mayBePosition, namedColumns, type RowSchemas } from "./columns.js";
export * from "./convert.js";
export { describeValue, mismatch } from "./mismatch.js";
export { matchNames, simplifyName } from "./names.js";
export { NativeRowReader, NativeRowWriter } from "./native-row.js";
export { MAX_NESTING, parsePlain } from "./parse.js";
export { base64Of, showPlain, stringifyNumber, stringifyPlain } from "./stringify.js";
