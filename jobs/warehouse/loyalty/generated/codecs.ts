// Generated from flow.ts. Do not edit; run `millrace generate`.
import {
  check,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type NumberCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsCustomerValue = {
  c_custkey: number;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
  o_comment: string;
};
type V3 = {
  placed: number;
  buyers: number;
};
type Exchange0Key = {
  cCustkey_8: number;
};
type Exchange0Value = {
  cCustkey_0: number;
};
type Exchange1Key = {
  cCustkey_8: number;
};
type Exchange1Value = {
  oOrderkey_3: number;
};
type Exchange2Key = {
  cCustkey_9: number;
};
type Exchange2Value = {
  placed_16: number;
};
type Exchange3Key = {
  placed_16: number;
};
type Exchange3Value = {
  buyers_17: number;
};
type Exchange4Key = {
  placed_16: number;
};
type Exchange4Value = {
  buyers_17: number;
};
type Exchange5Key = {
  placed_16: number;
};
type Exchange5Value = {
  buyers_17: number;
};

/** inputs.customer.key: number */
export const inputsCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customer.value: { c_custkey: number } */
export const inputsCustomerValue: RowDecoder<InputsCustomerValue> = {
  read(reader) {
    return { c_custkey: reader.int() };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number; o_comment: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return { o_orderkey: reader.int(), o_custkey: reader.int(), o_comment: reader.string() };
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

/** V3: { placed: number; buyers: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.placed, "V3.placed"));
    writer.int(check.int(fields.buyers, "V3.buyers"));
  },
  read(reader) {
    return { placed: reader.int(), buyers: reader.int() };
  },
};

/** exchange0Key: { cCustkey_8: number } | null */
export const exchange0Key: KeyCodec<Exchange0Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange0Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange0Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange0Key(reader);
  },
};

/** exchange0Value: { cCustkey_0: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.cCustkey_0, "exchange0Value.cCustkey_0"));
  },
  read(reader) {
    return { cCustkey_0: reader.int() };
  },
};

/** exchange1Key: { cCustkey_8: number } | null */
export const exchange1Key: KeyCodec<Exchange1Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange1Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange1Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange1Key(reader);
  },
};

/** exchange1Value: { oOrderkey_3: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.int(check.int(fields.oOrderkey_3, "exchange1Value.oOrderkey_3"));
  },
  read(reader) {
    return { oOrderkey_3: reader.int() };
  },
};

/** exchange2Key: { cCustkey_9: number } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "cCustkey_9">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange2Key");
    writer.int(check.int(fields.cCustkey_9, "exchange2Key.cCustkey_9"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const cCustkey9Field = reader.int();
    return { cCustkey_9: cCustkey9Field };
  },
  readGroup(reader) {
    const cCustkey9Field = reader.int();
    return { cCustkey_9: cCustkey9Field };
  },
};

/** exchange2Value: { placed_16: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.int(check.int(fields.placed_16, "exchange2Value.placed_16"));
  },
  read(reader) {
    return { placed_16: reader.int() };
  },
};

/** exchange2Value: { placed_16: number } */
export const exchange2Numbers: NumberCodec<Exchange2Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "exchange2Value");
    slots[at] = check.int(parts.placed_16, "exchange2Value.placed_16");
  },
  load(slots, at) {
    return { placed_16: slots[at] as number };
  },
};

/** exchange3Key: { placed_16: number } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "placed_16">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange3Key");
    writer.int(check.int(fields.placed_16, "exchange3Key.placed_16"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
  readGroup(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
};

/** exchange3Value: { buyers_17: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange3Value");
    writer.int(check.int(fields.buyers_17, "exchange3Value.buyers_17"));
  },
  read(reader) {
    return { buyers_17: reader.int() };
  },
};

/** exchange3Value: { buyers_17: number } */
export const exchange3Numbers: NumberCodec<Exchange3Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "exchange3Value");
    slots[at] = check.int(parts.buyers_17, "exchange3Value.buyers_17");
  },
  load(slots, at) {
    return { buyers_17: slots[at] as number };
  },
};

/** exchange4Key: { placed_16: number } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "placed_16">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange4Key");
    writer.int(check.int(fields.placed_16, "exchange4Key.placed_16"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
  readGroup(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
};

/** exchange4Value: { buyers_17: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange4Value");
    writer.int(check.int(fields.buyers_17, "exchange4Value.buyers_17"));
  },
  read(reader) {
    return { buyers_17: reader.int() };
  },
};

/** exchange5Key: { placed_16: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "placed_16">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange5Key");
    writer.int(check.int(fields.placed_16, "exchange5Key.placed_16"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
  readGroup(reader) {
    const placed16Field = reader.int();
    return { placed_16: placed16Field };
  },
};

/** exchange5Value: { buyers_17: number } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange5Value");
    writer.int(check.int(fields.buyers_17, "exchange5Value.buyers_17"));
  },
  read(reader) {
    return { buyers_17: reader.int() };
  },
};

export type CCustkeyColumn0 = number;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type OOrderkeyColumn3 = number;

export type OCustkeyColumn4 = number;

export type OCommentColumn7 = string;

/** stage1Field0: number */
export const stage1Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field1: number */
export const stage1Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field2: string */
export const stage1Field2: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange0Key");
  writer.int(check.int(fields.cCustkey_8, "exchange0Key.cCustkey_8"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { cCustkey_8: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.int(check.int(fields.cCustkey_8, "exchange1Key.cCustkey_8"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { cCustkey_8: reader.int() };
}
