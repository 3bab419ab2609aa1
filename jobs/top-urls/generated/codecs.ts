// Generated from flow.ts (72bf91ee3bdd28aa). Do not edit; run `millrace generate`.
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
  url: string;
};
type Exchange0Value = {
  hits_2: number;
};
type Exchange1Key = {
  all: number;
  hits: number;
};
type Exchange1Value = {
  url: string;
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
    check.nothing(value, "output.key");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { url: string; hits: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.url, "output.url"));
    writer.int(check.int(fields.hits, "output.hits"));
  },
  read(reader) {
    return { url: reader.string(), hits: reader.int() };
  },
};

/** exchange0Key: { url: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "url">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(url).aggregate");
    writer.keyString(check.string(fields.url, "groupBy(url).aggregate.url"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const urlField = reader.keyString();
    return { url: urlField };
  },
  readGroup(reader) {
    const urlField = reader.keyString();
    return { url: urlField };
  },
};

/** exchange0Value: { hits_2: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(url).aggregate");
    writer.int(check.int(fields.hits_2, "groupBy(url).aggregate.hits_2"));
  },
  read(reader) {
    return { hits_2: reader.int() };
  },
};

/** exchange0Value: { hits_2: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(url).aggregate");
    slots[at] = check.int(parts.hits_2, "groupBy(url).aggregate.hits_2");
  },
  load(slots, at) {
    return { hits_2: slots[at] as number };
  },
};

/** exchange1Key: { all: number; hits: number } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "top(100)");
    writer.int(check.int(fields.all, "top(100).all"));
    const groupEnd = writer.length;
    const hitsStart = writer.length;
    writer.int(check.int(fields.hits, "top(100).hits"));
    writer.invert(hitsStart);
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const hitsField = reader.int();
    reader.invert();
    return { all: allField, hits: hitsField };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange1Value: { url: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "top(100)");
    writer.string(check.string(fields.url, "top(100).url"));
  },
  read(reader) {
    return { url: reader.string() };
  },
};

export type ValueColumn0 = string;

export const result0 = (value: unknown): string => {
  return check.string(value, "url");
};
