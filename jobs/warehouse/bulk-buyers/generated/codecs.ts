// Generated from flow.ts (2d6917bbd20f0bce). Do not edit; run `millrace generate`.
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
  l_orderkey: number;
};
type Exchange0Value = {
  units_26: number;
};
type Exchange1Key = {
  l_orderkey: number;
};
type Exchange1Value = {
  l_orderkey: number;
  units: number;
};
type Exchange2Key = {
  l_orderkey: number;
};
type Exchange2Value = {
  o_custkey: number;
};
type Exchange3Key = {
  o_custkey: number;
};
type Exchange3Value = {
  l_orderkey: number;
  units: number;
};
type Exchange4Key = {
  o_custkey: number;
};
type Exchange4Value = {
  c_name: string;
};
type Exchange5Key = {
  all: number;
  units: number;
  l_orderkey: number;
};
type Exchange5Value = {
  c_name: string;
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
      l_quantity: exactDecimal(reader.float(), 2, "lineitem.l_quantity"),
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
    check.nothing(value, "output.key");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { buyer: string; id: number; units: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.buyer, "output.buyer"));
    writer.int(check.int(fields.id, "output.id"));
    writer.decimal(toScaled(check.float(fields.units, "output.units"), 2, "output.units"), 2);
  },
  read(reader) {
    return {
      buyer: reader.string(),
      id: reader.int(),
      units: exactDecimal(reader.float(), 2, "output.units"),
    };
  },
};

/** exchange0Key: { l_orderkey: number } */
export const exchange0Key: KeyCodec<Exchange0Key, Pick<Exchange0Key, "l_orderkey">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(l_orderkey).aggregate");
    writer.int(check.int(fields.l_orderkey, "groupBy(l_orderkey).aggregate.l_orderkey"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const lOrderkeyField = reader.int();
    return { l_orderkey: lOrderkeyField };
  },
  readGroup(reader) {
    const lOrderkeyField = reader.int();
    return { l_orderkey: lOrderkeyField };
  },
};

/** exchange0Value: { units_26: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(l_orderkey).aggregate");
    writer.int(check.int(fields.units_26, "groupBy(l_orderkey).aggregate.units_26"));
  },
  read(reader) {
    return { units_26: reader.int() };
  },
};

/** exchange0Value: { units_26: number } */
export const exchange0Numbers: NumberCodec<Exchange0Value> = {
  width: 1,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(l_orderkey).aggregate");
    slots[at] = check.int(parts.units_26, "groupBy(l_orderkey).aggregate.units_26");
  },
  load(slots, at) {
    return { units_26: slots[at] as number };
  },
};

/** exchange1Key: { l_orderkey: number } | null */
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

/** exchange1Value: { l_orderkey: number; units: number } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
    writer.int(toScaled(check.float(fields.units, "join(l_orderkey).units"), 2, "join(l_orderkey).units"));
  },
  read(reader) {
    return { l_orderkey: reader.int(), units: fromScaled(reader.int(), 2) };
  },
};

/** exchange2Key: { l_orderkey: number } | null */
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

/** exchange2Value: { o_custkey: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_orderkey)");
    writer.int(check.int(fields.o_custkey, "join(l_orderkey).o_custkey"));
  },
  read(reader) {
    return { o_custkey: reader.int() };
  },
};

/** exchange3Key: { o_custkey: number } | null */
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

/** exchange3Value: { l_orderkey: number; units: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.int(check.int(fields.l_orderkey, "join(o_custkey).l_orderkey"));
    writer.int(toScaled(check.float(fields.units, "join(o_custkey).units"), 2, "join(o_custkey).units"));
  },
  read(reader) {
    return { l_orderkey: reader.int(), units: fromScaled(reader.int(), 2) };
  },
};

/** exchange4Key: { o_custkey: number } | null */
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

/** exchange4Value: { c_name: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(o_custkey)");
    writer.string(check.string(fields.c_name, "join(o_custkey).c_name"));
  },
  read(reader) {
    return { c_name: reader.string() };
  },
};

/** exchange5Key: { all: number; units: number; l_orderkey: number } */
export const exchange5Key: KeyCodec<Exchange5Key, Pick<Exchange5Key, "all">> = {
  write(writer, key) {
    const fields = check.object(key, "top(100)");
    writer.int(check.int(fields.all, "top(100).all"));
    const groupEnd = writer.length;
    const unitsStart = writer.length;
    writer.int(toScaled(check.float(fields.units, "top(100).units"), 2, "top(100).units"));
    writer.invert(unitsStart);
    writer.int(check.int(fields.l_orderkey, "top(100).l_orderkey"));
    return groupEnd;
  },
  read(reader) {
    const allField = reader.int();
    reader.invert();
    const unitsField = fromScaled(reader.int(), 2);
    reader.invert();
    const lOrderkeyField = reader.int();
    return { all: allField, units: unitsField, l_orderkey: lOrderkeyField };
  },
  readGroup(reader) {
    const allField = reader.int();
    return { all: allField };
  },
};

/** exchange5Value: { c_name: string } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "top(100)");
    writer.string(check.string(fields.c_name, "top(100).c_name"));
  },
  read(reader) {
    return { c_name: reader.string() };
  },
};

export type LOrderkeyColumn4 = number;

export type LQuantityColumn8 = number;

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

export type OOrderkeyColumn19 = number;

export type OCustkeyColumn20 = number;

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
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { l_orderkey: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_orderkey)");
  writer.int(check.int(fields.l_orderkey, "join(l_orderkey).l_orderkey"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { l_orderkey: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { o_custkey: reader.int() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(o_custkey)");
  writer.int(check.int(fields.o_custkey, "join(o_custkey).o_custkey"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { o_custkey: reader.int() };
}
