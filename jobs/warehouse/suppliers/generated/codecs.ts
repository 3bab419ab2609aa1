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
  lPartkey_22: number;
};
type Exchange0Value = {
  lSuppkey_2: number;
  lExtendedprice_5: number;
  lShipdate_10: string;
};
type Exchange1Key = {
  lPartkey_22: number;
};
type Exchange1Value = object;
type Exchange2Key = {
  lSuppkey_37: number;
};
type Exchange2Value = {
  lExtendedprice_28: number;
  lShipdate_33: string;
};
type Exchange3Key = {
  lSuppkey_37: number;
};
type Exchange3Value = {
  sNationkey_21: number;
};
type Exchange4Key = {
  sNationkey_53: number;
};
type Exchange4Value = {
  lExtendedprice_43: number;
  lShipdate_48: string;
};
type Exchange5Key = {
  sNationkey_53: number;
};
type Exchange5Value = {
  nName_14: string;
  nRegionkey_15: number;
};
type Exchange6Key = {
  nRegionkey_71: number;
};
type Exchange6Value = {
  lExtendedprice_59: number;
  lShipdate_64: string;
  nName_69: string;
};
type Exchange7Key = {
  nRegionkey_71: number;
};
type Exchange7Value = object;
type Exchange8Key = {
  nName_87: string;
  shipped_90: number;
};
type Exchange8Value = {
  lines_91: number;
  gross_92: number;
};
type Exchange9Key = {
  nName_87: string;
  shipped_90: number;
};
type Exchange9Value = {
  lines_91: number;
  gross_92: number;
};
type Exchange10Key = {
  nName_87: string;
  shipped_90: number;
};
type Exchange10Value = {
  lines_91: number;
  gross_92: number;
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
      l_extendedprice: exactDecimal(reader.float(), 2, "inputs.lineitem.value.l_extendedprice"),
      l_shipdate: check.day(reader.string(), "inputs.lineitem.value.l_shipdate"),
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
    check.nothing(value, "K3");
  },
  read(_reader) {
    return null;
  },
};

/** V3: { country: string; shipped: number; lines: number; gross: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.string(check.string(fields.country, "V3.country"));
    writer.int(check.int(fields.shipped, "V3.shipped"));
    writer.int(check.int(fields.lines, "V3.lines"));
    writer.decimal(toScaled(check.float(fields.gross, "V3.gross"), 2, "V3.gross"), 2);
  },
  read(reader) {
    return {
      country: reader.string(),
      shipped: reader.int(),
      lines: reader.int(),
      gross: exactDecimal(reader.float(), 2, "V3.gross"),
    };
  },
};

/** exchange0Key: { lPartkey_22: number } | null */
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

/** exchange0Value: { lSuppkey_2: number; lExtendedprice_5: number; lShipdate_10: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange0Value");
    writer.int(check.int(fields.lSuppkey_2, "exchange0Value.lSuppkey_2"));
    writer.int(toScaled(check.float(fields.lExtendedprice_5, "exchange0Value.lExtendedprice_5"), 2, "exchange0Value.lExtendedprice_5"));
    writer.string(check.day(fields.lShipdate_10, "exchange0Value.lShipdate_10"));
  },
  read(reader) {
    return {
      lSuppkey_2: reader.int(),
      lExtendedprice_5: fromScaled(reader.int(), 2),
      lShipdate_10: reader.string(),
    };
  },
};

/** exchange1Key: { lPartkey_22: number } | null */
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
    check.object(value, "exchange1Value");
  },
  read(_reader) {
    return {};
  },
};

/** exchange2Key: { lSuppkey_37: number } | null */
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

/** exchange2Value: { lExtendedprice_28: number; lShipdate_33: string } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange2Value");
    writer.int(toScaled(check.float(fields.lExtendedprice_28, "exchange2Value.lExtendedprice_28"), 2, "exchange2Value.lExtendedprice_28"));
    writer.string(check.day(fields.lShipdate_33, "exchange2Value.lShipdate_33"));
  },
  read(reader) {
    return { lExtendedprice_28: fromScaled(reader.int(), 2), lShipdate_33: reader.string() };
  },
};

/** exchange3Key: { lSuppkey_37: number } | null */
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

/** exchange3Value: { sNationkey_21: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange3Value");
    writer.int(check.int(fields.sNationkey_21, "exchange3Value.sNationkey_21"));
  },
  read(reader) {
    return { sNationkey_21: reader.int() };
  },
};

/** exchange4Key: { sNationkey_53: number } | null */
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

/** exchange4Value: { lExtendedprice_43: number; lShipdate_48: string } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange4Value");
    writer.int(toScaled(check.float(fields.lExtendedprice_43, "exchange4Value.lExtendedprice_43"), 2, "exchange4Value.lExtendedprice_43"));
    writer.string(check.day(fields.lShipdate_48, "exchange4Value.lShipdate_48"));
  },
  read(reader) {
    return { lExtendedprice_43: fromScaled(reader.int(), 2), lShipdate_48: reader.string() };
  },
};

/** exchange5Key: { sNationkey_53: number } | null */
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

/** exchange5Value: { nName_14: string; nRegionkey_15: number } */
export const exchange5Value: ValueCodec<Exchange5Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange5Value");
    writer.string(check.string(fields.nName_14, "exchange5Value.nName_14"));
    writer.int(check.int(fields.nRegionkey_15, "exchange5Value.nRegionkey_15"));
  },
  read(reader) {
    return { nName_14: reader.string(), nRegionkey_15: reader.int() };
  },
};

/** exchange6Key: { nRegionkey_71: number } | null */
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

/** exchange6Value: { lExtendedprice_59: number; lShipdate_64: string; nName_69: string } */
export const exchange6Value: ValueCodec<Exchange6Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange6Value");
    writer.int(toScaled(check.float(fields.lExtendedprice_59, "exchange6Value.lExtendedprice_59"), 2, "exchange6Value.lExtendedprice_59"));
    writer.string(check.day(fields.lShipdate_64, "exchange6Value.lShipdate_64"));
    writer.string(check.string(fields.nName_69, "exchange6Value.nName_69"));
  },
  read(reader) {
    return {
      lExtendedprice_59: fromScaled(reader.int(), 2),
      lShipdate_64: reader.string(),
      nName_69: reader.string(),
    };
  },
};

/** exchange7Key: { nRegionkey_71: number } | null */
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
    check.object(value, "exchange7Value");
  },
  read(_reader) {
    return {};
  },
};

/** exchange8Key: { nName_87: string; shipped_90: number } */
export const exchange8Key: KeyCodec<Exchange8Key, Pick<Exchange8Key, "nName_87" | "shipped_90">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange8Key");
    writer.keyString(check.string(fields.nName_87, "exchange8Key.nName_87"));
    writer.int(check.int(fields.shipped_90, "exchange8Key.shipped_90"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
  readGroup(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
};

/** exchange8Value: { lines_91: number; gross_92: number } */
export const exchange8Value: ValueCodec<Exchange8Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange8Value");
    writer.int(check.int(fields.lines_91, "exchange8Value.lines_91"));
    writer.int(check.int(fields.gross_92, "exchange8Value.gross_92"));
  },
  read(reader) {
    return { lines_91: reader.int(), gross_92: reader.int() };
  },
};

/** exchange8Value: { lines_91: number; gross_92: number } */
export const exchange8Numbers: NumberCodec<Exchange8Value> = {
  width: 2,
  store(slots, at, value) {
    const parts = check.object(value, "exchange8Value");
    slots[at] = check.int(parts.lines_91, "exchange8Value.lines_91");
    slots[at + 1] = check.int(parts.gross_92, "exchange8Value.gross_92");
  },
  load(slots, at) {
    return { lines_91: slots[at] as number, gross_92: slots[at + 1] as number };
  },
};

/** exchange9Key: { nName_87: string; shipped_90: number } */
export const exchange9Key: KeyCodec<Exchange9Key, Pick<Exchange9Key, "nName_87" | "shipped_90">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange9Key");
    writer.keyString(check.string(fields.nName_87, "exchange9Key.nName_87"));
    writer.int(check.int(fields.shipped_90, "exchange9Key.shipped_90"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
  readGroup(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
};

/** exchange9Value: { lines_91: number; gross_92: number } */
export const exchange9Value: ValueCodec<Exchange9Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange9Value");
    writer.int(check.int(fields.lines_91, "exchange9Value.lines_91"));
    writer.int(toScaled(check.float(fields.gross_92, "exchange9Value.gross_92"), 2, "exchange9Value.gross_92"));
  },
  read(reader) {
    return { lines_91: reader.int(), gross_92: fromScaled(reader.int(), 2) };
  },
};

/** exchange10Key: { nName_87: string; shipped_90: number } */
export const exchange10Key: KeyCodec<Exchange10Key, Pick<Exchange10Key, "nName_87" | "shipped_90">> = {
  write(writer, key) {
    const fields = check.object(key, "exchange10Key");
    writer.keyString(check.string(fields.nName_87, "exchange10Key.nName_87"));
    writer.int(check.int(fields.shipped_90, "exchange10Key.shipped_90"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
  readGroup(reader) {
    const nName87Field = reader.keyString();
    const shipped90Field = reader.int();
    return { nName_87: nName87Field, shipped_90: shipped90Field };
  },
};

/** exchange10Value: { lines_91: number; gross_92: number } */
export const exchange10Value: ValueCodec<Exchange10Value> = {
  write(writer, value) {
    const fields = check.object(value, "exchange10Value");
    writer.int(check.int(fields.lines_91, "exchange10Value.lines_91"));
    writer.int(toScaled(check.float(fields.gross_92, "exchange10Value.gross_92"), 2, "exchange10Value.gross_92"));
  },
  read(reader) {
    return { lines_91: reader.int(), gross_92: fromScaled(reader.int(), 2) };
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

export type PPartkeyColumn16 = number;

export type PTypeColumn17 = string;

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

export type SSuppkeyColumn20 = number;

export type SNationkeyColumn21 = number;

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

export type NNationkeyColumn13 = number;

export type NNameColumn14 = string;

export type NRegionkeyColumn15 = number;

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

export type RRegionkeyColumn18 = number;

export type RNameColumn19 = string;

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
  const fields = check.object(value, "exchange0Key");
  writer.int(check.int(fields.lPartkey_22, "exchange0Key.lPartkey_22"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { lPartkey_22: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange1Key");
  writer.int(check.int(fields.lPartkey_22, "exchange1Key.lPartkey_22"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { lPartkey_22: reader.int() };
}

function writeExchange2Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange2Key");
  writer.int(check.int(fields.lSuppkey_37, "exchange2Key.lSuppkey_37"));
}

function readExchange2Key(reader: BinaryReader): Exchange2Key {
  return { lSuppkey_37: reader.int() };
}

function writeExchange3Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange3Key");
  writer.int(check.int(fields.lSuppkey_37, "exchange3Key.lSuppkey_37"));
}

function readExchange3Key(reader: BinaryReader): Exchange3Key {
  return { lSuppkey_37: reader.int() };
}

function writeExchange4Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange4Key");
  writer.int(check.int(fields.sNationkey_53, "exchange4Key.sNationkey_53"));
}

function readExchange4Key(reader: BinaryReader): Exchange4Key {
  return { sNationkey_53: reader.int() };
}

function writeExchange5Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange5Key");
  writer.int(check.int(fields.sNationkey_53, "exchange5Key.sNationkey_53"));
}

function readExchange5Key(reader: BinaryReader): Exchange5Key {
  return { sNationkey_53: reader.int() };
}

function writeExchange6Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange6Key");
  writer.int(check.int(fields.nRegionkey_71, "exchange6Key.nRegionkey_71"));
}

function readExchange6Key(reader: BinaryReader): Exchange6Key {
  return { nRegionkey_71: reader.int() };
}

function writeExchange7Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "exchange7Key");
  writer.int(check.int(fields.nRegionkey_71, "exchange7Key.nRegionkey_71"));
}

function readExchange7Key(reader: BinaryReader): Exchange7Key {
  return { nRegionkey_71: reader.int() };
}
