// Generated from flow.ts (a8c19e5202b8b19d). Do not edit; run `millrace generate`.
import {
  check,
  type BinaryReader,
  type BinaryWriter,
  type KeyCodec,
  type RowCodec,
  type RowDecoder,
  type ValueCodec,
} from "millrace/codec";

type InputsCustomersValue = {
  id: number;
  name: string;
  country: string;
};
type InputsOrdersValue = {
  id: number;
  customer: number;
  cents: number;
  note: string;
};
type V3 = {
  id: number;
  cents: number;
  note: string;
  name: string;
  country: string;
};
type Exchange0Key = {
  customer: number;
};
type Exchange0Value = {
  id: number;
  cents: number;
  note: string;
};
type Exchange1Key = {
  customer: number;
};
type Exchange1Value = {
  name: string;
  country: string;
};

/** inputs.customers.key: number */
export const inputsCustomersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.customers.value: { id: number; name: string; country: string } */
export const inputsCustomersValue: RowDecoder<InputsCustomersValue> = {
  read(reader) {
    return { id: reader.int(), name: reader.string(), country: reader.string() };
  },
};

/** inputs.orders.key: number */
export const inputsOrdersKey: RowDecoder<number> = {
  read(reader) {
    return reader.int();
  },
};

/** inputs.orders.value: { id: number; customer: number; cents: number; note: string } */
export const inputsOrdersValue: RowDecoder<InputsOrdersValue> = {
  read(reader) {
    return {
      id: reader.int(),
      customer: reader.int(),
      cents: reader.int(),
      note: reader.string(),
    };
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

/** V3: { id: number; cents: number; note: string; name: string; country: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "output");
    writer.int(check.int(fields.id, "output.id"));
    writer.int(check.int(fields.cents, "output.cents"));
    writer.string(check.string(fields.note, "output.note"));
    writer.string(check.string(fields.name, "output.name"));
    writer.string(check.string(fields.country, "output.country"));
  },
  read(reader) {
    return {
      id: reader.int(),
      cents: reader.int(),
      note: reader.string(),
      name: reader.string(),
      country: reader.string(),
    };
  },
};

/** exchange0Key: { customer: number } | null */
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

/** exchange0Value: { id: number; cents: number; note: string } */
export const exchange0Value: ValueCodec<Exchange0Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(customer)");
    writer.int(check.int(fields.id, "join(customer).id"));
    writer.int(check.int(fields.cents, "join(customer).cents"));
    writer.string(check.string(fields.note, "join(customer).note"));
  },
  read(reader) {
    return { id: reader.int(), cents: reader.int(), note: reader.string() };
  },
};

/** exchange1Key: { customer: number } | null */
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

/** exchange1Value: { name: string; country: string } */
export const exchange1Value: ValueCodec<Exchange1Value> = {
  write(writer, value) {
    const fields = check.object(value, "join(customer)");
    writer.string(check.string(fields.name, "join(customer).name"));
    writer.string(check.string(fields.country, "join(customer).country"));
  },
  read(reader) {
    return { name: reader.string(), country: reader.string() };
  },
};

export type IdColumn3 = number;

export type CustomerColumn4 = number;

export type CentsColumn5 = number;

export type NoteColumn6 = string;

export type IdColumn0 = number;

export type NameColumn1 = string;

export type CountryColumn2 = string;

function writeExchange0Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(customer)");
  writer.int(check.int(fields.customer, "join(customer).customer"));
}

function readExchange0Key(reader: BinaryReader): Exchange0Key {
  return { customer: reader.int() };
}

function writeExchange1Key(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "join(customer)");
  writer.int(check.int(fields.customer, "join(customer).customer"));
}

function readExchange1Key(reader: BinaryReader): Exchange1Key {
  return { customer: reader.int() };
}
