// Generated from flow.ts (f893e8272c15bd1b). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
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
  l_shipdate: string;
};
type V3 = {
  lines: number;
  given_away: number;
};
type Exchange0Key = {
  all: number;
};
type Exchange0Value = {
  lines_16: number;
  givenAway_17: number;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_quantity: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_quantity: exactDecimal(reader.float(), 2, "lineitem.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_discount: exactDecimal(reader.float(), 2, "lineitem.l_discount"),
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

/** V3: { lines: number; given_away: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.lines, "output.lines"));
    writer.decimal(toScaled(check.float(fields.given_away, "output.given_away"), 4, "output.given_away"), 4);
  },
  read(reader) {
    return {
      lines: reader.int(),
      given_away: exactDecimal(reader.float(), 4, "output.given_away"),
    };
  },
};

/** exchange0Key: { all: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "aggregate");
    writer.int(check.int(fields.all, "aggregate.all"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    return { all: allField };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange0Value: { lines_16: number; givenAway_17: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "aggregate");
    writer.int(check.int(fields.lines_16, "aggregate.lines_16"));
    writer.int(check.int(fields.givenAway_17, "aggregate.givenAway_17"));
  },
  read(reader) {
    return { lines_16: reader.int(), givenAway_17: reader.int() };
  },
};

/** exchange0Value: { lines_16: number; givenAway_17: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 2,
  store(slots, at, value) {
    const parts = check.object(value, "aggregate");
    slots[at] = check.int(parts.lines_16, "aggregate.lines_16");
    slots[at + 1] = check.int(parts.givenAway_17, "aggregate.givenAway_17");
  },
  load(slots, at) {
    return { lines_16: slots[at] as number, givenAway_17: slots[at + 1] as number };
  },
};

export type LQuantityColumn4 = number;

export type LExtendedpriceColumn5 = number;

export type LDiscountColumn6 = number;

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

/** stage0Field3: string */
export const stage0Field3: RowDecoder<string> = {
  read(reader) {
    return check.day(reader.string(), "stage0Field3");
  },
};

export const result0 = (value: unknown): number => {
  return roundDecimal(check.float(value, "saving"), 4, "saving");
};
