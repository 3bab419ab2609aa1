// Generated from flow.ts (7ba1fe6f427a404c). Do not edit; run `millrace generate`.
import {
  check,
  Rules,
  schemaOfResult,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";
import job from "./declaration.js";

type V1 = {
  id: string;
  text: string;
};
type V3 = {
  id: string;
  group: string;
};
type OutputsLinksValue = {
  id: string;
  other: string;
};
type Params = {
  threshold: number;
};
type Exchange0Key = {
  band: string;
  id: string;
};
type Exchange0ValueOwn = Array<number>;
type Exchange0Value = {
  own: Exchange0ValueOwn;
};
type Exchange1Key = {
  band: string;
};
type Exchange1ValueOwn = Array<number>;
type Exchange1Value = {
  id: string;
  own: Exchange1ValueOwn;
};
type Exchange2Key = {
  band: string;
};
type Exchange2ValueOwn = Array<number>;
type Exchange2Value = {
  id: string;
  own: Exchange2ValueOwn;
};
type Exchange3Key = {
  id: string;
  other: string;
};
type Exchange3Value = object;
type Exchange4Key = {
  id: string;
};
type Exchange4Value = {
  group_12: string | null;
};
type Result0 = Array<number>;

const result0Rules = new Rules(schemaOfResult(job, 0), "own");

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { id: string; text: string } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return { id: reader.string(), text: reader.string() };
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

/** V3: { id: string; group: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.id, "output.id"));
    writer.string(check.string(fields.group, "output.group"));
  },
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** outputs.links.key: null */
export const outputsLinksKey: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "links.key");
  },
  read(_reader) {
    return null;
  },
};

/** outputs.links.value: { id: string; other: string } */
export const outputsLinksValue: RowCodec<OutputsLinksValue> = {
  write(writer, value) {
    const fields = check.object(value, "links");
    writer.string(check.string(fields.id, "links.id"));
    writer.string(check.string(fields.other, "links.other"));
  },
  read(reader) {
    return { id: reader.string(), other: reader.string() };
  },
};

/** params: { threshold: number } */
export const params: RowDecoder<Params> = {
  read(reader) {
    return { threshold: reader.float() };
  },
};

/** exchange0Key: { band: string; id: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "band">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(band).top(1)");
    writer.keyString(check.string(fields.band, "groupBy(band).top(1).band"));
    const groupEnd = writer.length;
    writer.keyString(check.string(fields.id, "groupBy(band).top(1).id"));
    return groupEnd;
  },
  read(reader) {
    const bandField = reader.keyString();
    const idField = reader.keyString();
    return { band: bandField, id: idField };
  },
  readGroup(reader) {
    const bandField = reader.keyString();
    return { band: bandField };
  },
};

/** exchange0Value: { own: number[] } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(band).top(1)");
    writeExchange0ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { own: readExchange0ValueOwn(reader) };
  },
};

/** exchange1Key: { band: string } | null */
export const exchange1Key: KeyCodec<Exchange1Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange1Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange1Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange1Key(reader);
  },
};

/** exchange1Value: { id: string; own: number[] } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(band)");
    writer.string(check.string(fields.id, "join(band).id"));
    writeExchange1ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { id: reader.string(), own: readExchange1ValueOwn(reader) };
  },
};

/** exchange2Key: { band: string } | null */
export const exchange2Key: KeyCodec<Exchange2Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange2Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange2Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange2Key(reader);
  },
};

/** exchange2Value: { id: string; own: number[] } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(band)");
    writer.string(check.string(fields.id, "join(band).id"));
    writeExchange2ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { id: reader.string(), own: readExchange2ValueOwn(reader) };
  },
};

/** exchange3Key: { id: string; other: string } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "id" | "other">> = {
  write(writer, key) {
    const fields = check.object(key, "distinct()");
    writer.keyString(check.string(fields.id, "distinct().id"));
    writer.keyString(check.string(fields.other, "distinct().other"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const idField = reader.keyString();
    const otherField = reader.keyString();
    return { id: idField, other: otherField };
  },
  readGroup(reader) {
    const idField = reader.keyString();
    const otherField = reader.keyString();
    return { id: idField, other: otherField };
  },
};

/** exchange3Value: {} */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(_writer, value) {
    check.object(value, "distinct()");
  },
  read(_reader) {
    return {};
  },
};

/** exchange4Key: { id: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "id">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(id).aggregate");
    writer.keyString(check.string(fields.id, "groupBy(id).aggregate.id"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const idField = reader.keyString();
    return { id: idField };
  },
  readGroup(reader) {
    const idField = reader.keyString();
    return { id: idField };
  },
};

/** exchange4Value: { group_12: string | null } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(id).aggregate");
    if (fields.group_12 === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(fields.group_12, "groupBy(id).aggregate.group_12"));
    }
  },
  read(reader) {
    return { group_12: reader.tag() === 0 ? null : reader.string() };
  },
};

export type IdColumn0 = string;

export type TextColumn1 = string;

export type IdColumn10 = string;

export type OtherColumn11 = string;

export const result0 = (value: unknown): Result0 => {
  const parsed = result0Rules.parse(value);
  return (parsed as Result0);
};

export const result1 = (value: unknown): string => {
  return check.string(value, "band");
};

function writeExchange0ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "groupBy(band).top(1).own")) {
    writer.item();
    writer.int(check.int(item, "groupBy(band).top(1).own[]"));
  }
  writer.end();
}

function readExchange0ValueOwn(reader: BinaryReader): Exchange0ValueOwn {
  const result: Exchange0ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(band)");
  writer.keyString(check.string(fields.band, "join(band).band"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { band: reader.keyString() };
}

function writeExchange1ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "join(band).own")) {
    writer.item();
    writer.int(check.int(item, "join(band).own[]"));
  }
  writer.end();
}

function readExchange1ValueOwn(reader: BinaryReader): Exchange1ValueOwn {
  const result: Exchange1ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(band)");
  writer.keyString(check.string(fields.band, "join(band).band"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { band: reader.keyString() };
}

function writeExchange2ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "join(band).own")) {
    writer.item();
    writer.int(check.int(item, "join(band).own[]"));
  }
  writer.end();
}

function readExchange2ValueOwn(reader: BinaryReader): Exchange2ValueOwn {
  const result: Exchange2ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}
