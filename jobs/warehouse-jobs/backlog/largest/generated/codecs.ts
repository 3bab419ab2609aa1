// Generated from job.ts (1567ea2f6ffb62be). Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  exactDecimal,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type V1 = {
  id: number;
  buyer: string;
  unshipped: number;
};
type V2 = {
  id: number;
  buyer: string;
  unshipped: number;
};
type V3 = {
  id: number;
  buyer: string;
  unshipped: number;
};

/** K1: number */
export const k1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** V1: { id: number; buyer: string; unshipped: number } */
export const v1: RowDecoder<V1> = {
  read(reader) {
    return {
      id: reader.int(),
      buyer: reader.string(),
      unshipped: exactDecimal(reader.float(), 4, "V1.unshipped"),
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

/** V2: { id: number; buyer: string; unshipped: number } */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    const fields = check.object(value, "V2");
    writer.int(check.int(fields.id, "V2.id"));
    writer.string(check.string(fields.buyer, "V2.buyer"));
    writer.int(toScaled(check.float(fields.unshipped, "V2.unshipped"), 4, "V2.unshipped"));
  },
  read(reader) {
    return { id: reader.int(), buyer: reader.string(), unshipped: fromScaled(reader.int(), 4) };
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

/** V3: { id: number; buyer: string; unshipped: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.id, "V3.id"));
    writer.string(check.string(fields.buyer, "V3.buyer"));
    writer.decimal(toScaled(check.float(fields.unshipped, "V3.unshipped"), 4, "V3.unshipped"), 4);
  },
  read(reader) {
    return {
      id: reader.int(),
      buyer: reader.string(),
      unshipped: exactDecimal(reader.float(), 4, "V3.unshipped"),
    };
  },
};
