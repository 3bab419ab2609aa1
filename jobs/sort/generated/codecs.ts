// Generated from job.ts (3fd93507cc3fe00d). Do not edit; run `millrace generate`.
import { check, type KeyCodec, type RowCodec, type RowDecoder, type ValueCodec } from "millrace/codec";

/** K1: string */
export const k1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** V1: string */
export const v1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** K2: string */
export const k2: KeyCodec<string> = {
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
export const v2: ValueCodec<string> = {
  write(writer, value) {
    writer.string(check.string(value, "V2"));
  },
  read(reader) {
    return reader.string();
  },
};

/** K3: string */
export const k3: RowCodec<string> = {
  write(writer, value) {
    writer.string(check.string(value, "K3"));
  },
  read(reader) {
    return reader.string();
  },
};

/** V3: string */
export const v3: RowCodec<string> = {
  write(writer, value) {
    writer.string(check.string(value, "V3"));
  },
  read(reader) {
    return reader.string();
  },
};
