// Generated from job.ts (a66342ad89a096a7). Do not edit; run `millrace generate`.
import { check, Rules, type KeyCodec, type RowDecoder, type RowEncoder, type ValueCodec } from "millrace/codec";
import job from "../job.js";

const paramsRules = new Rules(job.params, "params");

/** K1: number */
export const k1: RowDecoder<unknown> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { user: string; ts: number } */
export const v1: RowDecoder<unknown> = {
  read(reader) {
    return { user: reader.string(), ts: reader.int() };
  },
};

/** K2: { user: string; ts: number } */
export const k2: KeyCodec<unknown> = {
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
export const v2: ValueCodec<unknown> = {
  write(writer, value) {
    writer.int(check.int(value, "V2"));
  },
  read(reader) {
    return reader.int();
  },
};

/** K3: string */
export const k3: RowEncoder<unknown> = {
  write(writer, value) {
    writer.string(check.string(value, "K3"));
  },
};

/** V3: { events: number; visits: number } */
export const v3: RowEncoder<unknown> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.events, "V3.events"));
    writer.int(check.int(fields.visits, "V3.visits"));
  },
};

/** params: { gap?: number } */
export const params: RowDecoder<unknown> = {
  read(reader) {
    const result: Record<string, unknown> = {};
    const gapField = reader.empty() ? undefined : reader.int();
    if (gapField !== undefined) result.gap = gapField;
    return paramsRules.parse(result);
  },
};
