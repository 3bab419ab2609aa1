// Generated from flow.ts (a531453a20dbb79e). Do not edit; run `millrace generate`.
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
  c_nationkey: number;
};
type InputsLineitemValue = {
  l_orderkey: number;
  l_extendedprice: number;
  l_discount: number;
  l_returnflag: string;
};
type InputsNationValue = {
  n_nationkey: number;
  n_name: string;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_orderdate: string;
};
type V3 = {
  id: number;
  buyer: string;
  country: string;
  lost: number;
};
type Exchange0Key = {
  l_orderkey: number;
};
type Exchange0Value = {
  l_extendedprice: number;
  l_discount: number;
};
type Exchange1Key = {
  l_orderkey: number;
};
type Exchange1Value = {
  o_custkey: number;
};
type Exchange2Key = {
  o_custkey: number;
};
type Exchange2Value = {
  l_extendedprice: number;
  l_discount: number;
  o_custkey: number;
};
type Exchange3Key = {
  o_custkey: number;
};
type Exchange3Value = {
  c_name: string;
  c_nationkey: number;
};
type Exchange4Key = {
  c_nationkey: number;
};
type Exchange4Value = {
  l_extendedprice: number;
  l_discount: number;
  o_custkey: number;
  c_name: string;
};
type Exchange5Key = {
  c_nationkey: number;
};
type Exchange5Value = {
  n_name: string;
};
type Exchange6Key = {
  o_custkey: number;
  c_name: string;
  n_name: string;
};
type Exchange6Value = {
  lost_104: number;
};
type Exchange7Key = {
  all: number;
  lost: number;
  o_custkey: number;
};
type Exchange7Value = {
  c_name: string;
  n_name: string;
};

/** inputs.customer.key: number */
export const inputsCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customer.value: { c_custkey: number; c_name: string; c_nationkey: number } */
export const inputsCustomerValue: RowDecoder<InputsCustomerValue> = {
  read(reader) {
    return { c_custkey: reader.int(), c_name: reader.string(), c_nationkey: reader.int() };
  },
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_extendedprice: number; l_discount: number; l_returnflag: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "lineitem.l_discount"),
      l_returnflag: reader.string(),
    };
  },
};

/** inputs.nation.key: number */
export const inputsNationKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.nation.value: { n_nationkey: number; n_name: string } */
export const inputsNationValue: RowDecoder<InputsNationValue> = {
  read(reader) {
    return { n_nationkey: reader.int(), n_name: reader.string() };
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

/** V3: { id: number; buyer: string; country: string; lost: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.id, "output.id"));
    writer.string(check.string(fields.buyer, "output.buyer"));
    writer.string(check.string(fields.country, "output.country"));
    writer.decimal(toScaled(check.float(fields.lost, "output.lost"), 4, "output.lost"), 4);
  },
  read(reader) {
    return {
      id: reader.int(),
      buyer: reader.string(),
      country: reader.string(),
      lost: exactDecimal(reader.float(), 4, "output.lost"),
    };
  },
};

/** exchange0Key: { l_orderkey: number } | null */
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

/** exchange0Value: { l_extendedprice: number; l_discount: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_orderkey).l_extendedprice"), 2, "join(l_orderkey).l_extendedprice"));
    writer.int(toScaled(check.float(fields.l_discount, "join(l_orderkey).l_discount"), 2, "join(l_orderkey).l_discount"));
  },
  read(reader) {
    return {
      l_extendedprice: fromScaled(reader.int(), 2),
      l_discount: fromScaled(reader.int(), 2),
    };
  },
};

/** exchange1Key: { l_orderkey: number } | null */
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

/** exchange1Value: { o_custkey: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.o_custkey, "join(l_orderkey).o_custkey"));
  },
  read(reader) {
    return { o_custkey: reader.int() };
  },
};

/** exchange2Key: { o_custkey: number } | null */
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

/** exchange2Value: { l_extendedprice: number; l_discount: number; o_custkey: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(o_custkey).l_extendedprice"), 2, "join(o_custkey).l_extendedprice"));
    writer.int(toScaled(check.float(fields.l_discount, "join(o_custkey).l_discount"), 2, "join(o_custkey).l_discount"));
    writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
  },
  read(reader) {
    return {
      l_extendedprice: fromScaled(reader.int(), 2),
      l_discount: fromScaled(reader.int(), 2),
      o_custkey: reader.int(),
    };
  },
};

/** exchange3Key: { o_custkey: number } | null */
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

/** exchange3Value: { c_name: string; c_nationkey: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.string(check.string(fields.c_name, "join(o_custkey).c_name"));
    writer.int(check.int(fields.c_nationkey, "join(o_custkey).c_nationkey"));
  },
  read(reader) {
    return { c_name: reader.string(), c_nationkey: reader.int() };
  },
};

/** exchange4Key: { c_nationkey: number } | null */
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

/** exchange4Value: { l_extendedprice: number; l_discount: number; o_custkey: number; c_name: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(c_nationkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(c_nationkey).l_extendedprice"), 2, "join(c_nationkey).l_extendedprice"));
    writer.int(toScaled(check.float(fields.l_discount, "join(c_nationkey).l_discount"), 2, "join(c_nationkey).l_discount"));
    writer.int(check.int(fields.o_custkey, "join(c_nationkey).o_custkey"));
    writer.string(check.string(fields.c_name, "join(c_nationkey).c_name"));
  },
  read(reader) {
    return {
      l_extendedprice: fromScaled(reader.int(), 2),
      l_discount: fromScaled(reader.int(), 2),
      o_custkey: reader.int(),
      c_name: reader.string(),
    };
  },
};

/** exchange5Key: { c_nationkey: number } | null */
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

/** exchange5Value: { n_name: string } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(c_nationkey)");
    writer.string(check.string(fields.n_name, "join(c_nationkey).n_name"));
  },
  read(reader) {
    return { n_name: reader.string() };
  },
};

/** exchange6Key: { o_custkey: number; c_name: string; n_name: string } */
export const exchange6Key: KeyCodec<Exchange6Key, Pick<Exchange6Key, "o_custkey" | "c_name" | "n_name">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(id, buyer, country).aggregate");
    writer.int(check.int(fields.o_custkey, "groupBy(id, buyer, country).aggregate.o_custkey"));
    writer.keyString(check.string(fields.c_name, "groupBy(id, buyer, country).aggregate.c_name"));
    writer.keyString(check.string(fields.n_name, "groupBy(id, buyer, country).aggregate.n_name"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const oCustkeyField = reader.int();
    const cNameField = reader.keyString();
    const nNameField = reader.keyString();
    return { o_custkey: oCustkeyField, c_name: cNameField, n_name: nNameField };
  },
  readGroup(reader) {
    const oCustkeyField = reader.int();
    const cNameField = reader.keyString();
    const nNameField = reader.keyString();
    return { o_custkey: oCustkeyField, c_name: cNameField, n_name: nNameField };
  },
};

/** exchange6Value: { lost_104: number } */
export const exchange6Value: ValueCodec<Exchange6Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(id, buyer, country).aggregate");
    writer.int(check.int(fields.lost_104, "groupBy(id, buyer, country).aggregate.lost_104"));
  },
  read(reader) {
    return { lost_104: reader.int() };
  },
};

/** exchange6Value: { lost_104: number } */
export const exchange6Numbers: NumberCodec<Exchange6Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(id, buyer, country).aggregate");
    slots[at] = check.int(parts.lost_104, "groupBy(id, buyer, country).aggregate.lost_104");
  },
  load(slots, at) {
    return { lost_104: slots[at] as number };
  },
};

/** exchange7Key: { all: number; lost: number; o_custkey: number } */
export const exchange7Key: KeyCodec<Exchange7Key, Pick<Exchange7Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "top(20)");
    writer.int(check.int(fields.all, "top(20).all"));
    const groupEnd = writer.length;
    const lostStart = writer.length;
    writer.int(toScaled(check.float(fields.lost, "top(20).lost"), 4, "top(20).lost"));
    writer.invert(lostStart);
    writer.int(check.int(fields.o_custkey, "top(20).o_custkey"));
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const lostField = fromScaled(reader.int(), 4);
    reader.invert();
    const oCustkeyField = reader.int();
    return { all: allField, lost: lostField, o_custkey: oCustkeyField };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange7Value: { c_name: string; n_name: string } */
export const exchange7Value: ValueCodec<Exchange7Value> = {
  write(writer, value) {
    const fields = check.object(value, "top(20)");
    writer.string(check.string(fields.c_name, "top(20).c_name"));
    writer.string(check.string(fields.n_name, "top(20).n_name"));
  },
  read(reader) {
    return { c_name: reader.string(), n_name: reader.string() };
  },
};

export type LOrderkeyColumn4 = number;

export type LExtendedpriceColumn9 = number;

export type LDiscountColumn10 = number;

export type LReturnflagColumn12 = string;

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
    return reader.string();
  },
};

export type OOrderkeyColumn22 = number;

export type OCustkeyColumn23 = number;

export type OOrderdateColumn26 = string;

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

export type CNationkeyColumn2 = number;

/** stage4Field0: number */
export const stage4Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage4Field1: string */
export const stage4Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** stage4Field2: number */
export const stage4Field2: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type NNationkeyColumn19 = number;

export type NNameColumn20 = string;

/** stage7Field0: number */
export const stage7Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage7Field1: string */
export const stage7Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export const result0 = (value: unknown): number => {
  return roundDecimal(check.float(value, "net"), 4, "net");
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { l_orderkey: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { l_orderkey: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { o_custkey: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { o_custkey: reader.int() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(c_nationkey)");
  writer.int(check.int(fields.c_nationkey, "join(c_nationkey).c_nationkey"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { c_nationkey: reader.int() };
}

function writeExchange5Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(c_nationkey)");
  writer.int(check.int(fields.c_nationkey, "join(c_nationkey).c_nationkey"));
}

function readExchange5Key(reader: BinaryReader): Exchange5Key {
  return { c_nationkey: reader.int() };
}
