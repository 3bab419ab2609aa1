// Generated from flow.ts. Do not edit; run `millrace generate`.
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
  band_3: string;
  id_0: string;
};
type Exchange0ValueOwn2 = Array<number>;
type Exchange0Value = {
  own_2: Exchange0ValueOwn2;
};
type Exchange1Key = {
  band_4: string;
};
type Exchange1ValueOwn2 = Array<number>;
type Exchange1Value = {
  id_0: string;
  own_2: Exchange1ValueOwn2;
};
type Exchange2Key = {
  band_4: string;
};
type Exchange2ValueOwn2 = Array<number>;
type Exchange2Value = {
  id_0: string;
  own_2: Exchange2ValueOwn2;
};
type Exchange3Key = {
  id_5: string;
  other_8: string;
};
type Exchange3Value = object;
type Exchange4Key = {
  id_10: string;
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
    check.nothing(value, "K3");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { id: string; group: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.string(check.string(fields.id, "V3.id"));
    writer.string(check.string(fields.group, "V3.group"));
  },
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** outputs.links.key: null */
export const outputsLinksKey: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "outputs.links.key");
  },
  read(_reader) {
    return null;
  },
};

/** outputs.links.value: { id: string; other: string } */
export const outputsLinksValue: RowCodec<OutputsLinksValue> = {
  write(writer, value) {
    const fields = check.object(value, "outputs.links.value");
    writer.string(check.string(fields.id, "outputs.links.value.id"));
    writer.string(check.string(fields.other, "outputs.links.value.other"));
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

/** exchange0Key: { band_3: string; id_0: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "band_3">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange0Key");
    writer.keyString(check.string(fields.band_3, "exchange0Key.band_3"));
    const groupEnd = writer.length;
    writer.keyString(check.string(fields.id_0, "exchange0Key.id_0"));
    return groupEnd;
  },
  read(reader) {
    const band3Field = reader.keyString();
    const id0Field = reader.keyString();
    return { band_3: band3Field, id_0: id0Field };
  },
  readGroup(reader) {
    const band3Field = reader.keyString();
    return { band_3: band3Field };
  },
};

/** exchange0Value: { own_2: number[] } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writeExchange0ValueOwn2(writer, fields.own_2);
  },
  read(reader) {
    return { own_2: readExchange0ValueOwn2(reader) };
  },
};

/** exchange1Key: { band_4: string } | null */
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

/** exchange1Value: { id_0: string; own_2: number[] } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.string(check.string(fields.id_0, "exchange1Value.id_0"));
    writeExchange1ValueOwn2(writer, fields.own_2);
  },
  read(reader) {
    return { id_0: reader.string(), own_2: readExchange1ValueOwn2(reader) };
  },
};

/** exchange2Key: { band_4: string } | null */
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

/** exchange2Value: { id_0: string; own_2: number[] } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.string(check.string(fields.id_0, "exchange2Value.id_0"));
    writeExchange2ValueOwn2(writer, fields.own_2);
  },
  read(reader) {
    return { id_0: reader.string(), own_2: readExchange2ValueOwn2(reader) };
  },
};

/** exchange3Key: { id_5: string; other_8: string } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "id_5" | "other_8">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange3Key");
    writer.keyString(check.string(fields.id_5, "exchange3Key.id_5"));
    writer.keyString(check.string(fields.other_8, "exchange3Key.other_8"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const id5Field = reader.keyString();
    const other8Field = reader.keyString();
    return { id_5: id5Field, other_8: other8Field };
  },
  readGroup(reader) {
    const id5Field = reader.keyString();
    const other8Field = reader.keyString();
    return { id_5: id5Field, other_8: other8Field };
  },
};

/** exchange3Value: {} */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(_writer, value) {
    check.object(value, "exchange3Value");
  },
  read(_reader) {
    return {};
  },
};

/** exchange4Key: { id_10: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "id_10">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange4Key");
    writer.keyString(check.string(fields.id_10, "exchange4Key.id_10"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const id10Field = reader.keyString();
    return { id_10: id10Field };
  },
  readGroup(reader) {
    const id10Field = reader.keyString();
    return { id_10: id10Field };
  },
};

/** exchange4Value: { group_12: string | null } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange4Value");
    if (fields.group_12 === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(fields.group_12, "exchange4Value.group_12"));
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

function writeExchange0ValueOwn2(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "exchange0Value.own_2")) {
    writer.item();
    writer.int(check.int(item, "exchange0Value.own_2[]"));
  }
  writer.end();
}

function readExchange0ValueOwn2(reader: BinaryReader): Exchange0ValueOwn2 {
  const result: Exchange0ValueOwn2 = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.keyString(check.string(fields.band_4, "exchange1Key.band_4"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { band_4: reader.keyString() };
}

function writeExchange1ValueOwn2(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "exchange1Value.own_2")) {
    writer.item();
    writer.int(check.int(item, "exchange1Value.own_2[]"));
  }
  writer.end();
}

function readExchange1ValueOwn2(reader: BinaryReader): Exchange1ValueOwn2 {
  const result: Exchange1ValueOwn2 = [];
  while (reader.item()) result.push(reader.int());
  return result;
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange2Key");
  writer.keyString(check.string(fields.band_4, "exchange2Key.band_4"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { band_4: reader.keyString() };
}

function writeExchange2ValueOwn2(writer: BinaryWriter, value: unknown): void {
  for (const item of check.array(value, "exchange2Value.own_2")) {
    writer.item();
    writer.int(check.int(item, "exchange2Value.own_2[]"));
  }
  writer.end();
}

function readExchange2ValueOwn2(reader: BinaryReader): Exchange2ValueOwn2 {
  const result: Exchange2ValueOwn2 = [];
  while (reader.item()) result.push(reader.int());
  return result;
}
