// Generated from flow.ts (6768dc0ec81c8a5b). Do not edit; run `millrace generate`.
import {
  check,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V1 = {
  station: string;
  celsius: number;
};
type V3 = {
  station: string;
  count: number;
  min: number;
  max: number;
  sum: number;
};
type Exchange0Key = {
  station: string;
};
type Exchange0Value = {
  count_3: number;
  min_4: number;
  min_4Count: number;
  max_5: number;
  max_5Count: number;
  sum_6: number;
};

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { station: string; celsius: number } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return { station: reader.string(), celsius: reader.float() };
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

/** V3: { station: string; count: number; min: number; max: number; sum: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.station, "output.station"));
    writer.int(check.int(fields.count, "output.count"));
    writer.int(check.int(fields.min, "output.min"));
    writer.int(check.int(fields.max, "output.max"));
    writer.int(check.int(fields.sum, "output.sum"));
  },
  read(reader) {
    return {
      station: reader.string(),
      count: reader.int(),
      min: reader.int(),
      max: reader.int(),
      sum: reader.int(),
    };
  },
};

/** exchange0Key: { station: string } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "station">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(station).aggregate");
    writer.keyString(check.string(fields.station, "groupBy(station).aggregate.station"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const stationField = reader.keyString();
    return { station: stationField };
  },
  readGroup(reader) {
    const stationField = reader.keyString();
    return { station: stationField };
  },
};

/** exchange0Value: { count_3: number; min_4: number; min_4Count: number; max_5: number; max_5Count: number; sum_6: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(station).aggregate");
    writer.int(check.int(fields.count_3, "groupBy(station).aggregate.count_3"));
    writer.float(check.float(fields.min_4, "groupBy(station).aggregate.min_4"));
    writer.int(check.int(fields.min_4Count, "groupBy(station).aggregate.min_4Count"));
    writer.float(check.float(fields.max_5, "groupBy(station).aggregate.max_5"));
    writer.int(check.int(fields.max_5Count, "groupBy(station).aggregate.max_5Count"));
    writer.int(check.int(fields.sum_6, "groupBy(station).aggregate.sum_6"));
  },
  read(reader) {
    return {
      count_3: reader.int(),
      min_4: reader.float(),
      min_4Count: reader.int(),
      max_5: reader.float(),
      max_5Count: reader.int(),
      sum_6: reader.int(),
    };
  },
};

/** exchange0Value: { count_3: number; min_4: number; min_4Count: number; max_5: number; max_5Count: number; sum_6: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 6,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(station).aggregate");
    slots[at] = check.int(parts.count_3, "groupBy(station).aggregate.count_3");
    slots[at + 1] = check.float(parts.min_4, "groupBy(station).aggregate.min_4");
    slots[at + 2] = check.int(parts.min_4Count, "groupBy(station).aggregate.min_4Count");
    slots[at + 3] = check.float(parts.max_5, "groupBy(station).aggregate.max_5");
    slots[at + 4] = check.int(parts.max_5Count, "groupBy(station).aggregate.max_5Count");
    slots[at + 5] = check.int(parts.sum_6, "groupBy(station).aggregate.sum_6");
  },
  load(slots, at) {
    return {
      count_3: slots[at] as number,
      min_4: slots[at + 1] as number,
      min_4Count: slots[at + 2] as number,
      max_5: slots[at + 3] as number,
      max_5Count: slots[at + 4] as number,
      sum_6: slots[at + 5] as number,
    };
  },
};

export type StationColumn0 = string;

export type CelsiusColumn1 = number;

export const result0 = (value: unknown): number => {
  return check.int(value, "tenths");
};
