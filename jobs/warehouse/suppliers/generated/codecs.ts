// Generated from flow.ts (c97c2081362b7294). Do not edit; run `millrace generate`.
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

type InputsLineitemValue = {
  l_partkey: number;
  l_suppkey: number;
  l_extendedprice: number;
  l_shipdate: string;
};
type InputsNationValue = {
  n_nationkey: number;
  n_name: string;
  n_regionkey: number;
};
type InputsPartValue = {
  p_partkey: number;
  p_type: string;
};
type InputsRegionValue = {
  r_regionkey: number;
  r_name: string;
};
type InputsSupplierValue = {
  s_suppkey: number;
  s_nationkey: number;
};
type V3 = {
  country: string;
  shipped: number;
  lines: number;
  gross: number;
};
type Exchange0Key = {
  l_partkey: number;
};
type Exchange0Value = {
  l_suppkey: number;
  l_extendedprice: number;
  l_shipdate: string;
};
type Exchange1Key = {
  l_partkey: number;
};
type Exchange1Value = object;
type Exchange2Key = {
  l_suppkey: number;
};
type Exchange2Value = {
  l_extendedprice: number;
  l_shipdate: string;
};
type Exchange3Key = {
  l_suppkey: number;
};
type Exchange3Value = {
  s_nationkey: number;
};
type Exchange4Key = {
  s_nationkey: number;
};
type Exchange4Value = {
  l_extendedprice: number;
  l_shipdate: string;
};
type Exchange5Key = {
  s_nationkey: number;
};
type Exchange5Value = {
  n_name: string;
  n_regionkey: number;
};
type Exchange6Key = {
  n_regionkey: number;
};
type Exchange6Value = {
  l_extendedprice: number;
  l_shipdate: string;
  n_name: string;
};
type Exchange7Key = {
  n_regionkey: number;
};
type Exchange7Value = object;
type Exchange8Key = {
  n_name: string;
  shipped: number;
};
type Exchange8Value = {
  lines_111: number;
  gross_112: number;
};
type Exchange9Key = {
  n_name: string;
  shipped: number;
};
type Exchange9Value = {
  lines: number;
  gross: number;
};
type Exchange10Key = {
  n_name: string;
  shipped: number;
};
type Exchange10Value = {
  lines: number;
  gross: number;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_partkey: number; l_suppkey: number; l_extendedprice: number; l_shipdate: string } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_partkey: reader.int(),
      l_suppkey: reader.int(),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
      l_shipdate: check.day(reader.string(), "lineitem.l_shipdate"),
    };
  },
};

/** inputs.nation.key: number */
export const inputsNationKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.nation.value: { n_nationkey: number; n_name: string; n_regionkey: number } */
export const inputsNationValue: RowDecoder<InputsNationValue> = {
  read(reader) {
    return { n_nationkey: reader.int(), n_name: reader.string(), n_regionkey: reader.int() };
  },
};

/** inputs.part.key: number */
export const inputsPartKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.part.value: { p_partkey: number; p_type: string } */
export const inputsPartValue: RowDecoder<InputsPartValue> = {
  read(reader) {
    return { p_partkey: reader.int(), p_type: reader.string() };
  },
};

/** inputs.region.key: number */
export const inputsRegionKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.region.value: { r_regionkey: number; r_name: string } */
export const inputsRegionValue: RowDecoder<InputsRegionValue> = {
  read(reader) {
    return { r_regionkey: reader.int(), r_name: reader.string() };
  },
};

/** inputs.supplier.key: number */
export const inputsSupplierKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.supplier.value: { s_suppkey: number; s_nationkey: number } */
export const inputsSupplierValue: RowDecoder<InputsSupplierValue> = {
  read(reader) {
    return { s_suppkey: reader.int(), s_nationkey: reader.int() };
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

/** V3: { country: string; shipped: number; lines: number; gross: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.country, "output.country"));
    writer.int(check.int(fields.shipped, "output.shipped"));
    writer.int(check.int(fields.lines, "output.lines"));
    writer.decimal(toScaled(check.float(fields.gross, "output.gross"), 2, "output.gross"), 2);
  },
  read(reader) {
    return {
      country: reader.string(),
      shipped: reader.int(),
      lines: reader.int(),
      gross: exactDecimal(reader.float(), 2, "output.gross"),
    };
  },
};

/** exchange0Key: { l_partkey: number } | null */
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

/** exchange0Value: { l_suppkey: number; l_extendedprice: number; l_shipdate: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_partkey)");
    writer.int(check.int(fields.l_suppkey, "join(l_partkey).l_suppkey"));
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_partkey).l_extendedprice"), 2, "join(l_partkey).l_extendedprice"));
    writer.string(check.string(fields.l_shipdate, "join(l_partkey).l_shipdate"));
  },
  read(reader) {
    return {
      l_suppkey: reader.int(),
      l_extendedprice: fromScaled(reader.int(), 2),
      l_shipdate: reader.string(),
    };
  },
};

/** exchange1Key: { l_partkey: number } | null */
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

/** exchange1Value: {} */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(_writer, value) {
    check.object(value, "join(l_partkey)");
  },
  read(_reader) {
    return {};
  },
};

/** exchange2Key: { l_suppkey: number } | null */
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

/** exchange2Value: { l_extendedprice: number; l_shipdate: string } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_suppkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_suppkey).l_extendedprice"), 2, "join(l_suppkey).l_extendedprice"));
    writer.string(check.string(fields.l_shipdate, "join(l_suppkey).l_shipdate"));
  },
  read(reader) {
    return { l_extendedprice: fromScaled(reader.int(), 2), l_shipdate: reader.string() };
  },
};

/** exchange3Key: { l_suppkey: number } | null */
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

/** exchange3Value: { s_nationkey: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_suppkey)");
    writer.int(check.int(fields.s_nationkey, "join(l_suppkey).s_nationkey"));
  },
  read(reader) {
    return { s_nationkey: reader.int() };
  },
};

/** exchange4Key: { s_nationkey: number } | null */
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

/** exchange4Value: { l_extendedprice: number; l_shipdate: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(s_nationkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(s_nationkey).l_extendedprice"), 2, "join(s_nationkey).l_extendedprice"));
    writer.string(check.string(fields.l_shipdate, "join(s_nationkey).l_shipdate"));
  },
  read(reader) {
    return { l_extendedprice: fromScaled(reader.int(), 2), l_shipdate: reader.string() };
  },
};

/** exchange5Key: { s_nationkey: number } | null */
export const exchange5Key: KeyCodec<Exchange5Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange5Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange5Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange5Key(reader);
  },
};

/** exchange5Value: { n_name: string; n_regionkey: number } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(s_nationkey)");
    writer.string(check.string(fields.n_name, "join(s_nationkey).n_name"));
    writer.int(check.int(fields.n_regionkey, "join(s_nationkey).n_regionkey"));
  },
  read(reader) {
    return { n_name: reader.string(), n_regionkey: reader.int() };
  },
};

/** exchange6Key: { n_regionkey: number } | null */
export const exchange6Key: KeyCodec<Exchange6Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange6Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange6Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange6Key(reader);
  },
};

/** exchange6Value: { l_extendedprice: number; l_shipdate: string; n_name: string } */
export const exchange6Value: ValueCodec<Exchange6Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(n_regionkey)");
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(n_regionkey).l_extendedprice"), 2, "join(n_regionkey).l_extendedprice"));
    writer.string(check.string(fields.l_shipdate, "join(n_regionkey).l_shipdate"));
    writer.string(check.string(fields.n_name, "join(n_regionkey).n_name"));
  },
  read(reader) {
    return {
      l_extendedprice: fromScaled(reader.int(), 2),
      l_shipdate: reader.string(),
      n_name: reader.string(),
    };
  },
};

/** exchange7Key: { n_regionkey: number } | null */
export const exchange7Key: KeyCodec<Exchange7Key | null> = {
  write(writer, key) {
    if (key === null) writer.tag(0);
    else {
      writer.tag(1);
      writeExchange7Key(writer, key);
    }
    return writer.length;
  },
  read(reader) {
    return reader.tag() === 0 ? null : readExchange7Key(reader);
  },
  readGroup(reader) {
    return reader.tag() === 0 ? null : readExchange7Key(reader);
  },
};

/** exchange7Value: {} */
export const exchange7Value: ValueCodec<Exchange7Value> = {
  write(_writer, value) {
    check.object(value, "join(n_regionkey)");
  },
  read(_reader) {
    return {};
  },
};

/** exchange8Key: { n_name: string; shipped: number } */
export const exchange8Key: KeyCodec<Exchange8Key, Pick<Exchange8Key, "n_name" | "shipped">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(country, shipped).aggregate");
    writer.keyString(check.string(fields.n_name, "groupBy(country, shipped).aggregate.n_name"));
    writer.int(check.int(fields.shipped, "groupBy(country, shipped).aggregate.shipped"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
  readGroup(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
};

/** exchange8Value: { lines_111: number; gross_112: number } */
export const exchange8Value: ValueCodec<Exchange8Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(country, shipped).aggregate");
    writer.int(check.int(fields.lines_111, "groupBy(country, shipped).aggregate.lines_111"));
    writer.int(check.int(fields.gross_112, "groupBy(country, shipped).aggregate.gross_112"));
  },
  read(reader) {
    return { lines_111: reader.int(), gross_112: reader.int() };
  },
};

/** exchange8Value: { lines_111: number; gross_112: number } */
export const exchange8Numbers: NumberCodec<Exchange8Value> = {
  width: 2,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(country, shipped).aggregate");
    slots[at] = check.int(parts.lines_111, "groupBy(country, shipped).aggregate.lines_111");
    slots[at + 1] = check.int(parts.gross_112, "groupBy(country, shipped).aggregate.gross_112");
  },
  load(slots, at) {
    return { lines_111: slots[at] as number, gross_112: slots[at + 1] as number };
  },
};

/** exchange9Key: { n_name: string; shipped: number } */
export const exchange9Key: KeyCodec<Exchange9Key, Pick<Exchange9Key, "n_name" | "shipped">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(country, shipped)");
    writer.keyString(check.string(fields.n_name, "sortBy(country, shipped).n_name"));
    writer.int(check.int(fields.shipped, "sortBy(country, shipped).shipped"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
  readGroup(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
};

/** exchange9Value: { lines: number; gross: number } */
export const exchange9Value: ValueCodec<Exchange9Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(country, shipped)");
    writer.int(check.int(fields.lines, "sortBy(country, shipped).lines"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(country, shipped).gross"), 2, "sortBy(country, shipped).gross"));
  },
  read(reader) {
    return { lines: reader.int(), gross: fromScaled(reader.int(), 2) };
  },
};

/** exchange10Key: { n_name: string; shipped: number } */
export const exchange10Key: KeyCodec<Exchange10Key, Pick<Exchange10Key, "n_name" | "shipped">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(country, shipped)");
    writer.keyString(check.string(fields.n_name, "sortBy(country, shipped).n_name"));
    writer.int(check.int(fields.shipped, "sortBy(country, shipped).shipped"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
  readGroup(reader) {
    const nNameField = reader.keyString();
    const shippedField = reader.int();
    return { n_name: nNameField, shipped: shippedField };
  },
};

/** exchange10Value: { lines: number; gross: number } */
export const exchange10Value: ValueCodec<Exchange10Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(country, shipped)");
    writer.int(check.int(fields.lines, "sortBy(country, shipped).lines"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(country, shipped).gross"), 2, "sortBy(country, shipped).gross"));
  },
  read(reader) {
    return { lines: reader.int(), gross: fromScaled(reader.int(), 2) };
  },
};

export type LPartkeyColumn1 = number;

export type LSuppkeyColumn2 = number;

export type LExtendedpriceColumn5 = number;

export type LShipdateColumn10 = string;

/** stage0Field0: number */
export const stage0Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage0Field1: number */
export const stage0Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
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

export type PPartkeyColumn18 = number;

export type PTypeColumn20 = string;

/** stage1Field0: number */
export const stage1Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage1Field1: string */
export const stage1Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export type SSuppkeyColumn24 = number;

export type SNationkeyColumn25 = number;

/** stage4Field0: number */
export const stage4Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage4Field1: number */
export const stage4Field1: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type NNationkeyColumn15 = number;

export type NNameColumn16 = string;

export type NRegionkeyColumn17 = number;

/** stage7Field0: number */
export const stage7Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage7Field1: string */
export const stage7Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

/** stage7Field2: number */
export const stage7Field2: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

export type RRegionkeyColumn22 = number;

export type RNameColumn23 = string;

/** stage10Field0: number */
export const stage10Field0: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** stage10Field1: string */
export const stage10Field1: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
};

export const result1 = (value: unknown): number => {
  return check.int(value, "shipped");
};

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_partkey)");
  writer.int(check.int(fields.l_partkey, "join(l_partkey).l_partkey"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { l_partkey: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_partkey)");
  writer.int(check.int(fields.l_partkey, "join(l_partkey).l_partkey"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { l_partkey: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_suppkey)");
  writer.int(check.int(fields.l_suppkey, "join(l_suppkey).l_suppkey"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { l_suppkey: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(l_suppkey)");
  writer.int(check.int(fields.l_suppkey, "join(l_suppkey).l_suppkey"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { l_suppkey: reader.int() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(s_nationkey)");
  writer.int(check.int(fields.s_nationkey, "join(s_nationkey).s_nationkey"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { s_nationkey: reader.int() };
}

function writeExchange5Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(s_nationkey)");
  writer.int(check.int(fields.s_nationkey, "join(s_nationkey).s_nationkey"));
}

function readExchange5Key(reader: BinaryReader): Exchange5Key {
  return { s_nationkey: reader.int() };
}

function writeExchange6Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(n_regionkey)");
  writer.int(check.int(fields.n_regionkey, "join(n_regionkey).n_regionkey"));
}

function readExchange6Key(reader: BinaryReader): Exchange6Key {
  return { n_regionkey: reader.int() };
}

function writeExchange7Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(n_regionkey)");
  writer.int(check.int(fields.n_regionkey, "join(n_regionkey).n_regionkey"));
}

function readExchange7Key(reader: BinaryReader): Exchange7Key {
  return { n_regionkey: reader.int() };
}
