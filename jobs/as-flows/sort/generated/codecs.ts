// Generated from flow.ts (6553549b3d3b189c). Do not edit; run `millrace generate`.
import { check, type KeyCodec, type RowCodec, type RowDecoder, type ValueCodec } from "millrace/codec";

type V3 = {
  key: string;
  value: string;
};
type Exchange0Key = {
  key: string;
};
type Exchange0Value = {
  value: string;
};
type Exchange1Key = {
  key: string;
};
type Exchange1Value = {
  value: string;
};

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

/** K3: null */
export const k3: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "output.key");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { key: string; value: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.key, "output.key"));
    writer.string(check.string(fields.value, "output.value"));
  },
  read(reader) {
    return { key: reader.string(), value: reader.string() };
  },
};

/** exchange0Key: { key: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "key">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(key)");
    writer.keyString(check.string(fields.key, "sortBy(key).key"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const keyField = reader.keyString();
    return { key: keyField };
  },
  readGroup(reader) {
    const keyField = reader.keyString();
    return { key: keyField };
  },
};

/** exchange0Value: { value: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(key)");
    writer.string(check.string(fields.value, "sortBy(key).value"));
  },
  read(reader) {
    return { value: reader.string() };
  },
};

/** exchange1Key: { key: string } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "key">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(key)");
    writer.keyString(check.string(fields.key, "sortBy(key).key"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const keyField = reader.keyString();
    return { key: keyField };
  },
  readGroup(reader) {
    const keyField = reader.keyString();
    return { key: keyField };
  },
};

/** exchange1Value: { value: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(key)");
    writer.string(check.string(fields.value, "sortBy(key).value"));
  },
  read(reader) {
    return { value: reader.string() };
  },
};

export type KeyColumn0 = string;

export type ValueColumn1 = string;
