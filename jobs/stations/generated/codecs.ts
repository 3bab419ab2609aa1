// Generated from job.ts (a7f63b03f2c05ac2). Do not edit; run `millrace generate`.
import { check, type KeyCodec, type RowDecoder, type RowEncoder, type ValueCodec } from "millrace/codec";

/** K1: string */
export const k1: RowDecoder<unknown> = {
  read(reader) {
    return reader.string();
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

/** V2: string */
export const v2: ValueCodec<unknown> = {
  write(writer, value) {
    writer.string(check.string(value, "V2"));
  },
  read(reader) {
    return reader.string();
  },
};

/** K3: null */
export const k3: RowEncoder<unknown> = {
  write(_writer, value) {
    check.nothing(value, "K3");
  },
};

/** V3: string */
export const v3: RowEncoder<unknown> = {
  write(writer, value) {
    writer.string(check.string(value, "V3"));
  },
};
