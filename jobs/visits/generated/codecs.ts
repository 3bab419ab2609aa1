// Generated from job.ts (ef1ec8da667b276a). Do not edit; run `millrace generate`.
import { check, Rules, type KeyCodec, type RowCodec, type RowDecoder, type ValueCodec } from "millrace/codec";
import type * as z from "zod";
import job from "../job.js";

type V1 = {
  user: string;
  ts: number;
};
type K2 = {
  user: string;
  ts: number;
};
type V3 = {
  events: number;
  visits: number;
};
type Params = {
  gap?: number | undefined;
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

/** K2: { user: string; ts: number } */
export const k2: KeyCodec<K2, Pick<K2, "user">> = {
  write(writer, key) {
    const fields = check.object(key, "K2");
    writer.keyString(check.string(fields.user, "K2.user"));
    const groupEnd = writer.length;
    writer.int(check.int(fields.ts, "K2.ts"));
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

/** V2: number */
export const v2: ValueCodec<number> = {
  write(writer, value) {
    writer.int(check.int(value, "V2"));
  },
  read(reader) {
    return reader.int();
  },
};

/** K3: string */
export const k3: RowCodec<string> = {
  write(writer, value) {
    writer.string(check.string(value, "K3"));
  },
  read(reader) {
    return reader.string();
  },
};

/** V3: { events: number; visits: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.events, "V3.events"));
    writer.int(check.int(fields.visits, "V3.visits"));
  },
  read(reader) {
    return { events: reader.int(), visits: reader.int() };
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
