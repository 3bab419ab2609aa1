// Generated from flow.ts (30cfd807ca110a06). Do not edit; run `millrace generate`.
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
  l_quantity: number;
  l_extendedprice: number;
};
type InputsPartValue = {
  p_partkey: number;
  p_brand: string;
  p_container: string;
};
type V3 = {
  brand: string;
  container: string;
  lines: number;
  gross: number;
  most: number;
};
type Exchange0Key = {
  l_partkey: number;
};
type Exchange0Value = {
  l_quantity: number;
  l_extendedprice: number;
};
type Exchange1Key = {
  l_partkey: number;
};
type Exchange1Value = {
  p_brand: string;
  p_container: string;
};
type Exchange2Key = {
  p_brand: string;
  p_container: string;
};
type Exchange2Value = {
  lines_38: number;
  gross_39: number;
  most_40: number;
  most_40Count: number;
};
type Exchange3Key = {
  p_brand: string;
  p_container: string;
};
type Exchange3Value = {
  lines: number;
  gross: number;
  most: number;
};
type Exchange4Key = {
  p_brand: string;
  p_container: string;
};
type Exchange4Value = {
  lines: number;
  gross: number;
  most: number;
};

/** inputs.lineitem.key: number */
export const inputsLineitemKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.lineitem.value: { l_partkey: number; l_quantity: number; l_extendedprice: number } */
export const inputsLineitemValue: RowDecoder<InputsLineitemValue> = {
  read(reader) {
    return {
      l_partkey: reader.int(),
      l_quantity: exactDecimal(reader.float(), 2, "lineitem.l_quantity"),
      l_extendedprice: exactDecimal(reader.float(), 2, "lineitem.l_extendedprice"),
    };
  },
};

/** inputs.part.key: number */
export const inputsPartKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.part.value: { p_partkey: number; p_brand: string; p_container: string } */
export const inputsPartValue: RowDecoder<InputsPartValue> = {
  read(reader) {
    return { p_partkey: reader.int(), p_brand: reader.string(), p_container: reader.string() };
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

/** V3: { brand: string; container: string; lines: number; gross: number; most: number } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.string(check.string(fields.brand, "output.brand"));
    writer.string(check.string(fields.container, "output.container"));
    writer.int(check.int(fields.lines, "output.lines"));
    writer.decimal(toScaled(check.float(fields.gross, "output.gross"), 2, "output.gross"), 2);
    writer.decimal(toScaled(check.float(fields.most, "output.most"), 2, "output.most"), 2);
  },
  read(reader) {
    return {
      brand: reader.string(),
      container: reader.string(),
      lines: reader.int(),
      gross: exactDecimal(reader.float(), 2, "output.gross"),
      most: exactDecimal(reader.float(), 2, "output.most"),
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

/** exchange0Value: { l_quantity: number; l_extendedprice: number } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_partkey)");
    writer.int(toScaled(check.float(fields.l_quantity, "join(l_partkey).l_quantity"), 2, "join(l_partkey).l_quantity"));
    writer.int(toScaled(check.float(fields.l_extendedprice, "join(l_partkey).l_extendedprice"), 2, "join(l_partkey).l_extendedprice"));
  },
  read(reader) {
    return {
      l_quantity: fromScaled(reader.int(), 2),
      l_extendedprice: fromScaled(reader.int(), 2),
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

/** exchange1Value: { p_brand: string; p_container: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(l_partkey)");
    writer.string(check.string(fields.p_brand, "join(l_partkey).p_brand"));
    writer.string(check.string(fields.p_container, "join(l_partkey).p_container"));
  },
  read(reader) {
    return { p_brand: reader.string(), p_container: reader.string() };
  },
};

/** exchange2Key: { p_brand: string; p_container: string } */
export const exchange2Key: KeyCodec<Exchange2Key, Pick<Exchange2Key, "p_brand" | "p_container">> = {
  write(writer, key) {
    const fields = check.object(key, "groupBy(brand, container).aggregate");
    writer.keyString(check.string(fields.p_brand, "groupBy(brand, container).aggregate.p_brand"));
    writer.keyString(check.string(fields.p_container, "groupBy(brand, container).aggregate.p_container"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
  readGroup(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
};

/** exchange2Value: { lines_38: number; gross_39: number; most_40: number; most_40Count: number } */
export const exchange2Value: ValueCodec<Exchange2Value> = {
  write(writer, value) {
    const fields = check.object(value, "groupBy(brand, container).aggregate");
    writer.int(check.int(fields.lines_38, "groupBy(brand, container).aggregate.lines_38"));
    writer.int(check.int(fields.gross_39, "groupBy(brand, container).aggregate.gross_39"));
    writer.float(check.float(fields.most_40, "groupBy(brand, container).aggregate.most_40"));
    writer.int(check.int(fields.most_40Count, "groupBy(brand, container).aggregate.most_40Count"));
  },
  read(reader) {
    return {
      lines_38: reader.int(),
      gross_39: reader.int(),
      most_40: reader.float(),
      most_40Count: reader.int(),
    };
  },
};

/** exchange2Value: { lines_38: number; gross_39: number; most_40: number; most_40Count: number } */
export const exchange2Numbers: NumberCodec<Exchange2Value> = {
  width: 4,
  store(slots, at, value) {
    const parts = check.object(value, "groupBy(brand, container).aggregate");
    slots[at] = check.int(parts.lines_38, "groupBy(brand, container).aggregate.lines_38");
    slots[at + 1] = check.int(parts.gross_39, "groupBy(brand, container).aggregate.gross_39");
    slots[at + 2] = check.float(parts.most_40, "groupBy(brand, container).aggregate.most_40");
    slots[at + 3] = check.int(parts.most_40Count, "groupBy(brand, container).aggregate.most_40Count");
  },
  load(slots, at) {
    return {
      lines_38: slots[at] as number,
      gross_39: slots[at + 1] as number,
      most_40: slots[at + 2] as number,
      most_40Count: slots[at + 3] as number,
    };
  },
};

/** exchange3Key: { p_brand: string; p_container: string } */
export const exchange3Key: KeyCodec<Exchange3Key, Pick<Exchange3Key, "p_brand" | "p_container">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(brand, container)");
    writer.keyString(check.string(fields.p_brand, "sortBy(brand, container).p_brand"));
    writer.keyString(check.string(fields.p_container, "sortBy(brand, container).p_container"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
  readGroup(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
};

/** exchange3Value: { lines: number; gross: number; most: number } */
export const exchange3Value: ValueCodec<Exchange3Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(brand, container)");
    writer.int(check.int(fields.lines, "sortBy(brand, container).lines"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(brand, container).gross"), 2, "sortBy(brand, container).gross"));
    writer.int(toScaled(check.float(fields.most, "sortBy(brand, container).most"), 2, "sortBy(brand, container).most"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      gross: fromScaled(reader.int(), 2),
      most: fromScaled(reader.int(), 2),
    };
  },
};

/** exchange4Key: { p_brand: string; p_container: string } */
export const exchange4Key: KeyCodec<Exchange4Key, Pick<Exchange4Key, "p_brand" | "p_container">> = {
  write(writer, key) {
    const fields = check.object(key, "sortBy(brand, container)");
    writer.keyString(check.string(fields.p_brand, "sortBy(brand, container).p_brand"));
    writer.keyString(check.string(fields.p_container, "sortBy(brand, container).p_container"));
    const groupEnd = writer.length;
    return groupEnd;
  },
  read(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
  readGroup(reader) {
    const pBrandField = reader.keyString();
    const pContainerField = reader.keyString();
    return { p_brand: pBrandField, p_container: pContainerField };
  },
};

/** exchange4Value: { lines: number; gross: number; most: number } */
export const exchange4Value: ValueCodec<Exchange4Value> = {
  write(writer, value) {
    const fields = check.object(value, "sortBy(brand, container)");
    writer.int(check.int(fields.lines, "sortBy(brand, container).lines"));
    writer.int(toScaled(check.float(fields.gross, "sortBy(brand, container).gross"), 2, "sortBy(brand, container).gross"));
    writer.int(toScaled(check.float(fields.most, "sortBy(brand, container).most"), 2, "sortBy(brand, container).most"));
  },
  read(reader) {
    return {
      lines: reader.int(),
      gross: fromScaled(reader.int(), 2),
      most: fromScaled(reader.int(), 2),
    };
  },
};

export type LPartkeyColumn1 = number;

export type LQuantityColumn4 = number;

export type LExtendedpriceColumn5 = number;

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

/** stage0Field2: number */
export const stage0Field2: RowDecoder<number> = {
  read(reader) {
    return exactDecimal(reader.float(), 2, "stage0Field2");
  },
};

export type PPartkeyColumn15 = number;

export type PBrandColumn16 = string;

export type PContainerColumn18 = string;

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

/** stage1Field2: string */
export const stage1Field2: RowDecoder<string> = {
  read(reader) {
    return reader.string();
  },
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
