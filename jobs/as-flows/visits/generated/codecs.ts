// Generated from flow.ts (3429e5ab85726de7). Do not edit; run `millrace generate`.
import { check, Rules, type KeyCodec, type RowCodec, type RowDecoder, type ValueCodec } from "millrace/codec";
import type * as z from "zod";
import job from "./declaration.js";

type V1 = {
  user: string;
  ts: number;
};
type V3 = {
  user: string;
  events: number;
  visits: number;
};
type Params = {
  gap?: number | undefined;
};
type Exchange0Key = {
  user: string;
  ts: number;
};
type Exchange0Value = object;
type Result0 = {
  user: string;
  events: number;
  visits: number;
};

const paramsRules = new Rules(job.params, "params");

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { user: string; ts: number } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return { user: reader.string(), ts: reader.int() };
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

/** V3: { user: string; events: number; visits: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.user, "output.user"));
    writer.int(check.int(fields.events, "output.events"));
    writer.int(check.int(fields.visits, "output.visits"));
  },
  read(reader) {
    return { user: reader.string(), events: reader.int(), visits: reader.int() };
  },
};

/** params: { gap?: number } */
export const params: RowDecoder<z.output<(typeof job)["params"]>> = {
  read(reader) {
    const result: Params = {};
    const gapField = reader.empty() ? undefined : reader.int();
    if (gapField !== undefined) result.gap = gapField;
    return paramsRules.parse(result);
  },
};

/** exchange0Key: { user: string; ts: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "user">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(user).reduce");
    writer.keyString(check.string(fields.user, "groupBy(user).reduce.user"));
    const groupEnd = writer.length;
    writer.int(check.int(fields.ts, "groupBy(user).reduce.ts"));
    return groupEnd;
  },
  read(reader) {
    const userField = reader.keyString();
    const tsField = reader.int();
    return { user: userField, ts: tsField };
  },
  readGroup(reader) {
    const userField = reader.keyString();
    return { user: userField };
  },
};

/** exchange0Value: {} */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(_writer, value) {
    check.object(value, "groupBy(user).reduce");
  },
  read(_reader) {
    return {};
  },
};

export type UserColumn0 = string;

export type TsColumn1 = number;

export const result0 = (value: unknown): Result0 => {
  const fields = check.object(value, "the row");
  return {
    user: check.string(fields.user, "user"),
    events: check.int(fields.events, "events"),
    visits: check.int(fields.visits, "visits"),
  };
};
