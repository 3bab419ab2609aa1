// Generated from flow.ts. Do not edit; run `millrace generate`.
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
  lOrderkey_18: number;
};
type Exchange0Value = {
  lOrderkey_0: number;
  lLinenumber_3: number;
  lExtendedprice_5: number;
  lShipmode_11: string;
  lComment_12: string;
};
type Exchange1Key = {
  lOrderkey_18: number;
};
type Exchange1Value = {
  oCustkey_14: number;
  oOrderdate_16: string;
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
      l_extendedprice: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_extendedprice"),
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

/** V3: { id: number; line: number; buyer: number; ordered: string; mode: string; gross: number; remark: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.id, "V3.id"));
    writer.int(check.int(fields.line, "V3.line"));
    writer.int(check.int(fields.buyer, "V3.buyer"));
    writer.string(check.day(fields.ordered, "V3.ordered"));
    writer.string(check.string(fields.mode, "V3.mode"));
    writer.decimal(toScaled(check.float(fields.gross, "V3.gross"), 2, "V3.gross"), 2);
    writer.string(check.string(fields.remark, "V3.remark"));
  },
  read(reader) {
    return {
      id: reader.int(),
      line: reader.int(),
      buyer: reader.int(),
      ordered: check.day(reader.string(), "V3.ordered"),
      mode: reader.string(),
      gross: exactDecimal(reader.float(), 2, "V3.gross"),
      remark: reader.string(),
    };
  },
};

/** exchange0Key: { lOrderkey_18: number } | null */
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

/** exchange0Value: { lOrderkey_0: number; lLinenumber_3: number; lExtendedprice_5: number; lShipmode_11: string; lComment_12: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.lOrderkey_0, "exchange0Value.lOrderkey_0"));
    writer.int(check.int(fields.lLinenumber_3, "exchange0Value.lLinenumber_3"));
    writer.int(toScaled(check.float(fields.lExtendedprice_5, "exchange0Value.lExtendedprice_5"), 2, "exchange0Value.lExtendedprice_5"));
    writer.string(check.string(fields.lShipmode_11, "exchange0Value.lShipmode_11"));
    writer.string(check.string(fields.lComment_12, "exchange0Value.lComment_12"));
  },
  read(reader) {
    return {
      lOrderkey_0: reader.int(),
      lLinenumber_3: reader.int(),
      lExtendedprice_5: fromScaled(reader.int(), 2),
      lShipmode_11: reader.string(),
      lComment_12: reader.string(),
    };
  },
};

/** exchange1Key: { lOrderkey_18: number } | null */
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

/** exchange1Value: { oCustkey_14: number; oOrderdate_16: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.int(check.int(fields.oCustkey_14, "exchange1Value.oCustkey_14"));
    writer.string(check.day(fields.oOrderdate_16, "exchange1Value.oOrderdate_16"));
  },
  read(reader) {
    return { oCustkey_14: reader.int(), oOrderdate_16: reader.string() };
  },
};

export type LOrderkeyColumn0 = number;

export type LLinenumberColumn3 = number;

export type LExtendedpriceColumn5 = number;

export type LShipmodeColumn11 = string;

export type LCommentColumn12 = string;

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

export type OOrderkeyColumn13 = number;

export type OCustkeyColumn14 = number;

export type OOrderstatusColumn15 = string;

export type OOrderdateColumn16 = string;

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
  const fields = check.object(value, "exchange0Key");
  writer.int(check.int(fields.lOrderkey_18, "exchange0Key.lOrderkey_18"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { lOrderkey_18: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.int(check.int(fields.lOrderkey_18, "exchange1Key.lOrderkey_18"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { lOrderkey_18: reader.int() };
}
