// Generated from job.ts (98f11b0d4e0e0fcb). Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowDecoder,
  type RowEncoder,
  type ValueCodec,
} from "millrace/codec";

/** K1: number */
export const k1: RowDecoder<unknown> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: string */
export const v1: RowDecoder<unknown> = {
  read(reader) {
    return reader.string();
  },
};

/** K2: string */
export const k2: KeyCodec<unknown> = {
  write(writer, key) {
    writer.keyString(check.string(key, "K2"));
    return writer.length;
  },
  read(reader) {
    return reader.keyString();
  },
  readGroup(reader) {
    return reader.keyString();
  },
};

/** V2: number */
export const v2: ValueCodec<unknown> = {
  write(writer, value) {
    writer.int(check.int(value, "V2"));
  },
  read(reader) {
    return reader.int();
  },
};

/** V2: number */
export const v2Numbers: NumberCodec<unknown> = {
  width: 1,
  store(slots, at, value) {
    slots[at] = check.int(value, "V2");
  },
  load(slots, at) {
    return slots[at];
  },
};

/** K3: string */
export const k3: RowEncoder<unknown> = {
  write(writer, value) {
    writer.string(check.string(value, "K3"));
  },
};

/** V3: number */
export const v3: RowEncoder<unknown> = {
  write(writer, value) {
    writer.int(check.int(value, "V3"));
  },
};
