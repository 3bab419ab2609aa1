// Generated from flow.ts (f107209886fd7444). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  roundDecimal,
  exactDecimal,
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
  c_name: string;
  c_mktsegment: string;
};
type InputsLineitemValue = {
  l_orderkey: number;
  l_extendedprice: number;
  l_discount: number;
  l_shipdate: string;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_orderdate: string;
};
type V3 = {
  id: number;
  buyer: string;
  unshipped: number;
};
type Exchange0Key = {
  o_custkey: number;
};
type Exchange0Value = {
  o_orderkey: number;
};
type Exchange1Key = {
  o_custkey: number;
};
type Exchange1Value = {
  c_name: string;
};
type Exchange2Key = {
  l_orderkey: number;
};
type Exchange2Value = {
  l_orderkey: number;
  l_extendedprice: number;
  l_discount: number;
};
type Exchange3Key = {
  l_orderkey: number;
};
type Exchange3Value = {
  c_name: string;
};
type Exchange4Key = {
  l_orderkey: number;
  c_name: string;
};
type Exchange4Value = {
  unshipped_63: number;
};
type Exchange5Key = {
  all: number;
  unshipped: number;
  l_orderkey: number;
};
type Exchange5Value = {
  c_name: string;
};

/** inputs.customer.key: number */
export const inputsCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customer.value: { c_custkey: number; c_name: string; c_mktsegment: string } */
export const inputsCustomerValue: RowDecoder<InputsCustomerValue> = {
  read(reader) {
    return { c_custkey: reader.int(), c_name: reader.string(), c_mktsegment: reader.string() };
  },
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "lineitem.l_discount"),
      l_shipdate: check.day(reader.string(), "lineitem.l_shipdate"),
    };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_orderdate: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return {
      o_orderkey: reader.int(),
      o_custkey: reader.int(),
      o_orderdate: check.day(reader.string(), "orders.o_orderdate"),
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

/** V3: { id: number; buyer: string; unshipped: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.id, "output.id"));
    writer.string(check.string(fields.buyer, "output.buyer"));
    writer.decimal(toScaled(check.float(fields.unshipped, "output.unshipped"), 4, "output.unshipped"), 4);
  },
  read(reader) {
    return {
      id: reader.int(),
      buyer: reader.string(),
      unshipped: exactDecimal(reader.float(), 4, "output.unshipped"),
    };
  },
};

/** exchange0Key: { o_custkey: number } | null */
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

/** exchange0Value: { o_orderkey: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.int(check.int(fields.o_orderkey, "join(o_custkey).o_orderkey"));
  },
  read(reader) {
    return { o_orderkey: reader.int() };
  },
};

/** exchange1Key: { o_custkey: number } | null */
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

/** exchange1Value: { c_name: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.string(check.string(fields.c_name, "join(o_custkey).c_name"));
  },
  read(reader) {
    return { c_name: reader.string() };
  },
};

/** exchange2Key: { l_orderkey: number } | null */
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

/** exchange2Value: { l_orderkey: number; l_extendedprice: number; l_discount: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_orderkey).l_extendedprice"), 2, "join(l_orderkey).l_extendedprice"));
    writer.int(toScaled(check.float(fields.l_discount, "join(l_orderkey).l_discount"), 2, "join(l_orderkey).l_discount"));
  },
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_extendedprice: fromScaled(reader.int(), 2),
      l_discount: fromScaled(reader.int(), 2),
    };
  },
};

/** exchange3Key: { l_orderkey: number } | null */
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

/** exchange3Value: { c_name: string } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.string(check.string(fields.c_name, "join(l_orderkey).c_name"));
  },
  read(reader) {
    return { c_name: reader.string() };
  },
};

/** exchange4Key: { l_orderkey: number; c_name: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "l_orderkey" | "c_name">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(id, buyer).aggregate");
    writer.int(check.int(fields.l_orderkey, "groupBy(id, buyer).aggregate.l_orderkey"));
    writer.keyString(check.string(fields.c_name, "groupBy(id, buyer).aggregate.c_name"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lOrderkeyField = reader.int();
    const cNameField = reader.keyString();
    return { l_orderkey: lOrderkeyField, c_name: cNameField };
  },
  readGroup(reader) {
    const lOrderkeyField = reader.int();
    const cNameField = reader.keyString();
    return { l_orderkey: lOrderkeyField, c_name: cNameField };
  },
};

/** exchange4Value: { unshipped_63: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(id, buyer).aggregate");
    writer.int(check.int(fields.unshipped_63, "groupBy(id, buyer).aggregate.unshipped_63"));
  },
  read(reader) {
    return { unshipped_63: reader.int() };
  },
};

/** exchange4Value: { unshipped_63: number } */
export const exchange4Numbers: NumberCodec<Exchange4Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(id, buyer).aggregate");
    slots[at] = check.int(parts.unshipped_63, "groupBy(id, buyer).aggregate.unshipped_63");
  },
  load(slots, at) {
    return { unshipped_63: slots[at] as number };
  },
};

/** exchange5Key: { all: number; unshipped: number; l_orderkey: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "top(20)");
    writer.int(check.int(fields.all, "top(20).all"));
    const groupEnd = writer.length;
    const unshippedStart = writer.length;
    writer.int(toScaled(check.float(fields.unshipped, "top(20).unshipped"), 4, "top(20).unshipped"));
    writer.invert(unshippedStart);
    writer.int(check.int(fields.l_orderkey, "top(20).l_orderkey"));
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const unshippedField = fromScaled(reader.int(), 4);
    reader.invert();
    const lOrderkeyField = reader.int();
    return { all: allField, unshipped: unshippedField, l_orderkey: lOrderkeyField };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange5Value: { c_name: string } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "top(20)");
    writer.string(check.string(fields.c_name, "top(20).c_name"));
  },
  read(reader) {
    return { c_name: reader.string() };
  },
};

export type LOrderkeyColumn4 = number;

export type LExtendedpriceColumn9 = number;

export type LDiscountColumn10 = number;

export type LShipdateColumn14 = string;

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

/** stage0Field2: number */
export const stage0Field2: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field2");
  },
};

/** stage0Field3: string */
export const stage0Field3: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage0Field3");
  },
};

export type OOrderkeyColumn19 = number;

export type OCustkeyColumn20 = number;

export type OOrderdateColumn23 = string;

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
    return check.day(reader.string(), "stage1Field2");
  },
};

export type CCustkeyColumn0 = number;

export type CNameColumn1 = string;

export type CMktsegmentColumn3 = string;

/** stage2Field0: number */
export const stage2Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage2Field1: string */
export const stage2Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** stage2Field2: string */
export const stage2Field2: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export const result0 = (value: unknown): number => {
  return roundDecimal(check.float(value, "net"), 4, "net");
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { o_custkey: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { o_custkey: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { l_orderkey: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { l_orderkey: reader.int() };
}
