export { partitionsOf } from "../../../base/index.js";
export { cellTestOf, cellValueOf } from "./cell-test.js";
export { filtered, type MarkedSource } from "./filtered-source.js";
export { withoutFolderFields } from "./partitions.js";
export { type FolderCell, folderCellsBetween, otherColumnsOf, withOtherColumns } from "./reshape.js";
export { type Heading, MAX_UNDECLARED_NAMES, missingColumnError, Sightings } from "./sightings.js";
export { withFieldRules } from "./with-field-rules.js";
