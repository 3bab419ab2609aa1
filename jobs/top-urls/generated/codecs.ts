// Generated from flow.ts. Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V3 = {
  url: string;
  hits: number;
};
type Exchange0Key = {
  url_1: string;
};
type Exchange0Value = {
  hits_2: number;
};
type Exchange1Key = {
  all: number;
  hits_2: number;
};
type Exchange1Value = {
  url_1: string;
};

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

/** K3: null */
export const k3: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "K3");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { url: string; hits: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.string(check.string(fields.url, "V3.url"));
    writer.int(check.int(fields.hits, "V3.hits"));
  },
  read(reader) {
    return { url: reader.string(), hits: reader.int() };
  },
};

/** exchange0Key: { url_1: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "url_1">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange0Key");
    writer.keyString(check.string(fields.url_1, "exchange0Key.url_1"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const url1Field = reader.keyString();
    return { url_1: url1Field };
  },
  readGroup(reader) {
    const url1Field = reader.keyString();
    return { url_1: url1Field };
  },
};

/** exchange0Value: { hits_2: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.hits_2, "exchange0Value.hits_2"));
  },
  read(reader) {
    return { hits_2: reader.int() };
  },
};

/** exchange0Value: { hits_2: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "exchange0Value");
    slots[at] = check.int(parts.hits_2, "exchange0Value.hits_2");
  },
  load(slots, at) {
    return { hits_2: slots[at] as number };
  },
};

/** exchange1Key: { all: number; hits_2: number } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange1Key");
    writer.int(check.int(fields.all, "exchange1Key.all"));
    const groupEnd = writer.length;
    const hits2Start = writer.length;
    writer.int(check.int(fields.hits_2, "exchange1Key.hits_2"));
    writer.invert(hits2Start);
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const hits2Field = reader.int();
    reader.invert();
    return { all: allField, hits_2: hits2Field };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange1Value: { url_1: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.string(check.string(fields.url_1, "exchange1Value.url_1"));
  },
  read(reader) {
    return { url_1: reader.string() };
  },
};

export type ValueColumn0 = string;

export const result0 = (value: unknown): string => {
  return check.string(value, "url");
};
