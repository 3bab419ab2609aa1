// Generated from flow.ts (d98993cd19d425c2). Do not edit; run `millrace generate`.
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
type Exchange0Value = object;
type Exchange1Key = {
  id: string;
  other: string;
};
type Exchange1Value = object;
type Exchange2Key = {
  id: string;
};
type Exchange2Value = {
  id: string;
  other: string;
};
type Exchange3Key = {
  id: string;
};
type Exchange3ValueOwn = Array<number>;
type Exchange3Value = {
  own: Exchange3ValueOwn;
};
type Exchange4Key = {
  other: string;
};
type Exchange4ValueOwn = Array<number>;
type Exchange4Value = {
  id: string;
  other: string;
  own: Exchange4ValueOwn;
};
type Exchange5Key = {
  other: string;
};
type Exchange5ValueOwn = Array<number>;
type Exchange5Value = {
  own: Exchange5ValueOwn;
};
type Exchange6Key = {
  id: string;
};
type Exchange6Value = {
  group_17: string | null;
};
type OwnColumn13Type = Array<number>;
type TheirsColumn14Type = Array<number>;
type Result0 = Array<number>;
type Result2 = {
  id: string;
  other: string;
};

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
    const fields = check.object(key, "groupBy(band).reduce");
    writer.keyString(check.string(fields.band, "groupBy(band).reduce.band"));
    const groupEnd = writer.length;
    writer.keyString(check.string(fields.id, "groupBy(band).reduce.id"));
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

/** exchange0Value: {} */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(_writer, value) {
    check.object(value, "groupBy(band).reduce");
  },
  read(_reader) {
    return {};
  },
};

/** exchange1Key: { id: string; other: string } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "id" | "other">> = {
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

/** exchange1Value: {} */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(_writer, value) {
    check.object(value, "distinct()");
  },
  read(_reader) {
    return {};
  },
};

/** exchange2Key: { id: string } | null */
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

/** exchange2Value: { id: string; other: string } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(id)");
    writer.string(check.string(fields.id, "join(id).id"));
    writer.string(check.string(fields.other, "join(id).other"));
  },
  read(reader) {
    return { id: reader.string(), other: reader.string() };
  },
};

/** exchange3Key: { id: string } | null */
export const exchange3Key: KeyCodec<Exchange3Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange3Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange3Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange3Key(reader);
  },
};

/** exchange3Value: { own: number[] } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(id)");
    writeExchange3ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { own: readExchange3ValueOwn(reader) };
  },
};

/** exchange4Key: { other: string } | null */
export const exchange4Key: KeyCodec<Exchange4Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange4Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange4Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange4Key(reader);
  },
};

/** exchange4Value: { id: string; other: string; own: number[] } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(other)");
    writer.string(check.string(fields.id, "join(other).id"));
    writer.string(check.string(fields.other, "join(other).other"));
    writeExchange4ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { id: reader.string(), other: reader.string(), own: readExchange4ValueOwn(reader) };
  },
};

/** exchange5Key: { other: string } | null */
export const exchange5Key: KeyCodec<Exchange5Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange5Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange5Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange5Key(reader);
  },
};

/** exchange5Value: { own: number[] } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(other)");
    writeExchange5ValueOwn(writer, fields.own);
  },
  read(reader) {
    return { own: readExchange5ValueOwn(reader) };
  },
};

/** exchange6Key: { id: string } */
export const exchange6Key: KeyCodec<Exchange6Key, Pick<Exchange6Key, "id">> = {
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

/** exchange6Value: { group_17: string | null } */
export const exchange6Value: ValueCodec<Exchange6Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(id).aggregate");
    if (fields.group_17 === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(fields.group_17, "groupBy(id).aggregate.group_17"));
    }
  },
  read(reader) {
    return { group_17: reader.tag() === 0 ? null : reader.string() };
  },
};

export type IdColumn0 = string;

export type TextColumn1 = string;

export type IdColumn11 = string;

export type OtherColumn12 = string;

export type OwnColumn13 = OwnColumn13Type;

export type TheirsColumn14 = TheirsColumn14Type;

export type IdColumn15 = string;

export type OtherColumn16 = string;

export const result0 = (value: unknown): Result0 => {
  const parsed = result0Rules.parse(value);
  return (parsed as Result0);
};

export const result1 = (value: unknown): string => {
  return check.string(value, "band");
};

export const result2 = (value: unknown): Result2 => {
  const fields = check.object(value, "the row");
  return { id: check.string(fields.id, "id"), other: check.string(fields.other, "other") };
};

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(id)");
  writer.keyString(check.string(fields.id, "join(id).id"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { id: reader.keyString() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(id)");
  writer.keyString(check.string(fields.id, "join(id).id"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { id: reader.keyString() };
}

function writeExchange3ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "join(id).own")) {
    writer.item();
    writer.int(check.int(item, "join(id).own[]"));
  }
  writer.end();
}

function readExchange3ValueOwn(reader: BinaryReader): Exchange3ValueOwn {
  const result: Exchange3ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(other)");
  writer.keyString(check.string(fields.other, "join(other).other"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { other: reader.keyString() };
}

function writeExchange4ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "join(other).own")) {
    writer.item();
    writer.int(check.int(item, "join(other).own[]"));
  }
  writer.end();
}

function readExchange4ValueOwn(reader: BinaryReader): Exchange4ValueOwn {
  const result: Exchange4ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange5Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(other)");
  writer.keyString(check.string(fields.other, "join(other).other"));
}

function readExchange5Key(reader: BinaryReader): Exchange5Key {
  return { other: reader.keyString() };
}

function writeExchange5ValueOwn(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "join(other).own")) {
    writer.item();
    writer.int(check.int(item, "join(other).own[]"));
  }
  writer.end();
}

function readExchange5ValueOwn(reader: BinaryReader): Exchange5ValueOwn {
  const result: Exchange5ValueOwn = [];
  while (reader.item()) result.push(reader.int());
  return result;
}
