// Generated from job.ts (acefffa2f7f49e00). Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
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

/** V2: number */
export const v2: ValueCodec<number> = {
  write(writer, value) {
    writer.int(check.int(value, "V2"));
  },
  read(reader) {
    return reader.int();
  },
};

/** V2: number */
export const v2Numbers: NumberCodec<number> = {
  width: 1,
  store(slots, at, value) {
    slots[at] = check.int(value, "V2");
  },
  load(slots, at) {
    return slots[at] as number;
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

/** V3: number */
export const v3: RowCodec<number> = {
  write(writer, value) {
    writer.int(check.int(value, "V3"));
  },
  read(reader) {
    return reader.int();
  },
};
