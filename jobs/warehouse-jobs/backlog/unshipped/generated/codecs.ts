// Generated from job.ts (98d419952f1709f2). Do not edit; run `millrace generate`.
import {
  check,
  is,
  isPromise,
  mismatch,
  unboxed,
  toScaled,
  fromScaled,
  exactDecimal,
  type BatchCells,
  type BinaryReader,
  type BinaryWriter,
  type ColumnLoop,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_orderdate: string;
};
type InputsLineitemValue = {
  l_orderkey: number;
  l_extendedprice: number;
  l_discount: number;
  l_shipdate: string;
};
type SideCustomerValue = {
  c_custkey: number;
  c_name: string;
  c_nationkey: number;
  c_mktsegment: string;
};
type V2 = string | number;
type V3 = {
  id: number;
  buyer: string;
  unshipped: number;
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

/** side.customer.key: number */
export const sideCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** side.customer.value: { c_custkey: number; c_name: string; c_nationkey: number; c_mktsegment: string } */
export const sideCustomerValue: RowDecoder<SideCustomerValue> = {
  read(reader) {
    return {
      c_custkey: reader.int(),
      c_name: reader.string(),
      c_nationkey: reader.int(),
      c_mktsegment: reader.string(),
    };
  },
};

/** K2: number */
export const k2: KeyCodec<number> = {
  write(writer, key) {
    writer.int(check.int(key, "K2"));
    return writer.length;
  },
  read(reader) {
    return reader.int();
  },
  readGroup(reader) {
    return reader.int();
  },
};

/** V2: string | number */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    writeV2(writer, value);
  },
  read(reader) {
    return readV2(reader);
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

/** inputsOrdersValueField0: number */
export const inputsOrdersValueField0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputsOrdersValueField1: number */
export const inputsOrdersValueField1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputsOrdersValueField2: string */
export const inputsOrdersValueField2: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "inputsOrdersValueField2");
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_orderdate: string } */
export const inputsOrdersValueColumns: ColumnLoop = {
  fields: [inputsOrdersValueField0, inputsOrdersValueField1, inputsOrdersValueField2],
  each(batch, map, ctx) {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      const returned = map(batch.start + place, {
        o_orderkey: unboxed(values0[slots0[place] as number] as number),
        o_custkey: unboxed(values1[slots1[place] as number] as number),
        o_orderdate: (values2[slots2[place] as number] as string),
      }, ctx);
      if (returned !== undefined && isPromise(returned)) return returned;
    }
    return undefined;
  },
};

/** inputsLineitemValueField0: number */
export const inputsLineitemValueField0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputsLineitemValueField1: number */
export const inputsLineitemValueField1: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "inputsLineitemValueField1");
  },
};

/** inputsLineitemValueField2: number */
export const inputsLineitemValueField2: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "inputsLineitemValueField2");
  },
};

/** inputsLineitemValueField3: string */
export const inputsLineitemValueField3: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "inputsLineitemValueField3");
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export const inputsLineitemValueColumns: ColumnLoop = {
  fields: [
    inputsLineitemValueField0,
    inputsLineitemValueField1,
    inputsLineitemValueField2,
    inputsLineitemValueField3,
  ],
  each(batch, map, ctx) {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    const { values: values3, slots: slots3 } = batch.columns[3] as BatchCells;
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      const returned = map(batch.start + place, {
        l_orderkey: unboxed(values0[slots0[place] as number] as number),
        l_extendedprice: (values1[slots1[place] as number] as number),
        l_discount: (values2[slots2[place] as number] as number),
        l_shipdate: (values3[slots3[place] as number] as string),
      }, ctx);
      if (returned !== undefined && isPromise(returned)) return returned;
    }
    return undefined;
  },
};

/** sideCustomerValueField0: number */
export const sideCustomerValueField0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** sideCustomerValueField1: string */
export const sideCustomerValueField1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** sideCustomerValueField2: number */
export const sideCustomerValueField2: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** sideCustomerValueField3: string */
export const sideCustomerValueField3: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** side.customer.value: { c_custkey: number; c_name: string; c_nationkey: number; c_mktsegment: string } */
export const sideCustomerValueColumns: ColumnLoop = {
  fields: [
    sideCustomerValueField0,
    sideCustomerValueField1,
    sideCustomerValueField2,
    sideCustomerValueField3,
  ],
  each(batch, map, ctx) {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    const { values: values3, slots: slots3 } = batch.columns[3] as BatchCells;
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      const returned = map(batch.start + place, {
        c_custkey: unboxed(values0[slots0[place] as number] as number),
        c_name: (values1.at(slots1[place] as number) as string),
        c_nationkey: unboxed(values2[slots2[place] as number] as number),
        c_mktsegment: (values3.at(slots3[place] as number) as string),
      }, ctx);
      if (returned !== undefined && isPromise(returned)) return returned;
    }
    return undefined;
  },
};

function optionOfV2(value: unknown): number {
  if (is.string(value)) return 0;
  if (is.float(value)) return 1;
  return mismatch(value, "V2", "string | number");
}

function writeV2(writer: BinaryWriter, value: unknown): void {
  const option = optionOfV2(value);
  writer.tag(option);
  switch (option) {
    case 0:
      writer.string(check.string(value, "V2"));
      break;
    default:
      writer.int(toScaled(check.float(value, "V2"), 4, "V2"));
      break;
  }
}

function readV2(reader: BinaryReader): V2 {
  switch (reader.tag()) {
    case 0:
      return reader.string();
    default:
      return fromScaled(reader.int(), 4);
  }
}
