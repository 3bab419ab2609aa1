// Generated from flow.ts. Do not edit; run `millrace generate`.
import {
  check,
  toScaled,
  fromScaled,
  exactDecimal,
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
  c_name: string;
};
type InputsLineitemValue = {
  l_orderkey: number;
  l_quantity: number;
};
type InputsOrdersValue = {
  o_orderkey: number;
  o_custkey: number;
};
type V3 = {
  buyer: string;
  id: number;
  units: number;
};
type Exchange0Key = {
  lOrderkey_3: number;
};
type Exchange0Value = {
  units_21: number;
};
type Exchange1Key = {
  lOrderkey_22: number;
};
type Exchange1Value = {
  lOrderkey_3: number;
  units_21: number;
};
type Exchange2Key = {
  lOrderkey_22: number;
};
type Exchange2Value = {
  oCustkey_17: number;
};
type Exchange3Key = {
  oCustkey_29: number;
};
type Exchange3Value = {
  lOrderkey_23: number;
  units_24: number;
};
type Exchange4Key = {
  oCustkey_29: number;
};
type Exchange4Value = {
  cName_1: string;
};
type Exchange5Key = {
  all: number;
  units_31: number;
  lOrderkey_30: number;
};
type Exchange5Value = {
  cName_36: string;
};

/** inputs.customer.key: number */
export const inputsCustomerKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customer.value: { c_custkey: number; c_name: string } */
export const inputsCustomerValue: RowDecoder<InputsCustomerValue> = {
  read(reader) {
    return { c_custkey: reader.int(), c_name: reader.string() };
  },
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_orderkey: number; l_quantity: number } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_orderkey: reader.int(),
      l_quantity: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_quantity"),
    };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { o_orderkey: number; o_custkey: number } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return { o_orderkey: reader.int(), o_custkey: reader.int() };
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

/** V3: { buyer: string; id: number; units: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.string(check.string(fields.buyer, "V3.buyer"));
    writer.int(check.int(fields.id, "V3.id"));
    writer.decimal(toScaled(check.float(fields.units, "V3.units"), 2, "V3.units"), 2);
  },
  read(reader) {
    return {
      buyer: reader.string(),
      id: reader.int(),
      units: exactDecimal(reader.float(), 2, "V3.units"),
    };
  },
};

/** exchange0Key: { lOrderkey_3: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "lOrderkey_3">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange0Key");
    writer.int(check.int(fields.lOrderkey_3, "exchange0Key.lOrderkey_3"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lOrderkey3Field = reader.int();
    return { lOrderkey_3: lOrderkey3Field };
  },
  readGroup(reader) {
    const lOrderkey3Field = reader.int();
    return { lOrderkey_3: lOrderkey3Field };
  },
};

/** exchange0Value: { units_21: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.units_21, "exchange0Value.units_21"));
  },
  read(reader) {
    return { units_21: reader.int() };
  },
};

/** exchange0Value: { units_21: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "exchange0Value");
    slots[at] = check.int(parts.units_21, "exchange0Value.units_21");
  },
  load(slots, at) {
    return { units_21: slots[at] as number };
  },
};

/** exchange1Key: { lOrderkey_22: number } | null */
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

/** exchange1Value: { lOrderkey_3: number; units_21: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange1Value");
    writer.int(check.int(fields.lOrderkey_3, "exchange1Value.lOrderkey_3"));
    writer.int(toScaled(check.float(fields.units_21, "exchange1Value.units_21"), 2, "exchange1Value.units_21"));
  },
  read(reader) {
    return { lOrderkey_3: reader.int(), units_21: fromScaled(reader.int(), 2) };
  },
};

/** exchange2Key: { lOrderkey_22: number } | null */
export const exchange2Key: KeyCodec<Exchange2Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange2Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange2Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange2Key(reader);
  },
};

/** exchange2Value: { oCustkey_17: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.int(check.int(fields.oCustkey_17, "exchange2Value.oCustkey_17"));
  },
  read(reader) {
    return { oCustkey_17: reader.int() };
  },
};

/** exchange3Key: { oCustkey_29: number } | null */
export const exchange3Key: KeyCodec<Exchange3Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange3Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange3Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange3Key(reader);
  },
};

/** exchange3Value: { lOrderkey_23: number; units_24: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange3Value");
    writer.int(check.int(fields.lOrderkey_23, "exchange3Value.lOrderkey_23"));
    writer.int(toScaled(check.float(fields.units_24, "exchange3Value.units_24"), 2, "exchange3Value.units_24"));
  },
  read(reader) {
    return { lOrderkey_23: reader.int(), units_24: fromScaled(reader.int(), 2) };
  },
};

/** exchange4Key: { oCustkey_29: number } | null */
export const exchange4Key: KeyCodec<Exchange4Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange4Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange4Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange4Key(reader);
  },
};

/** exchange4Value: { cName_1: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange4Value");
    writer.string(check.string(fields.cName_1, "exchange4Value.cName_1"));
  },
  read(reader) {
    return { cName_1: reader.string() };
  },
};

/** exchange5Key: { all: number; units_31: number; lOrderkey_30: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange5Key");
    writer.int(check.int(fields.all, "exchange5Key.all"));
    const groupEnd = writer.length;
    const units31Start = writer.length;
    writer.int(toScaled(check.float(fields.units_31, "exchange5Key.units_31"), 2, "exchange5Key.units_31"));
    writer.invert(units31Start);
    writer.int(check.int(fields.lOrderkey_30, "exchange5Key.lOrderkey_30"));
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const units31Field = fromScaled(reader.int(), 2);
    reader.invert();
    const lOrderkey30Field = reader.int();
    return { all: allField, units_31: units31Field, lOrderkey_30: lOrderkey30Field };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange5Value: { cName_36: string } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange5Value");
    writer.string(check.string(fields.cName_36, "exchange5Value.cName_36"));
  },
  read(reader) {
    return { cName_36: reader.string() };
  },
};

export type LOrderkeyColumn3 = number;

export type LQuantityColumn7 = number;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage0Field1: number */
export const stage0Field1: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field1");
  },
};

export type OOrderkeyColumn16 = number;

export type OCustkeyColumn17 = number;

/** stage2Field0: number */
export const stage2Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage2Field1: number */
export const stage2Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type CCustkeyColumn0 = number;

export type CNameColumn1 = string;

/** stage5Field0: number */
export const stage5Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage5Field1: string */
export const stage5Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.int(check.int(fields.lOrderkey_22, "exchange1Key.lOrderkey_22"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { lOrderkey_22: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange2Key");
  writer.int(check.int(fields.lOrderkey_22, "exchange2Key.lOrderkey_22"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { lOrderkey_22: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange3Key");
  writer.int(check.int(fields.oCustkey_29, "exchange3Key.oCustkey_29"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { oCustkey_29: reader.int() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange4Key");
  writer.int(check.int(fields.oCustkey_29, "exchange4Key.oCustkey_29"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { oCustkey_29: reader.int() };
}
