// Generated from flow.ts (ca40da3e2d197952). Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V3 = {
  word: string;
  count: number;
};
type Exchange0Key = {
  word: string;
};
type Exchange0Value = {
  count_2: number;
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

/** V3: { word: string; count: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.word, "output.word"));
    writer.int(check.int(fields.count, "output.count"));
  },
  read(reader) {
    return { word: reader.string(), count: reader.int() };
  },
};

/** exchange0Key: { word: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "word">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(word).aggregate");
    writer.keyString(check.string(fields.word, "groupBy(word).aggregate.word"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const wordField = reader.keyString();
    return { word: wordField };
  },
  readGroup(reader) {
    const wordField = reader.keyString();
    return { word: wordField };
  },
};

/** exchange0Value: { count_2: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(word).aggregate");
    writer.int(check.int(fields.count_2, "groupBy(word).aggregate.count_2"));
  },
  read(reader) {
    return { count_2: reader.int() };
  },
};

/** exchange0Value: { count_2: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(word).aggregate");
    slots[at] = check.int(parts.count_2, "groupBy(word).aggregate.count_2");
  },
  load(slots, at) {
    return { count_2: slots[at] as number };
  },
};

export type ValueColumn0 = string;

export const result0 = (value: unknown): string => {
  return check.string(value, "word");
};
