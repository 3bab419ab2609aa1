// Generated from job.ts (6d8468ec0e841265). Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V1 = {
  station: string;
  celsius: number;
};
type V2 = {
  count: number;
  min: number;
  max: number;
  sum: number;
};
type V3 = {
  count: number;
  min: number;
  max: number;
  sum: number;
};

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { station: string; celsius: number } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return { station: reader.string(), celsius: reader.float() };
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

/** V2: { count: number; min: number; max: number; sum: number } */
export const v2: ValueCodec<V2> = {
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
export const v2Numbers: NumberCodec<V2> = {
  width: 4,
  store(slots, at, value) {
    const parts = check.object(value, "V2");
    slots[at] = check.int(parts.count, "V2.count");
    slots[at + 1] = check.int(parts.min, "V2.min");
    slots[at + 2] = check.int(parts.max, "V2.max");
    slots[at + 3] = check.int(parts.sum, "V2.sum");
  },
  load(slots, at) {
    return {
      count: slots[at] as number,
      min: slots[at + 1] as number,
      max: slots[at + 2] as number,
      sum: slots[at + 3] as number,
    };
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

/** V3: { count: number; min: number; max: number; sum: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.count, "V3.count"));
    writer.int(check.int(fields.min, "V3.min"));
    writer.int(check.int(fields.max, "V3.max"));
    writer.int(check.int(fields.sum, "V3.sum"));
  },
  read(reader) {
    return { count: reader.int(), min: reader.int(), max: reader.int(), sum: reader.int() };
  },
};
