// Generated from flow.ts (22344c943c629e2f). Do not edit; run `millrace generate`.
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

type InputsCustomerValue = {
  c_custkey: number;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_comment: string;
};
type V3 = {
  placed: number;
  buyers: number;
};
type Exchange0Key = {
  c_custkey: number;
};
type Exchange0Value = {
  c_custkey: number;
};
type Exchange1Key = {
  c_custkey: number;
};
type Exchange1Value = {
  o_orderkey: number;
};
type Exchange2Key = {
  c_custkey: number;
};
type Exchange2Value = {
  placed_22: number;
};
type Exchange3Key = {
  placed: number;
};
type Exchange3Value = {
  buyers_23: number;
};
type Exchange4Key = {
  placed: number;
};
type Exchange4Value = {
  buyers: number;
};
type Exchange5Key = {
  placed: number;
};
type Exchange5Value = {
  buyers: number;
};

/** inputs.customer.key: number */
export const inputsCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customer.value: { c_custkey: number } */
export const inputsCustomerValue: RowDecoder<InputsCustomerValue> = {
  read(reader) {
    return { c_custkey: reader.int() };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_comment: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return { o_orderkey: reader.int(), o_custkey: reader.int(), o_comment: reader.string() };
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

/** V3: { placed: number; buyers: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.placed, "output.placed"));
    writer.int(check.int(fields.buyers, "output.buyers"));
  },
  read(reader) {
    return { placed: reader.int(), buyers: reader.int() };
  },
};

/** exchange0Key: { c_custkey: number } | null */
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

/** exchange0Value: { c_custkey: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "left join(c_custkey)");
    writer.int(check.int(fields.c_custkey, "left join(c_custkey).c_custkey"));
  },
  read(reader) {
    return { c_custkey: reader.int() };
  },
};

/** exchange1Key: { c_custkey: number } | null */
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

/** exchange1Value: { o_orderkey: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "left join(c_custkey)");
    writer.int(check.int(fields.o_orderkey, "left join(c_custkey).o_orderkey"));
  },
  read(reader) {
    return { o_orderkey: reader.int() };
  },
};

/** exchange2Key: { c_custkey: number } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "c_custkey">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(c_custkey).aggregate");
    writer.int(check.int(fields.c_custkey, "groupBy(c_custkey).aggregate.c_custkey"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const cCustkeyField = reader.int();
    return { c_custkey: cCustkeyField };
  },
  readGroup(reader) {
    const cCustkeyField = reader.int();
    return { c_custkey: cCustkeyField };
  },
};

/** exchange2Value: { placed_22: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(c_custkey).aggregate");
    writer.int(check.int(fields.placed_22, "groupBy(c_custkey).aggregate.placed_22"));
  },
  read(reader) {
    return { placed_22: reader.int() };
  },
};

/** exchange2Value: { placed_22: number } */
export const exchange2Numbers: NumberCodec<Exchange2Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(c_custkey).aggregate");
    slots[at] = check.int(parts.placed_22, "groupBy(c_custkey).aggregate.placed_22");
  },
  load(slots, at) {
    return { placed_22: slots[at] as number };
  },
};

/** exchange3Key: { placed: number } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "placed">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(placed).aggregate");
    writer.int(check.int(fields.placed, "groupBy(placed).aggregate.placed"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
  readGroup(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
};

/** exchange3Value: { buyers_23: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(placed).aggregate");
    writer.int(check.int(fields.buyers_23, "groupBy(placed).aggregate.buyers_23"));
  },
  read(reader) {
    return { buyers_23: reader.int() };
  },
};

/** exchange3Value: { buyers_23: number } */
export const exchange3Numbers: NumberCodec<Exchange3Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(placed).aggregate");
    slots[at] = check.int(parts.buyers_23, "groupBy(placed).aggregate.buyers_23");
  },
  load(slots, at) {
    return { buyers_23: slots[at] as number };
  },
};

/** exchange4Key: { placed: number } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "placed">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(placed)");
    writer.int(check.int(fields.placed, "sortBy(placed).placed"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
  readGroup(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
};

/** exchange4Value: { buyers: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(placed)");
    writer.int(check.int(fields.buyers, "sortBy(placed).buyers"));
  },
  read(reader) {
    return { buyers: reader.int() };
  },
};

/** exchange5Key: { placed: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "placed">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(placed)");
    writer.int(check.int(fields.placed, "sortBy(placed).placed"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
  readGroup(reader) {
    const placedField = reader.int();
    return { placed: placedField };
  },
};

/** exchange5Value: { buyers: number } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(placed)");
    writer.int(check.int(fields.buyers, "sortBy(placed).buyers"));
  },
  read(reader) {
    return { buyers: reader.int() };
  },
};

export type CCustkeyColumn0 = number;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type OOrderkeyColumn4 = number;

export type OCustkeyColumn5 = number;

export type OCommentColumn10 = string;

/** stage1Field0: number */
export const stage1Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field1: number */
export const stage1Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field2: string */
export const stage1Field2: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "left join(c_custkey)");
  writer.int(check.int(fields.c_custkey, "left join(c_custkey).c_custkey"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { c_custkey: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "left join(c_custkey)");
  writer.int(check.int(fields.c_custkey, "left join(c_custkey).c_custkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { c_custkey: reader.int() };
}
