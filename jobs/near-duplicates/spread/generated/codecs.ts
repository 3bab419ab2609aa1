// Generated from flow.ts. Do not edit; run `millrace generate`.
import {
  check,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsGroupsValue = {
  id: string;
  group: string;
};
type InputsLinksValue = {
  id: string;
  other: string;
};
type V3 = {
  id: string;
  group: string;
};
type OutputsMovedValue = {
  id: string;
  group: string;
};
type Exchange0Key = {
  other_4: string;
};
type Exchange0Value = {
  id_2: string;
};
type Exchange1Key = {
  other_4: string;
};
type Exchange1Value = {
  group_1: string;
};
type Exchange2Key = {
  id_8: string;
};
type Exchange2Value = {
  group_10: string | null;
};
type Exchange3Key = {
  id_11: string;
  group_12: string;
};
type Exchange3Value = {
  id_8: string;
  group_10: string;
};
type Exchange4Key = {
  id_11: string;
  group_12: string;
};
type Exchange4Value = object;

/** inputs.groups.key: number */
export const inputsGroupsKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.groups.value: { id: string; group: string } */
export const inputsGroupsValue: RowDecoder<InputsGroupsValue> = {
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** inputs.links.key: number */
export const inputsLinksKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.links.value: { id: string; other: string } */
export const inputsLinksValue: RowDecoder<InputsLinksValue> = {
  read(reader) {
    return { id: reader.string(), other: reader.string() };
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

/** outputs.moved.key: null */
export const outputsMovedKey: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "outputs.moved.key");
  },
  read(_reader) {
    return null;
  },
};

/** outputs.moved.value: { id: string; group: string } */
export const outputsMovedValue: RowCodec<OutputsMovedValue> = {
  write(writer, value) {
    const fields = check.object(value, "outputs.moved.value");
    writer.string(check.string(fields.id, "outputs.moved.value.id"));
    writer.string(check.string(fields.group, "outputs.moved.value.group"));
  },
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** exchange0Key: { other_4: string } | null */
export const exchange0Key: KeyCodec<Exchange0Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange0Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange0Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange0Key(reader);
  },
};

/** exchange0Value: { id_2: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.string(check.string(fields.id_2, "exchange0Value.id_2"));
  },
  read(reader) {
    return { id_2: reader.string() };
  },
};

/** exchange1Key: { other_4: string } | null */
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

/** exchange1Value: { group_1: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.string(check.string(fields.group_1, "exchange1Value.group_1"));
  },
  read(reader) {
    return { group_1: reader.string() };
  },
};

/** exchange2Key: { id_8: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "id_8">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange2Key");
    writer.keyString(check.string(fields.id_8, "exchange2Key.id_8"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const id8Field = reader.keyString();
    return { id_8: id8Field };
  },
  readGroup(reader) {
    const id8Field = reader.keyString();
    return { id_8: id8Field };
  },
};

/** exchange2Value: { group_10: string | null } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    if (fields.group_10 === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(fields.group_10, "exchange2Value.group_10"));
    }
  },
  read(reader) {
    return { group_10: reader.tag() === 0 ? null : reader.string() };
  },
};

/** exchange3Key: { id_11: string; group_12: string } | null */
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

/** exchange3Value: { id_8: string; group_10: string } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange3Value");
    writer.string(check.string(fields.id_8, "exchange3Value.id_8"));
    writer.string(check.string(fields.group_10, "exchange3Value.group_10"));
  },
  read(reader) {
    return { id_8: reader.string(), group_10: reader.string() };
  },
};

/** exchange4Key: { id_11: string; group_12: string } | null */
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

/** exchange4Value: {} */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(_writer, value) {
    check.object(value, "exchange4Value");
  },
  read(_reader) {
    return {};
  },
};

export type IdColumn2 = string;

export type OtherColumn3 = string;

export type IdColumn0 = string;

export type GroupColumn1 = string;

export type IdColumn8 = string;

export type GroupColumn9 = string;

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange0Key");
  writer.keyString(check.string(fields.other_4, "exchange0Key.other_4"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { other_4: reader.keyString() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.keyString(check.string(fields.other_4, "exchange1Key.other_4"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { other_4: reader.keyString() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange3Key");
  writer.keyString(check.string(fields.id_11, "exchange3Key.id_11"));
  writer.keyString(check.string(fields.group_12, "exchange3Key.group_12"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { id_11: reader.keyString(), group_12: reader.keyString() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange4Key");
  writer.keyString(check.string(fields.id_11, "exchange4Key.id_11"));
  writer.keyString(check.string(fields.group_12, "exchange4Key.group_12"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { id_11: reader.keyString(), group_12: reader.keyString() };
}
