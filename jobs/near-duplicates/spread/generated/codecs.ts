// Generated from flow.ts (e3ef7b8668935a6a). Do not edit; run `millrace generate`.
import {
  check,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type NumberCodec,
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
  other: string;
};
type Exchange0Value = {
  id: string;
};
type Exchange1Key = {
  other: string;
};
type Exchange1Value = {
  group: string;
};
type Exchange2Key = {
  id: string;
};
type Exchange2Value = {
  group_10: string | null;
};
type Exchange3Key = {
  id: string;
  group: string;
};
type Exchange3Value = {
  id: string;
  group: string;
};
type Exchange4Key = {
  id: string;
  group: string;
};
type Exchange4Value = {
  weight: number;
};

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

/** outputs.moved.key: null */
export const outputsMovedKey: RowCodec<null> = {
  write(_writer, value) {
    check.nothing(value, "moved.key");
  },
  read(_reader) {
    return null;
  },
};

/** outputs.moved.value: { id: string; group: string } */
export const outputsMovedValue: RowCodec<OutputsMovedValue> = {
  write(writer, value) {
    const fields = check.object(value, "moved");
    writer.string(check.string(fields.id, "moved.id"));
    writer.string(check.string(fields.group, "moved.group"));
  },
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** exchange0Key: { other: string } | null */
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

/** exchange0Value: { id: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(other)");
    writer.string(check.string(fields.id, "join(other).id"));
  },
  read(reader) {
    return { id: reader.string() };
  },
};

/** exchange1Key: { other: string } | null */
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

/** exchange1Value: { group: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(other)");
    writer.string(check.string(fields.group, "join(other).group"));
  },
  read(reader) {
    return { group: reader.string() };
  },
};

/** exchange2Key: { id: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "id">> = {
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

/** exchange2Value: { group_10: string | null } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(id).aggregate");
    if (fields.group_10 === null) writer.tag(0);
    else {
      writer.tag(1);
      writer.string(check.string(fields.group_10, "groupBy(id).aggregate.group_10"));
    }
  },
  read(reader) {
    return { group_10: reader.tag() === 0 ? null : reader.string() };
  },
};

/** exchange3Key: { id: string; group: string } | null */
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

/** exchange3Value: { id: string; group: string } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "anti join(id, group)");
    writer.string(check.string(fields.id, "anti join(id, group).id"));
    writer.string(check.string(fields.group, "anti join(id, group).group"));
  },
  read(reader) {
    return { id: reader.string(), group: reader.string() };
  },
};

/** exchange4Key: { id: string; group: string } | null */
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

/** exchange4Value: { weight: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "anti join(id, group)");
    writer.int(check.int(fields.weight, "anti join(id, group).weight"));
  },
  read(reader) {
    return { weight: reader.int() };
  },
};

/** exchange4Value: { weight: number } */
export const exchange4Numbers: NumberCodec<Exchange4Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "anti join(id, group)");
    slots[at] = check.int(parts.weight, "anti join(id, group).weight");
  },
  load(slots, at) {
    return { weight: slots[at] as number };
  },
};

export type IdColumn2 = string;

export type OtherColumn3 = string;

export type IdColumn0 = string;

export type GroupColumn1 = string;

export type IdColumn8 = string;

export type GroupColumn9 = string;

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(other)");
  writer.keyString(check.string(fields.other, "join(other).other"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { other: reader.keyString() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(other)");
  writer.keyString(check.string(fields.other, "join(other).other"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { other: reader.keyString() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "anti join(id, group)");
  writer.keyString(check.string(fields.id, "anti join(id, group).id"));
  writer.keyString(check.string(fields.group, "anti join(id, group).group"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { id: reader.keyString(), group: reader.keyString() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "anti join(id, group)");
  writer.keyString(check.string(fields.id, "anti join(id, group).id"));
  writer.keyString(check.string(fields.group, "anti join(id, group).group"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { id: reader.keyString(), group: reader.keyString() };
}
