// Generated from job.ts (58826fdca6244cf4). Do not edit; run `millrace generate`.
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

/** V1: { station: string; celsius: number } */
export const v1: RowDecoder<unknown> = {
  read(reader) {
    return { station: reader.string(), celsius: reader.float() };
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

/** V2: { count: number; min: number; max: number; sum: number } */
export const v2: ValueCodec<unknown> = {
  write(writer, value) {
    const fields = check.object(value, "V2");
    writer.int(check.int(fields.count, "V2.count"));
    writer.int(check.int(fields.min, "V2.min"));
    writer.int(check.int(fields.max, "V2.max"));
    writer.int(check.int(fields.sum, "V2.sum"));
  },
  read(reader) {
    return { count: reader.int(), min: reader.int(), max: reader.int(), sum: reader.int() };
  },
};

/** V2: { count: number; min: number; max: number; sum: number } */
export const v2Numbers: NumberCodec<unknown> = {
  width: 4,
  store(slots, at, value) {
    const parts = check.object(value, "V2");
    slots[at] = check.int(parts.count, "V2.count");
    slots[at + 1] = check.int(parts.min, "V2.min");
    slots[at + 2] = check.int(parts.max, "V2.max");
    slots[at + 3] = check.int(parts.sum, "V2.sum");
  },
  load(slots, at) {
    return { count: slots[at], min: slots[at + 1], max: slots[at + 2], sum: slots[at + 3] };
  },
};

/** K3: string */
export const k3: RowEncoder<unknown> = {
  write(writer, value) {
    writer.string(check.string(value, "K3"));
  },
};

/** V3: { count: number; min: number; max: number; sum: number } */
export const v3: RowEncoder<unknown> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.count, "V3.count"));
    writer.int(check.int(fields.min, "V3.min"));
    writer.int(check.int(fields.max, "V3.max"));
    writer.int(check.int(fields.sum, "V3.sum"));
  },
};
