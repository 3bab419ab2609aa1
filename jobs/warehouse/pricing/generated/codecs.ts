// Generated from flow.ts (de7fd99cbbe7c475). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  roundDecimal,
  exactDecimal,
  wideToScaled,
  wideFromScaled,
  roundWide,
  exactWide,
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
  given_away: string;
  mean_tax: number;
};
type Exchange0Key = {
  l_returnflag: string;
  l_linestatus: string;
};
type Exchange0Value = {
  lines_16: number;
  units_17: number;
  gross_18: number;
  givenAway_19: number;
  givenAway_19High: number;
  meanTax_20: number;
  meanTax_20Error: number;
  meanTax_20Count: number;
};
type Exchange1Key = {
  l_returnflag: string;
  l_linestatus: string;
};
type Exchange1Value = {
  lines: number;
  units: number;
  gross: number;
  given_away: string;
  mean_tax: number;
};
type Exchange2Key = {
  l_returnflag: string;
  l_linestatus: string;
};
type Exchange2Value = {
  lines: number;
  units: number;
  gross: number;
  given_away: string;
  mean_tax: number;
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
      l_quantity: exactDecimal(reader.float(), 2, "lineitem.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "lineitem.l_discount"),
      l_tax: exactDecimal(reader.float(), 2, "lineitem.l_tax"),
      l_returnflag: reader.string(),
      l_linestatus: reader.string(),
      l_shipdate: check.day(reader.string(), "lineitem.l_shipdate"),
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

/** V3: { flag: string; status: string; lines: number; units: number; gross: number; given_away: string; mean_tax: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.flag, "output.flag"));
    writer.string(check.string(fields.status, "output.status"));
    writer.int(check.int(fields.lines, "output.lines"));
    writer.decimal(toScaled(check.float(fields.units, "output.units"), 2, "output.units"), 2);
    writer.decimal(toScaled(check.float(fields.gross, "output.gross"), 2, "output.gross"), 2);
    writer.string(roundWide(check.string(fields.given_away, "output.given_away"), 4, "output.given_away"));
    writer.float(check.float(fields.mean_tax, "output.mean_tax"));
  },
  read(reader) {
    return {
      flag: reader.string(),
      status: reader.string(),
      lines: reader.int(),
      units: exactDecimal(reader.float(), 2, "output.units"),
      gross: exactDecimal(reader.float(), 2, "output.gross"),
      given_away: exactWide(reader.string(), 4, "output.given_away"),
      mean_tax: reader.float(),
    };
  },
};

/** exchange0Key: { l_returnflag: string; l_linestatus: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "l_returnflag" | "l_linestatus">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(flag, status).aggregate");
    writer.keyString(check.string(fields.l_returnflag, "groupBy(flag, status).aggregate.l_returnflag"));
    writer.keyString(check.string(fields.l_linestatus, "groupBy(flag, status).aggregate.l_linestatus"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
  readGroup(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
};

/** exchange0Value: { lines_16: number; units_17: number; gross_18: number; givenAway_19: number; givenAway_19High: number; meanTax_20: number; meanTax_20Error: number; meanTax_20Count: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(flag, status).aggregate");
    writer.int(check.int(fields.lines_16, "groupBy(flag, status).aggregate.lines_16"));
    writer.int(check.int(fields.units_17, "groupBy(flag, status).aggregate.units_17"));
    writer.int(check.int(fields.gross_18, "groupBy(flag, status).aggregate.gross_18"));
    writer.int(check.int(fields.givenAway_19, "groupBy(flag, status).aggregate.givenAway_19"));
    writer.int(check.int(fields.givenAway_19High, "groupBy(flag, status).aggregate.givenAway_19High"));
    writer.float(check.float(fields.meanTax_20, "groupBy(flag, status).aggregate.meanTax_20"));
    writer.float(check.float(fields.meanTax_20Error, "groupBy(flag, status).aggregate.meanTax_20Error"));
    writer.int(check.int(fields.meanTax_20Count, "groupBy(flag, status).aggregate.meanTax_20Count"));
  },
  read(reader) {
    return {
      lines_16: reader.int(),
      units_17: reader.int(),
      gross_18: reader.int(),
      givenAway_19: reader.int(),
      givenAway_19High: reader.int(),
      meanTax_20: reader.float(),
      meanTax_20Error: reader.float(),
      meanTax_20Count: reader.int(),
    };
  },
};

/** exchange0Value: { lines_16: number; units_17: number; gross_18: number; givenAway_19: number; givenAway_19High: number; meanTax_20: number; meanTax_20Error: number; meanTax_20Count: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 8,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(flag, status).aggregate");
    slots[at] = check.int(parts.lines_16, "groupBy(flag, status).aggregate.lines_16");
    slots[at + 1] = check.int(parts.units_17, "groupBy(flag, status).aggregate.units_17");
    slots[at + 2] = check.int(parts.gross_18, "groupBy(flag, status).aggregate.gross_18");
    slots[at + 3] = check.int(parts.givenAway_19, "groupBy(flag, status).aggregate.givenAway_19");
    slots[at + 4] = check.int(parts.givenAway_19High, "groupBy(flag, status).aggregate.givenAway_19High");
    slots[at + 5] = check.float(parts.meanTax_20, "groupBy(flag, status).aggregate.meanTax_20");
    slots[at + 6] = check.float(parts.meanTax_20Error, "groupBy(flag, status).aggregate.meanTax_20Error");
    slots[at + 7] = check.int(parts.meanTax_20Count, "groupBy(flag, status).aggregate.meanTax_20Count");
  },
  load(slots, at) {
    return {
      lines_16: slots[at] as number,
      units_17: slots[at + 1] as number,
      gross_18: slots[at + 2] as number,
      givenAway_19: slots[at + 3] as number,
      givenAway_19High: slots[at + 4] as number,
      meanTax_20: slots[at + 5] as number,
      meanTax_20Error: slots[at + 6] as number,
      meanTax_20Count: slots[at + 7] as number,
    };
  },
};

/** exchange1Key: { l_returnflag: string; l_linestatus: string } */
export const exchange1Key: KeyCodec<Exchange1Key, Pick<Exchange1Key, "l_returnflag" | "l_linestatus">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(flag, status)");
    writer.keyString(check.string(fields.l_returnflag, "sortBy(flag, status).l_returnflag"));
    writer.keyString(check.string(fields.l_linestatus, "sortBy(flag, status).l_linestatus"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
  readGroup(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
};

/** exchange1Value: { lines: number; units: number; gross: number; given_away: string; mean_tax: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(flag, status)");
    writer.int(check.int(fields.lines, "sortBy(flag, status).lines"));
    writer.int(toScaled(check.float(fields.units, "sortBy(flag, status).units"), 2, "sortBy(flag, status).units"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(flag, status).gross"), 2, "sortBy(flag, status).gross"));
    writer.bigint(wideToScaled(check.string(fields.given_away, "sortBy(flag, status).given_away"), 4, "sortBy(flag, status).given_away"));
    writer.float(check.float(fields.mean_tax, "sortBy(flag, status).mean_tax"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      units: fromScaled(reader.int(), 2),
      gross: fromScaled(reader.int(), 2),
      given_away: wideFromScaled(reader.bigint(), 4),
      mean_tax: reader.float(),
    };
  },
};

/** exchange2Key: { l_returnflag: string; l_linestatus: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "l_returnflag" | "l_linestatus">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(flag, status)");
    writer.keyString(check.string(fields.l_returnflag, "sortBy(flag, status).l_returnflag"));
    writer.keyString(check.string(fields.l_linestatus, "sortBy(flag, status).l_linestatus"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
  readGroup(reader) {
    const lReturnflagField = reader.keyString();
    const lLinestatusField = reader.keyString();
    return { l_returnflag: lReturnflagField, l_linestatus: lLinestatusField };
  },
};

/** exchange2Value: { lines: number; units: number; gross: number; given_away: string; mean_tax: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(flag, status)");
    writer.int(check.int(fields.lines, "sortBy(flag, status).lines"));
    writer.int(toScaled(check.float(fields.units, "sortBy(flag, status).units"), 2, "sortBy(flag, status).units"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(flag, status).gross"), 2, "sortBy(flag, status).gross"));
    writer.bigint(wideToScaled(check.string(fields.given_away, "sortBy(flag, status).given_away"), 4, "sortBy(flag, status).given_away"));
    writer.float(check.float(fields.mean_tax, "sortBy(flag, status).mean_tax"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      units: fromScaled(reader.int(), 2),
      gross: fromScaled(reader.int(), 2),
      given_away: wideFromScaled(reader.bigint(), 4),
      mean_tax: reader.float(),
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
