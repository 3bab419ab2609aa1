// Generated from flow.ts (6261c4658691986e). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  exactDecimal,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_totalprice: number;
  o_orderdate: string;
};
type V3 = {
  buyer: number;
  id: number;
  ordered: string;
  total: number;
};
type Exchange0Key = {
  o_custkey: number;
  o_totalprice: number;
  o_orderkey: number;
};
type Exchange0Value = {
  o_orderdate: string;
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_totalprice: number; o_orderdate: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return {
      o_orderkey: reader.int(),
      o_custkey: reader.int(),
      o_totalprice: exactDecimal(reader.float(), 2, "orders.o_totalprice"),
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

/** V3: { buyer: number; id: number; ordered: string; total: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.buyer, "output.buyer"));
    writer.int(check.int(fields.id, "output.id"));
    writer.string(check.day(fields.ordered, "output.ordered"));
    writer.decimal(toScaled(check.float(fields.total, "output.total"), 2, "output.total"), 2);
  },
  read(reader) {
    return {
      buyer: reader.int(),
      id: reader.int(),
      ordered: check.day(reader.string(), "output.ordered"),
      total: exactDecimal(reader.float(), 2, "output.total"),
    };
  },
};

/** exchange0Key: { o_custkey: number; o_totalprice: number; o_orderkey: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "o_custkey">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(buyer).top(3)");
    writer.int(check.int(fields.o_custkey, "groupBy(buyer).top(3).o_custkey"));
    const groupEnd = writer.length;
    const oTotalpriceStart = writer.length;
    writer.int(toScaled(check.float(fields.o_totalprice, "groupBy(buyer).top(3).o_totalprice"), 2, "groupBy(buyer).top(3).o_totalprice"));
    writer.invert(oTotalpriceStart);
    writer.int(check.int(fields.o_orderkey, "groupBy(buyer).top(3).o_orderkey"));
    return groupEnd;
  },
  read(reader) {
    const oCustkeyField = reader.int();
    reader.invert();
    const oTotalpriceField = fromScaled(reader.int(), 2);
    reader.invert();
    const oOrderkeyField = reader.int();
    return {
      o_custkey: oCustkeyField,
      o_totalprice: oTotalpriceField,
      o_orderkey: oOrderkeyField,
    };
  },
  readGroup(reader) {
    const oCustkeyField = reader.int();
    return { o_custkey: oCustkeyField };
  },
};

/** exchange0Value: { o_orderdate: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(buyer).top(3)");
    writer.string(check.string(fields.o_orderdate, "groupBy(buyer).top(3).o_orderdate"));
  },
  read(reader) {
    return { o_orderdate: reader.string() };
  },
};

export type OOrderkeyColumn0 = number;

export type OCustkeyColumn1 = number;

export type OTotalpriceColumn3 = number;

export type OOrderdateColumn4 = string;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage0Field1: number */
export const stage0Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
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
