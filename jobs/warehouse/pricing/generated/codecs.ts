// Generated from flow.ts. Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  roundDecimal,
  exactDecimal,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsLineitemValue = {
  l_quantity: number;
  l_extendedprice: number;
  l_discount: number;
  l_tax: number;
  l_returnflag: string;
  l_linestatus: string;
  l_shipdate: string;
};
type V3 = {
  flag: string;
  status: string;
  lines: number;
  units: number;
  gross: number;
  given_away: number;
  mean_tax: number;
};
type Exchange0Key = {
  lReturnflag_8: string;
  lLinestatus_9: string;
};
type Exchange0Value = {
  lines_14: number;
  units_15: number;
  gross_16: number;
  givenAway_17: number;
  meanTax_18: number;
  meanTax_18Error: number;
  meanTax_18Count: number;
};
type Exchange1Key = {
  lReturnflag_8: string;
  lLinestatus_9: string;
};
type Exchange1Value = {
  lines_14: number;
  units_15: number;
  gross_16: number;
  givenAway_17: number;
  meanTax_18: number;
};
type Exchange2Key = {
  lReturnflag_8: string;
  lLinestatus_9: string;
};
type Exchange2Value = {
  lines_14: number;
  units_15: number;
  gross_16: number;
  givenAway_17: number;
  meanTax_18: number;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_quantity: number; l_extendedprice: number; l_discount: number; l_tax: number; l_returnflag: string; l_linestatus: string; l_shipdate: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_quantity: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_discount"),
      l_tax: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_tax"),
      l_returnflag: reader.string(),
      l_linestatus: reader.string(),
      l_shipdate: check.day(reader.string(), "inputs.lineitem.value.l_shipdate"),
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

/** V3: { flag: string; status: string; lines: number; units: number; gross: number; given_away: number; mean_tax: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.string(check.string(fields.flag, "V3.flag"));
    writer.string(check.string(fields.status, "V3.status"));
    writer.int(check.int(fields.lines, "V3.lines"));
    writer.decimal(toScaled(check.float(fields.units, "V3.units"), 2, "V3.units"), 2);
    writer.decimal(toScaled(check.float(fields.gross, "V3.gross"), 2, "V3.gross"), 2);
    writer.decimal(toScaled(check.float(fields.given_away, "V3.given_away"), 4, "V3.given_away"), 4);
    writer.float(check.float(fields.mean_tax, "V3.mean_tax"));
  },
  read(reader) {
    return {
      flag: reader.string(),
      status: reader.string(),
      lines: reader.int(),
      units: exactDecimal(reader.float(), 2, "V3.units"),
      gross: exactDecimal(reader.float(), 2, "V3.gross"),
      given_away: exactDecimal(reader.float(), 4, "V3.given_away"),
      mean_tax: reader.float(),
    };
  },
};

/** exchange0Key: { lReturnflag_8: string; lLinestatus_9: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "lReturnflag_8" | "lLinestatus_9">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange0Key");
    writer.keyString(check.string(fields.lReturnflag_8, "exchange0Key.lReturnflag_8"));
    writer.keyString(check.string(fields.lLinestatus_9, "exchange0Key.lLinestatus_9"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
  readGroup(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
};

/** exchange0Value: { lines_14: number; units_15: number; gross_16: number; givenAway_17: number; meanTax_18: number; meanTax_18Error: number; meanTax_18Count: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.lines_14, "exchange0Value.lines_14"));
    writer.int(check.int(fields.units_15, "exchange0Value.units_15"));
    writer.int(check.int(fields.gross_16, "exchange0Value.gross_16"));
    writer.int(check.int(fields.givenAway_17, "exchange0Value.givenAway_17"));
    writer.float(check.float(fields.meanTax_18, "exchange0Value.meanTax_18"));
    writer.float(check.float(fields.meanTax_18Error, "exchange0Value.meanTax_18Error"));
    writer.int(check.int(fields.meanTax_18Count, "exchange0Value.meanTax_18Count"));
  },
  read(reader) {
    return {
      lines_14: reader.int(),
      units_15: reader.int(),
      gross_16: reader.int(),
      givenAway_17: reader.int(),
      meanTax_18: reader.float(),
      meanTax_18Error: reader.float(),
      meanTax_18Count: reader.int(),
    };
  },
};

/** exchange0Value: { lines_14: number; units_15: number; gross_16: number; givenAway_17: number; meanTax_18: number; meanTax_18Error: number; meanTax_18Count: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 7,
  store(slots, at, value) {
    const parts = check.object(value, "exchange0Value");
    slots[at] = check.int(parts.lines_14, "exchange0Value.lines_14");
    slots[at + 1] = check.int(parts.units_15, "exchange0Value.units_15");
    slots[at + 2] = check.int(parts.gross_16, "exchange0Value.gross_16");
    slots[at + 3] = check.int(parts.givenAway_17, "exchange0Value.givenAway_17");
    slots[at + 4] = check.float(parts.meanTax_18, "exchange0Value.meanTax_18");
    slots[at + 5] = check.float(parts.meanTax_18Error, "exchange0Value.meanTax_18Error");
    slots[at + 6] = check.int(parts.meanTax_18Count, "exchange0Value.meanTax_18Count");
  },
  load(slots, at) {
    return {
      lines_14: slots[at] as number,
      units_15: slots[at + 1] as number,
      gross_16: slots[at + 2] as number,
      givenAway_17: slots[at + 3] as number,
      meanTax_18: slots[at + 4] as number,
      meanTax_18Error: slots[at + 5] as number,
      meanTax_18Count: slots[at + 6] as number,
    };
  },
};

/** exchange1Key: { lReturnflag_8: string; lLinestatus_9: string } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "lReturnflag_8" | "lLinestatus_9">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange1Key");
    writer.keyString(check.string(fields.lReturnflag_8, "exchange1Key.lReturnflag_8"));
    writer.keyString(check.string(fields.lLinestatus_9, "exchange1Key.lLinestatus_9"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
  readGroup(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
};

/** exchange1Value: { lines_14: number; units_15: number; gross_16: number; givenAway_17: number; meanTax_18: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.int(check.int(fields.lines_14, "exchange1Value.lines_14"));
    writer.int(toScaled(check.float(fields.units_15, "exchange1Value.units_15"), 2, "exchange1Value.units_15"));
    writer.int(toScaled(check.float(fields.gross_16, "exchange1Value.gross_16"), 2, "exchange1Value.gross_16"));
    writer.int(toScaled(check.float(fields.givenAway_17, "exchange1Value.givenAway_17"), 4, "exchange1Value.givenAway_17"));
    writer.float(check.float(fields.meanTax_18, "exchange1Value.meanTax_18"));
  },
  read(reader) {
    return {
      lines_14: reader.int(),
      units_15: fromScaled(reader.int(), 2),
      gross_16: fromScaled(reader.int(), 2),
      givenAway_17: fromScaled(reader.int(), 4),
      meanTax_18: reader.float(),
    };
  },
};

/** exchange2Key: { lReturnflag_8: string; lLinestatus_9: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "lReturnflag_8" | "lLinestatus_9">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange2Key");
    writer.keyString(check.string(fields.lReturnflag_8, "exchange2Key.lReturnflag_8"));
    writer.keyString(check.string(fields.lLinestatus_9, "exchange2Key.lLinestatus_9"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
  readGroup(reader) {
    const lReturnflag8Field = reader.keyString();
    const lLinestatus9Field = reader.keyString();
    return { lReturnflag_8: lReturnflag8Field, lLinestatus_9: lLinestatus9Field };
  },
};

/** exchange2Value: { lines_14: number; units_15: number; gross_16: number; givenAway_17: number; meanTax_18: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.int(check.int(fields.lines_14, "exchange2Value.lines_14"));
    writer.int(toScaled(check.float(fields.units_15, "exchange2Value.units_15"), 2, "exchange2Value.units_15"));
    writer.int(toScaled(check.float(fields.gross_16, "exchange2Value.gross_16"), 2, "exchange2Value.gross_16"));
    writer.int(toScaled(check.float(fields.givenAway_17, "exchange2Value.givenAway_17"), 4, "exchange2Value.givenAway_17"));
    writer.float(check.float(fields.meanTax_18, "exchange2Value.meanTax_18"));
  },
  read(reader) {
    return {
      lines_14: reader.int(),
      units_15: fromScaled(reader.int(), 2),
      gross_16: fromScaled(reader.int(), 2),
      givenAway_17: fromScaled(reader.int(), 4),
      meanTax_18: reader.float(),
    };
  },
};

export type LQuantityColumn4 = number;

export type LExtendedpriceColumn5 = number;

export type LDiscountColumn6 = number;

export type LTaxColumn7 = number;

export type LReturnflagColumn8 = string;

export type LLinestatusColumn9 = string;

export type LShipdateColumn10 = string;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field0");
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

/** stage0Field3: number */
export const stage0Field3: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field3");
  },
};

/** stage0Field4: string */
export const stage0Field4: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** stage0Field5: string */
export const stage0Field5: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** stage0Field6: string */
export const stage0Field6: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage0Field6");
  },
};

export const result0 = (value: unknown): number => {
  return roundDecimal(check.float(value, "saving"), 4, "saving");
};
