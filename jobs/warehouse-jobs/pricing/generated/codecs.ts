// Generated from job.ts (473719dc18f87629). Do not edit; run `millrace generate`.
import {
  check,
  isPromise,
  toScaled,
  fromScaled,
  exactDecimal,
  type BatchCells,
  type ColumnLoop,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V1 = {
  l_quantity: number;
  l_extendedprice: number;
  l_discount: number;
  l_tax: number;
  l_returnflag: string;
  l_linestatus: string;
  l_shipdate: string;
};
type K2 = {
  flag: string;
  status: string;
};
type V2 = {
  lines: number;
  units: number;
  gross: number;
  given_away: number;
  tax: number;
};
type K3 = {
  flag: string;
  status: string;
};
type V3 = {
  lines: number;
  units: number;
  gross: number;
  given_away: number;
  mean_tax: number;
};

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { l_quantity: number; l_extendedprice: number; l_discount: number; l_tax: number; l_returnflag: string; l_linestatus: string; l_shipdate: string } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return {
      l_quantity: exactDecimal(reader.float(), 2, "V1.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "V1.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "V1.l_discount"),
      l_tax: exactDecimal(reader.float(), 2, "V1.l_tax"),
      l_returnflag: reader.string(),
      l_linestatus: reader.string(),
      l_shipdate: check.day(reader.string(), "V1.l_shipdate"),
    };
  },
};

/** K2: { flag: string; status: string } */
export const k2: KeyCodec<K2> = {
  write(writer, key) {
    const fields = check.object(key, "K2");
    writer.keyString(check.string(fields.flag, "K2.flag"));
    writer.keyString(check.string(fields.status, "K2.status"));
    return writer.length;
  },
  read(reader) {
    return { flag: reader.keyString(), status: reader.keyString() };
  },
  readGroup(reader) {
    return { flag: reader.keyString(), status: reader.keyString() };
  },
};

/** V2: { lines: number; units: number; gross: number; given_away: number; tax: number } */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    const fields = check.object(value, "V2");
    writer.int(check.int(fields.lines, "V2.lines"));
    writer.int(toScaled(check.float(fields.units, "V2.units"), 2, "V2.units"));
    writer.int(toScaled(check.float(fields.gross, "V2.gross"), 2, "V2.gross"));
    writer.int(toScaled(check.float(fields.given_away, "V2.given_away"), 4, "V2.given_away"));
    writer.int(toScaled(check.float(fields.tax, "V2.tax"), 2, "V2.tax"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      units: fromScaled(reader.int(), 2),
      gross: fromScaled(reader.int(), 2),
      given_away: fromScaled(reader.int(), 4),
      tax: fromScaled(reader.int(), 2),
    };
  },
};

/** V2: { lines: number; units: number; gross: number; given_away: number; tax: number } */
export const v2Numbers: NumberCodec<V2> = {
  width: 5,
  store(slots, at, value) {
    const parts = check.object(value, "V2");
    slots[at] = check.int(parts.lines, "V2.lines");
    slots[at + 1] = toScaled(check.float(parts.units, "V2.units"), 2, "V2.units");
    slots[at + 2] = toScaled(check.float(parts.gross, "V2.gross"), 2, "V2.gross");
    slots[at + 3] = toScaled(check.float(parts.given_away, "V2.given_away"), 4, "V2.given_away");
    slots[at + 4] = toScaled(check.float(parts.tax, "V2.tax"), 2, "V2.tax");
  },
  load(slots, at) {
    return {
      lines: slots[at] as number,
      units: fromScaled(slots[at + 1] as number, 2),
      gross: fromScaled(slots[at + 2] as number, 2),
      given_away: fromScaled(slots[at + 3] as number, 4),
      tax: fromScaled(slots[at + 4] as number, 2),
    };
  },
};

/** K3: { flag: string; status: string } */
export const k3: RowCodec<K3> = {
  write(writer, value) {
    const fields = check.object(value, "K3");
    writer.string(check.string(fields.flag, "K3.flag"));
    writer.string(check.string(fields.status, "K3.status"));
  },
  read(reader) {
    return { flag: reader.string(), status: reader.string() };
  },
};

/** V3: { lines: number; units: number; gross: number; given_away: number; mean_tax: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.lines, "V3.lines"));
    writer.decimal(toScaled(check.float(fields.units, "V3.units"), 2, "V3.units"), 2);
    writer.decimal(toScaled(check.float(fields.gross, "V3.gross"), 2, "V3.gross"), 2);
    writer.decimal(toScaled(check.float(fields.given_away, "V3.given_away"), 4, "V3.given_away"), 4);
    writer.float(check.float(fields.mean_tax, "V3.mean_tax"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      units: exactDecimal(reader.float(), 2, "V3.units"),
      gross: exactDecimal(reader.float(), 2, "V3.gross"),
      given_away: exactDecimal(reader.float(), 4, "V3.given_away"),
      mean_tax: reader.float(),
    };
  },
};

/** v1Field0: number */
export const v1Field0: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "v1Field0");
  },
};

/** v1Field1: number */
export const v1Field1: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "v1Field1");
  },
};

/** v1Field2: number */
export const v1Field2: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "v1Field2");
  },
};

/** v1Field3: number */
export const v1Field3: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "v1Field3");
  },
};

/** v1Field4: string */
export const v1Field4: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** v1Field5: string */
export const v1Field5: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** v1Field6: string */
export const v1Field6: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "v1Field6");
  },
};

/** V1: { l_quantity: number; l_extendedprice: number; l_discount: number; l_tax: number; l_returnflag: string; l_linestatus: string; l_shipdate: string } */
export const v1Columns: ColumnLoop = {
  fields: [v1Field0, v1Field1, v1Field2, v1Field3, v1Field4, v1Field5, v1Field6],
  each(batch, map, ctx) {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    const { values: values3, slots: slots3 } = batch.columns[3] as BatchCells;
    const { values: values4, slots: slots4 } = batch.columns[4] as BatchCells;
    const { values: values5, slots: slots5 } = batch.columns[5] as BatchCells;
    const { values: values6, slots: slots6 } = batch.columns[6] as BatchCells;
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      const returned = map(batch.start + place, {
        l_quantity: (values0[slots0[place] as number] as number),
        l_extendedprice: (values1[slots1[place] as number] as number),
        l_discount: (values2[slots2[place] as number] as number),
        l_tax: (values3[slots3[place] as number] as number),
        l_returnflag: (values4.at(slots4[place] as number) as string),
        l_linestatus: (values5.at(slots5[place] as number) as string),
        l_shipdate: (values6[slots6[place] as number] as string),
      }, ctx);
      if (returned !== undefined && isPromise(returned)) return returned;
    }
    return undefined;
  },
};
