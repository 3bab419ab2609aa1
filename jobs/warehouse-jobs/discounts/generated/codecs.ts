// Generated from job.ts (8e180e7423a47446). Do not edit; run `millrace generate`.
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
  l_shipdate: string;
};
type V2 = {
  lines: number;
  given_away: number;
};
type V3 = {
  lines: number;
  given_away: number;
};

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { l_quantity: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return {
      l_quantity: exactDecimal(reader.float(), 2, "V1.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "V1.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "V1.l_discount"),
      l_shipdate: check.day(reader.string(), "V1.l_shipdate"),
    };
  },
};

/** K2: null */
export const k2: KeyCodec<null> = {
  write(writer, key) {
    check.nothing(key, "K2");
    return writer.length;
  },
  read(_reader) {
    return null;
  },
  readGroup(_reader) {
    return null;
  },
};

/** V2: { lines: number; given_away: number } */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    const fields = check.object(value, "V2");
    writer.int(check.int(fields.lines, "V2.lines"));
    writer.int(toScaled(check.float(fields.given_away, "V2.given_away"), 4, "V2.given_away"));
  },
  read(reader) {
    return { lines: reader.int(), given_away: fromScaled(reader.int(), 4) };
  },
};

/** V2: { lines: number; given_away: number } */
export const v2Numbers: NumberCodec<V2> = {
  width: 2,
  store(slots, at, value) {
    const parts = check.object(value, "V2");
    slots[at] = check.int(parts.lines, "V2.lines");
    slots[at + 1] = toScaled(check.float(parts.given_away, "V2.given_away"), 4, "V2.given_away");
  },
  load(slots, at) {
    return { lines: slots[at] as number, given_away: fromScaled(slots[at + 1] as number, 4) };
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

/** V3: { lines: number; given_away: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.lines, "V3.lines"));
    writer.decimal(toScaled(check.float(fields.given_away, "V3.given_away"), 4, "V3.given_away"), 4);
  },
  read(reader) {
    return {
      lines: reader.int(),
      given_away: exactDecimal(reader.float(), 4, "V3.given_away"),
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

/** v1Field3: string */
export const v1Field3: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "v1Field3");
  },
};

/** V1: { l_quantity: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export const v1Columns: ColumnLoop = {
  fields: [v1Field0, v1Field1, v1Field2, v1Field3],
  each(batch, map, ctx) {
    const { values: values0, slots: slots0 } = batch.columns[0] as BatchCells;
    const { values: values1, slots: slots1 } = batch.columns[1] as BatchCells;
    const { values: values2, slots: slots2 } = batch.columns[2] as BatchCells;
    const { values: values3, slots: slots3 } = batch.columns[3] as BatchCells;
    for (let { row, end, places } = batch; row < end; row++) {
      batch.row = row;
      const place = places[row] as number;
      const returned = map(batch.start + place, {
        l_quantity: (values0[slots0[place] as number] as number),
        l_extendedprice: (values1[slots1[place] as number] as number),
        l_discount: (values2[slots2[place] as number] as number),
        l_shipdate: (values3[slots3[place] as number] as string),
      }, ctx);
      if (returned !== undefined && isPromise(returned)) return returned;
    }
    return undefined;
  },
};
