// Generated from flow.ts (526283608afdcd14). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  exactDecimal,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsLineitemValue = {
  l_orderkey: number;
  l_linenumber: number;
  l_extendedprice: number;
  l_shipmode: string;
  l_comment: string;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_orderstatus: string;
  o_orderdate: string;
};
type V3 = {
  id: number;
  line: number;
  buyer: number;
  ordered: string;
  mode: string;
  gross: number;
  remark: string;
};
type Exchange0Key = {
  l_orderkey: number;
};
type Exchange0Value = {
  l_orderkey: number;
  l_linenumber: number;
  l_extendedprice: number;
  l_shipmode: string;
  l_comment: string;
};
type Exchange1Key = {
  l_orderkey: number;
};
type Exchange1Value = {
  o_custkey: number;
  o_orderdate: string;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_linenumber: number; l_extendedprice: number; l_shipmode: string; l_comment: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_linenumber: reader.int(),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_shipmode: reader.string(),
      l_comment: reader.string(),
    };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_orderstatus: string; o_orderdate: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return {
      o_orderkey: reader.int(),
      o_custkey: reader.int(),
      o_orderstatus: reader.string(),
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

/** V3: { id: number; line: number; buyer: number; ordered: string; mode: string; gross: number; remark: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.id, "output.id"));
    writer.int(check.int(fields.line, "output.line"));
    writer.int(check.int(fields.buyer, "output.buyer"));
    writer.string(check.day(fields.ordered, "output.ordered"));
    writer.string(check.string(fields.mode, "output.mode"));
    writer.decimal(toScaled(check.float(fields.gross, "output.gross"), 2, "output.gross"), 2);
    writer.string(check.string(fields.remark, "output.remark"));
  },
  read(reader) {
    return {
      id: reader.int(),
      line: reader.int(),
      buyer: reader.int(),
      ordered: check.day(reader.string(), "output.ordered"),
      mode: reader.string(),
      gross: exactDecimal(reader.float(), 2, "output.gross"),
      remark: reader.string(),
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

/** exchange0Value: { l_orderkey: number; l_linenumber: number; l_extendedprice: number; l_shipmode: string; l_comment: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
    writer.int(check.int(fields.l_linenumber, "join(l_orderkey).l_linenumber"));
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_orderkey).l_extendedprice"), 2, "join(l_orderkey).l_extendedprice"));
    writer.string(check.string(fields.l_shipmode, "join(l_orderkey).l_shipmode"));
    writer.string(check.string(fields.l_comment, "join(l_orderkey).l_comment"));
  },
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_linenumber: reader.int(),
      l_extendedprice: fromScaled(reader.int(), 2),
      l_shipmode: reader.string(),
      l_comment: reader.string(),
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

/** exchange1Value: { o_custkey: number; o_orderdate: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.o_custkey, "join(l_orderkey).o_custkey"));
    writer.string(check.string(fields.o_orderdate, "join(l_orderkey).o_orderdate"));
  },
  read(reader) {
    return { o_custkey: reader.int(), o_orderdate: reader.string() };
  },
};

export type LOrderkeyColumn0 = number;

export type LLinenumberColumn3 = number;

export type LExtendedpriceColumn5 = number;

export type LShipmodeColumn13 = string;

export type LCommentColumn14 = string;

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
    return reader.string();
  },
};

/** stage0Field4: string */
export const stage0Field4: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export type OOrderkeyColumn15 = number;

export type OCustkeyColumn16 = number;

export type OOrderstatusColumn17 = string;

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
    return reader.string();
  },
};

/** stage1Field3: string */
export const stage1Field3: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage1Field3");
  },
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
