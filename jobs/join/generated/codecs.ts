// Generated from job.ts (1fce16cc3762638e). Do not edit; run `millrace generate`.
import {
  Choices,
  check,
  mismatch,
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
type V2Option0 = {
  kind: "customer";
  name: string;
  country: string;
};
type V2Option1 = {
  kind: "order";
  id: number;
  cents: number;
  note: string;
};
type V2 = V2Option0 | V2Option1;
type V3 = {
  cents: number;
  note: string;
  name: string;
  country: string;
};

const v2Option0KindChoices = new Choices(["customer"], "V2.kind");
const v2Option1KindChoices = new Choices(["order"], "V2.kind");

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

/** K2: number */
export const k2: KeyCodec<number> = {
  write(writer, key) {
    writer.int(check.int(key, "K2"));
    return writer.length;
  },
  read(reader) {
    return reader.int();
  },
  readGroup(reader) {
    return reader.int();
  },
};

/** V2: { kind: "customer"; name: string; country: string } | { kind: "order"; id: number; cents: number; note: string } */
export const v2: ValueCodec<V2> = {
  write(writer, value) {
    writeV2(writer, value);
  },
  read(reader) {
    return readV2(reader);
  },
};

/** K3: number */
export const k3: RowCodec<number> = {
  write(writer, value) {
    writer.int(check.int(value, "K3"));
  },
  read(reader) {
    return reader.int();
  },
};

/** V3: { cents: number; note: string; name: string; country: string } */
export const v3: RowCodec<V3> = {
  write(writer, value) {
    const fields = check.object(value, "V3");
    writer.int(check.int(fields.cents, "V3.cents"));
    writer.string(check.string(fields.note, "V3.note"));
    writer.string(check.string(fields.name, "V3.name"));
    writer.string(check.string(fields.country, "V3.country"));
  },
  read(reader) {
    return {
      cents: reader.int(),
      note: reader.string(),
      name: reader.string(),
      country: reader.string(),
    };
  },
};

function writeV2Option0(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "V2");
  v2Option0KindChoices.check(fields.kind);
  writer.string(check.string(fields.name, "V2.name"));
  writer.string(check.string(fields.country, "V2.country"));
}

function writeV2Option1(writer: BinaryWriter, value: unknown): void {
  const fields = check.object(value, "V2");
  v2Option1KindChoices.check(fields.kind);
  writer.int(check.int(fields.id, "V2.id"));
  writer.int(check.int(fields.cents, "V2.cents"));
  writer.string(check.string(fields.note, "V2.note"));
}

function optionOfV2(value: unknown): number {
  const tag = check.object(value, "V2").kind;
  if (tag === "customer") return 0;
  if (tag === "order") return 1;
  return mismatch(tag, "V2.kind", "one of \"customer\", \"order\"");
}

function writeV2(writer: BinaryWriter, value: unknown): void {
  const option = optionOfV2(value);
  writer.tag(option);
  switch (option) {
    case 0:
      writeV2Option0(writer, value);
      break;
    default:
      writeV2Option1(writer, value);
      break;
  }
}

function readV2Option0(reader: BinaryReader): V2Option0 {
  return { kind: "customer", name: reader.string(), country: reader.string() };
}

function readV2Option1(reader: BinaryReader): V2Option1 {
  return { kind: "order", id: reader.int(), cents: reader.int(), note: reader.string() };
}

function readV2(reader: BinaryReader): V2 {
  switch (reader.tag()) {
    case 0:
      return readV2Option0(reader);
    default:
      return readV2Option1(reader);
  }
}
