// Generated from job.ts (b666ca3e9700d0a3). Do not edit; run `millrace generate`.
import {
  check,
  is,
  mismatch,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type Plain,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V1Links = Array<string>;
type V1 = {
  rank: number;
  links: V1Links;
};
type V2Option1Links = Array<string>;
type V2Option1 = {
  rank: number;
  links: V2Option1Links;
};
type V2 = number | V2Option1;
type V3Links = Array<string>;
type V3 = {
  rank: number;
  links: V3Links;
};
type Params = {
  damping: number;
  tolerance: number;
  shared: number;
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

/** V2: number | { rank: number; links: string[] } */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    writeV2(writer, value);
  },
  read(reader) {
    return readV2(reader);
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

/** params: { damping: number; tolerance: number; shared: number } */
export const params: RowDecoder<Params> = {
  read(reader) {
    return { damping: reader.float(), tolerance: reader.float(), shared: reader.float() };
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

function writeV2Option1Links(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "V2.links")) {
    writer.item();
    writer.string(check.string(item, "V2.links[]"));
  }
  writer.end();
}

function writeV2Option1(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "V2");
  writer.float(check.float(fields.rank, "V2.rank"));
  writeV2Option1Links(writer, fields.links);
}

function optionOfV2(value: unknown): number {
  if (is.float(value)) return 0;
  if (is.record(value)) return 1;
  return mismatch(value, "V2", "number | { rank: number; links: string[] }");
}

function writeV2(writer: BinaryWriter, value: unknown): void {
  const option = optionOfV2(value);
  writer.tag(option);
  switch (option) {
    case 0:
      writer.float(check.float(value, "V2"));
      break;
    default:
      writeV2Option1(writer, value);
      break;
  }
}

function readV2Option1Links(reader: BinaryReader): V2Option1Links {
  const result: V2Option1Links = [];
  while (reader.item()) result.push(reader.string());
  return result;
}

function readV2Option1(reader: BinaryReader): V2Option1 {
  return { rank: reader.float(), links: readV2Option1Links(reader) };
}

function readV2(reader: BinaryReader): V2 {
  switch (reader.tag()) {
    case 0:
      return reader.float();
    default:
      return readV2Option1(reader);
  }
}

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
