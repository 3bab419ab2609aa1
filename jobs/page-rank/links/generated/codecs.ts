// Generated from job.ts (759d3aa884a60022). Do not edit; run `millrace generate`.
import {
  check,
  Rules,
  type KeyCodec,
  type Plain,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";
import job from "../job.js";

type V3Links = Array<string>;
type V3 = {
  rank: number;
  links: V3Links;
};

const v1Rules = new Rules(job.input.value, "V1");

/** K1: string */
export const k1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** V1: string */
export const v1: RowDecoder<string> = {
  read(reader) {
    return v1Rules.check(reader.string());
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

/** V2: string | null */
export const v2: ValueCodec<string | null> = {
  write(writer, value) {
    if (value === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(value, "V2"));
    }
  },
  read(reader) {
    return reader.tag() === 0 ? null : reader.string();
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

/** V3: { rank: number; links: string[] } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.float(check.float(fields.rank, "V3.rank"));
    writer.plain(toPlainV3Links(fields.links));
  },
  read(reader) {
    return { rank: reader.float(), links: fromPlainV3Links(reader.plain()) };
  },
};

function toPlainV3Links(value: unknown): Plain {
  const items = check.array(value, "V3.links");
  const result: Plain[] = new Array(items.length);
  for (let index = 0; index < result.length; index++) {
    const item = items[index];
    result[index] = check.string(item, "V3.links[]");
  }
  return result;
}

function fromPlainV3Links(value: unknown): V3Links {
  const items = check.array(value, "V3.links");
  const result: V3Links = new Array(items.length);
  for (let index = 0; index < result.length; index++) {
    const item = items[index];
    result[index] = check.string(item, "V3.links[]");
  }
  return result;
}
