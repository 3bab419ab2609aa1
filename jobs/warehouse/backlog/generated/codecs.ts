// Generated from flow.ts. Do not edit; run `millrace generate`.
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
  oCustkey_21: number;
};
type Exchange0Value = {
  oOrderkey_16: number;
};
type Exchange1Key = {
  oCustkey_21: number;
};
type Exchange1Value = {
  cName_1: string;
};
type Exchange2Key = {
  lOrderkey_29: number;
};
type Exchange2Value = {
  lOrderkey_3: number;
  lExtendedprice_8: number;
  lDiscount_9: number;
};
type Exchange3Key = {
  lOrderkey_29: number;
};
type Exchange3Value = {
  cName_27: string;
};
type Exchange4Key = {
  lOrderkey_30: number;
  cName_47: string;
};
type Exchange4Value = {
  unshipped_50: number;
};
type Exchange5Key = {
  all: number;
  unshipped_50: number;
  lOrderkey_30: number;
};
type Exchange5Value = {
  cName_47: string;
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
      l_extendedprice: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_discount"),
      l_shipdate: check.day(reader.string(), "inputs.lineitem.value.l_shipdate"),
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
      o_orderdate: check.day(reader.string(), "inputs.orders.value.o_orderdate"),
    };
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

/** V3: { id: number; buyer: string; unshipped: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.id, "V3.id"));
    writer.string(check.string(fields.buyer, "V3.buyer"));
    writer.decimal(toScaled(check.float(fields.unshipped, "V3.unshipped"), 4, "V3.unshipped"), 4);
  },
  read(reader) {
    return {
      id: reader.int(),
      buyer: reader.string(),
      unshipped: exactDecimal(reader.float(), 4, "V3.unshipped"),
    };
  },
};

/** exchange0Key: { oCustkey_21: number } | null */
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

/** exchange0Value: { oOrderkey_16: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.oOrderkey_16, "exchange0Value.oOrderkey_16"));
  },
  read(reader) {
    return { oOrderkey_16: reader.int() };
  },
};

/** exchange1Key: { oCustkey_21: number } | null */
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

/** exchange1Value: { cName_1: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.string(check.string(fields.cName_1, "exchange1Value.cName_1"));
  },
  read(reader) {
    return { cName_1: reader.string() };
  },
};

/** exchange2Key: { lOrderkey_29: number } | null */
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

/** exchange2Value: { lOrderkey_3: number; lExtendedprice_8: number; lDiscount_9: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.int(check.int(fields.lOrderkey_3, "exchange2Value.lOrderkey_3"));
    writer.int(toScaled(check.float(fields.lExtendedprice_8, "exchange2Value.lExtendedprice_8"), 2, "exchange2Value.lExtendedprice_8"));
    writer.int(toScaled(check.float(fields.lDiscount_9, "exchange2Value.lDiscount_9"), 2, "exchange2Value.lDiscount_9"));
  },
  read(reader) {
    return {
      lOrderkey_3: reader.int(),
      lExtendedprice_8: fromScaled(reader.int(), 2),
      lDiscount_9: fromScaled(reader.int(), 2),
    };
  },
};

/** exchange3Key: { lOrderkey_29: number } | null */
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

/** exchange3Value: { cName_27: string } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange3Value");
    writer.string(check.string(fields.cName_27, "exchange3Value.cName_27"));
  },
  read(reader) {
    return { cName_27: reader.string() };
  },
};

/** exchange4Key: { lOrderkey_30: number; cName_47: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "lOrderkey_30" | "cName_47">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange4Key");
    writer.int(check.int(fields.lOrderkey_30, "exchange4Key.lOrderkey_30"));
    writer.keyString(check.string(fields.cName_47, "exchange4Key.cName_47"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lOrderkey30Field = reader.int();
    const cName47Field = reader.keyString();
    return { lOrderkey_30: lOrderkey30Field, cName_47: cName47Field };
  },
  readGroup(reader) {
    const lOrderkey30Field = reader.int();
    const cName47Field = reader.keyString();
    return { lOrderkey_30: lOrderkey30Field, cName_47: cName47Field };
  },
};

/** exchange4Value: { unshipped_50: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange4Value");
    writer.int(check.int(fields.unshipped_50, "exchange4Value.unshipped_50"));
  },
  read(reader) {
    return { unshipped_50: reader.int() };
  },
};

/** exchange4Value: { unshipped_50: number } */
export const exchange4Numbers: NumberCodec<Exchange4Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "exchange4Value");
    slots[at] = check.int(parts.unshipped_50, "exchange4Value.unshipped_50");
  },
  load(slots, at) {
    return { unshipped_50: slots[at] as number };
  },
};

/** exchange5Key: { all: number; unshipped_50: number; lOrderkey_30: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange5Key");
    writer.int(check.int(fields.all, "exchange5Key.all"));
    const groupEnd = writer.length;
    const unshipped50Start = writer.length;
    writer.int(toScaled(check.float(fields.unshipped_50, "exchange5Key.unshipped_50"), 4, "exchange5Key.unshipped_50"));
    writer.invert(unshipped50Start);
    writer.int(check.int(fields.lOrderkey_30, "exchange5Key.lOrderkey_30"));
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const unshipped50Field = fromScaled(reader.int(), 4);
    reader.invert();
    const lOrderkey30Field = reader.int();
    return { all: allField, unshipped_50: unshipped50Field, lOrderkey_30: lOrderkey30Field };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange5Value: { cName_47: string } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange5Value");
    writer.string(check.string(fields.cName_47, "exchange5Value.cName_47"));
  },
  read(reader) {
    return { cName_47: reader.string() };
  },
};

export type LOrderkeyColumn3 = number;

export type LExtendedpriceColumn8 = number;

export type LDiscountColumn9 = number;

export type LShipdateColumn13 = string;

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

export type OOrderkeyColumn16 = number;

export type OCustkeyColumn17 = number;

export type OOrderdateColumn19 = string;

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

export type CMktsegmentColumn2 = string;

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
  const fields = check.object(value, "exchange0Key");
  writer.int(check.int(fields.oCustkey_21, "exchange0Key.oCustkey_21"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { oCustkey_21: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.int(check.int(fields.oCustkey_21, "exchange1Key.oCustkey_21"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { oCustkey_21: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange2Key");
  writer.int(check.int(fields.lOrderkey_29, "exchange2Key.lOrderkey_29"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { lOrderkey_29: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange3Key");
  writer.int(check.int(fields.lOrderkey_29, "exchange3Key.lOrderkey_29"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { lOrderkey_29: reader.int() };
}
