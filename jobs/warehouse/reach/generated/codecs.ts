// Generated from flow.ts (93534b7f4f284542). Do not edit; run `millrace generate`.
import {
  check,
  exactDecimal,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsLineitemValue = {
  l_suppkey: number;
  l_quantity: number;
  l_shipdate: string;
  l_shipmode: string;
};
type V3 = {
  mode: string;
  suppliers: number;
  median_units: number;
};
type Exchange0Key = {
  l_shipmode: string;
  counted: number;
};
type Exchange0Value = {
  weight: number;
};
type Exchange1Key = {
  l_shipmode: string;
  part: number;
  ranked: number;
};
type Exchange1Value = {
  suppliers_15: number;
  medianUnits_16Count: number;
  weight: number;
};
type Exchange2Key = {
  l_shipmode: string;
};
type Exchange2Value = {
  suppliers: number;
  median_units: number;
};
type Exchange3Key = {
  l_shipmode: string;
};
type Exchange3Value = {
  suppliers: number;
  median_units: number;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_suppkey: number; l_quantity: number; l_shipdate: string; l_shipmode: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_suppkey: reader.int(),
      l_quantity: exactDecimal(reader.float(), 2, "lineitem.l_quantity"),
      l_shipdate: check.day(reader.string(), "lineitem.l_shipdate"),
      l_shipmode: reader.string(),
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

/** V3: { mode: string; suppliers: number; median_units: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.mode, "output.mode"));
    writer.int(check.int(fields.suppliers, "output.suppliers"));
    writer.float(check.float(fields.median_units, "output.median_units"));
  },
  read(reader) {
    return { mode: reader.string(), suppliers: reader.int(), median_units: reader.float() };
  },
};

/** exchange0Key: { l_shipmode: string; counted: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "l_shipmode" | "counted">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(mode).aggregate");
    writer.keyString(check.string(fields.l_shipmode, "groupBy(mode).aggregate.l_shipmode"));
    writer.int(check.int(fields.counted, "groupBy(mode).aggregate.counted"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lShipmodeField = reader.keyString();
    const countedField = reader.int();
    return { l_shipmode: lShipmodeField, counted: countedField };
  },
  readGroup(reader) {
    const lShipmodeField = reader.keyString();
    const countedField = reader.int();
    return { l_shipmode: lShipmodeField, counted: countedField };
  },
};

/** exchange0Value: { weight: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(mode).aggregate");
    writer.int(check.int(fields.weight, "groupBy(mode).aggregate.weight"));
  },
  read(reader) {
    return { weight: reader.int() };
  },
};

/** exchange0Value: { weight: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(mode).aggregate");
    slots[at] = check.int(parts.weight, "groupBy(mode).aggregate.weight");
  },
  load(slots, at) {
    return { weight: slots[at] as number };
  },
};

/** exchange1Key: { l_shipmode: string; part: number; ranked: number } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "l_shipmode">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(mode).aggregate");
    writer.keyString(check.string(fields.l_shipmode, "groupBy(mode).aggregate.l_shipmode"));
    const groupEnd = writer.length;
    writer.int(check.int(fields.part, "groupBy(mode).aggregate.part"));
    writer.keyFloat(check.float(fields.ranked, "groupBy(mode).aggregate.ranked"));
    return groupEnd;
  },
  read(reader) {
    const lShipmodeField = reader.keyString();
    const partField = reader.int();
    const rankedField = reader.keyFloat();
    return { l_shipmode: lShipmodeField, part: partField, ranked: rankedField };
  },
  readGroup(reader) {
    const lShipmodeField = reader.keyString();
    return { l_shipmode: lShipmodeField };
  },
};

/** exchange1Value: { suppliers_15: number; medianUnits_16Count: number; weight: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(mode).aggregate");
    writer.int(check.int(fields.suppliers_15, "groupBy(mode).aggregate.suppliers_15"));
    writer.int(check.int(fields.medianUnits_16Count, "groupBy(mode).aggregate.medianUnits_16Count"));
    writer.int(check.int(fields.weight, "groupBy(mode).aggregate.weight"));
  },
  read(reader) {
    return {
      suppliers_15: reader.int(),
      medianUnits_16Count: reader.int(),
      weight: reader.int(),
    };
  },
};

/** exchange1Value: { suppliers_15: number; medianUnits_16Count: number; weight: number } */
export const exchange1Numbers: NumberCodec<Exchange1Value> = {
  width: 3,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(mode).aggregate");
    slots[at] = check.int(parts.suppliers_15, "groupBy(mode).aggregate.suppliers_15");
    slots[at + 1] = check.int(parts.medianUnits_16Count, "groupBy(mode).aggregate.medianUnits_16Count");
    slots[at + 2] = check.int(parts.weight, "groupBy(mode).aggregate.weight");
  },
  load(slots, at) {
    return {
      suppliers_15: slots[at] as number,
      medianUnits_16Count: slots[at + 1] as number,
      weight: slots[at + 2] as number,
    };
  },
};

/** exchange2Key: { l_shipmode: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "l_shipmode">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(mode)");
    writer.keyString(check.string(fields.l_shipmode, "sortBy(mode).l_shipmode"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lShipmodeField = reader.keyString();
    return { l_shipmode: lShipmodeField };
  },
  readGroup(reader) {
    const lShipmodeField = reader.keyString();
    return { l_shipmode: lShipmodeField };
  },
};

/** exchange2Value: { suppliers: number; median_units: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(mode)");
    writer.int(check.int(fields.suppliers, "sortBy(mode).suppliers"));
    writer.float(check.float(fields.median_units, "sortBy(mode).median_units"));
  },
  read(reader) {
    return { suppliers: reader.int(), median_units: reader.float() };
  },
};

/** exchange3Key: { l_shipmode: string } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "l_shipmode">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(mode)");
    writer.keyString(check.string(fields.l_shipmode, "sortBy(mode).l_shipmode"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lShipmodeField = reader.keyString();
    return { l_shipmode: lShipmodeField };
  },
  readGroup(reader) {
    const lShipmodeField = reader.keyString();
    return { l_shipmode: lShipmodeField };
  },
};

/** exchange3Value: { suppliers: number; median_units: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(mode)");
    writer.int(check.int(fields.suppliers, "sortBy(mode).suppliers"));
    writer.float(check.float(fields.median_units, "sortBy(mode).median_units"));
  },
  read(reader) {
    return { suppliers: reader.int(), median_units: reader.float() };
  },
};

export type LSuppkeyColumn2 = number;

export type LQuantityColumn4 = number;

export type LShipdateColumn10 = string;

export type LShipmodeColumn13 = string;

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
