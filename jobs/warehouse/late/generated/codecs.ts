// Generated from flow.ts (348a0dd176c7774e). Do not edit; run `millrace generate`.
import {
  check,
  exactDecimal,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsLineitemValue = {
  l_orderkey: number;
  l_commitdate: string;
  l_receiptdate: string;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_totalprice: number;
  o_orderdate: string;
  o_orderpriority: string;
};
type V3 = {
  priority: string;
  placed: number;
  earliest: string;
};
type Exchange0Key = {
  o_orderkey: number;
};
type Exchange0Value = {
  o_orderdate: string;
  o_orderpriority: string;
};
type Exchange1Key = {
  o_orderkey: number;
};
type Exchange1Value = {
  weight: number;
};
type Exchange2Key = {
  o_orderpriority: string;
};
type Exchange2Value = {
  placed_30: number;
  earliest_31: number;
  earliest_31Count: number;
};
type Exchange3Key = {
  o_orderpriority: string;
};
type Exchange3Value = {
  placed: number;
  earliest: string;
};
type Exchange4Key = {
  o_orderpriority: string;
};
type Exchange4Value = {
  placed: number;
  earliest: string;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_commitdate: string; l_receiptdate: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_commitdate: check.day(reader.string(), "lineitem.l_commitdate"),
      l_receiptdate: check.day(reader.string(), "lineitem.l_receiptdate"),
    };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_totalprice: number; o_orderdate: string; o_orderpriority: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return {
      o_orderkey: reader.int(),
      o_totalprice: exactDecimal(reader.float(), 2, "orders.o_totalprice"),
      o_orderdate: check.day(reader.string(), "orders.o_orderdate"),
      o_orderpriority: reader.string(),
    };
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

/** V3: { priority: string; placed: number; earliest: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.priority, "output.priority"));
    writer.int(check.int(fields.placed, "output.placed"));
    writer.string(check.day(fields.earliest, "output.earliest"));
  },
  read(reader) {
    return {
      priority: reader.string(),
      placed: reader.int(),
      earliest: check.day(reader.string(), "output.earliest"),
    };
  },
};

/** exchange0Key: { o_orderkey: number } | null */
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

/** exchange0Value: { o_orderdate: string; o_orderpriority: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "semi join(o_orderkey)");
    writer.string(check.string(fields.o_orderdate, "semi join(o_orderkey).o_orderdate"));
    writer.string(check.string(fields.o_orderpriority, "semi join(o_orderkey).o_orderpriority"));
  },
  read(reader) {
    return { o_orderdate: reader.string(), o_orderpriority: reader.string() };
  },
};

/** exchange1Key: { o_orderkey: number } | null */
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

/** exchange1Value: { weight: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "semi join(o_orderkey)");
    writer.int(check.int(fields.weight, "semi join(o_orderkey).weight"));
  },
  read(reader) {
    return { weight: reader.int() };
  },
};

/** exchange1Value: { weight: number } */
export const exchange1Numbers: NumberCodec<Exchange1Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "semi join(o_orderkey)");
    slots[at] = check.int(parts.weight, "semi join(o_orderkey).weight");
  },
  load(slots, at) {
    return { weight: slots[at] as number };
  },
};

/** exchange2Key: { o_orderpriority: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "o_orderpriority">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(priority).aggregate");
    writer.keyString(check.string(fields.o_orderpriority, "groupBy(priority).aggregate.o_orderpriority"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
  readGroup(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
};

/** exchange2Value: { placed_30: number; earliest_31: number; earliest_31Count: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(priority).aggregate");
    writer.int(check.int(fields.placed_30, "groupBy(priority).aggregate.placed_30"));
    writer.float(check.float(fields.earliest_31, "groupBy(priority).aggregate.earliest_31"));
    writer.int(check.int(fields.earliest_31Count, "groupBy(priority).aggregate.earliest_31Count"));
  },
  read(reader) {
    return {
      placed_30: reader.int(),
      earliest_31: reader.float(),
      earliest_31Count: reader.int(),
    };
  },
};

/** exchange2Value: { placed_30: number; earliest_31: number; earliest_31Count: number } */
export const exchange2Numbers: NumberCodec<Exchange2Value> = {
  width: 3,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(priority).aggregate");
    slots[at] = check.int(parts.placed_30, "groupBy(priority).aggregate.placed_30");
    slots[at + 1] = check.float(parts.earliest_31, "groupBy(priority).aggregate.earliest_31");
    slots[at + 2] = check.int(parts.earliest_31Count, "groupBy(priority).aggregate.earliest_31Count");
  },
  load(slots, at) {
    return {
      placed_30: slots[at] as number,
      earliest_31: slots[at + 1] as number,
      earliest_31Count: slots[at + 2] as number,
    };
  },
};

/** exchange3Key: { o_orderpriority: string } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "o_orderpriority">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(priority)");
    writer.keyString(check.string(fields.o_orderpriority, "sortBy(priority).o_orderpriority"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
  readGroup(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
};

/** exchange3Value: { placed: number; earliest: string } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(priority)");
    writer.int(check.int(fields.placed, "sortBy(priority).placed"));
    writer.string(check.string(fields.earliest, "sortBy(priority).earliest"));
  },
  read(reader) {
    return { placed: reader.int(), earliest: reader.string() };
  },
};

/** exchange4Key: { o_orderpriority: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "o_orderpriority">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(priority)");
    writer.keyString(check.string(fields.o_orderpriority, "sortBy(priority).o_orderpriority"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
  readGroup(reader) {
    const oOrderpriorityField = reader.keyString();
    return { o_orderpriority: oOrderpriorityField };
  },
};

/** exchange4Value: { placed: number; earliest: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(priority)");
    writer.int(check.int(fields.placed, "sortBy(priority).placed"));
    writer.string(check.string(fields.earliest, "sortBy(priority).earliest"));
  },
  read(reader) {
    return { placed: reader.int(), earliest: reader.string() };
  },
};

export type OOrderkeyColumn15 = number;

export type OTotalpriceColumn18 = number;

export type OOrderdateColumn19 = string;

export type OOrderpriorityColumn20 = string;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage0Field1: number */
export const stage0Field1: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field1");
  },
};

/** stage0Field2: string */
export const stage0Field2: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage0Field2");
  },
};

/** stage0Field3: string */
export const stage0Field3: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export type LOrderkeyColumn0 = number;

export type LCommitdateColumn11 = string;

export type LReceiptdateColumn12 = string;

/** stage1Field0: number */
export const stage1Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field1: string */
export const stage1Field1: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage1Field1");
  },
};

/** stage1Field2: string */
export const stage1Field2: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage1Field2");
  },
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "semi join(o_orderkey)");
  writer.int(check.int(fields.o_orderkey, "semi join(o_orderkey).o_orderkey"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { o_orderkey: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "semi join(o_orderkey)");
  writer.int(check.int(fields.o_orderkey, "semi join(o_orderkey).o_orderkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { o_orderkey: reader.int() };
}
