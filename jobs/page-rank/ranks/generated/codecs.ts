// Generated from job.ts (b3f004881c3f3793). Do not edit; run `millrace generate`.
import { check, type KeyCodec, type RowCodec, type RowDecoder, type ValueCodec } from "millrace/codec";

type V1Links = Array<string>;
type V1 = {
  rank: number;
  links: V1Links;
};
type K2 = {
  rank: number;
  page: string;
};
type Params = {
  pages: number;
};

/** K1: string */
export const k1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** V1: { rank: number; links: string[] } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return { rank: reader.float(), links: fromPlainV1Links(reader.plain()) };
  },
};

/** K2: { rank: number; page: string } */
export const k2: KeyCodec<K2> = {
  write(writer, key) {
    const fields = check.object(key, "K2");
    const rankStart = writer.length;
    writer.keyFloat(check.float(fields.rank, "K2.rank"));
    writer.invert(rankStart);
    writer.keyString(check.string(fields.page, "K2.page"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    reader.invert();
    const rankField = reader.keyFloat();
    reader.invert();
    const pageField = reader.keyString();
    return { rank: rankField, page: pageField };
  },
  readGroup(reader) {
    reader.invert();
    const rankField = reader.keyFloat();
    reader.invert();
    const pageField = reader.keyString();
    return { rank: rankField, page: pageField };
  },
};

/** V2: null */
export const v2: ValueCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "V2");
  },
  read(_reader) {
    return null;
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
    writer.float(check.float(value, "V3"));
  },
  read(reader) {
    return reader.float();
  },
};

/** params: { pages: number } */
export const params: RowDecoder<Params> = {
  read(reader) {
    return { pages: reader.int() };
  },
};

function fromPlainV1Links(value: unknown): V1Links {
  const items = check.array(value, "V1.links");
  const result: V1Links = new Array(items.length);
  for (let index = 0; index < result.length; index++) {
    const item = items[index];
    result[index] = check.string(item, "V1.links[]");
  }
  return result;
}
