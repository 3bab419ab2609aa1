import { BinaryReader, BinaryWriter, type ByteBuffer } from "../../codec/index.js";
import type { WiredShuffle } from "../../job/index.js";
import { BATCH_RECORDS } from "./collector.js";
import { type Accumulators, combinerFailure } from "./combining-collector.js";
import { KeyTable } from "./key-table.js";

/** A linked-list node is the offset of the previous node, the size of its value, and then the value. */
const NODE_HEADER = 8;
const NO_NODE = -1;
/** Values are combined when they take this much, or twice what was left the last time. */
const FIRST_COMBINE_BYTES = 2 * 1024 * 1024;
/** So few die young, where many thousands would be copied by the garbage collector. */
const MAX_VALUES_A_CALL = 256;

type CombiningShuffle = Required<Pick<WiredShuffle, "key" | "value" | "combine">>;

/**
 * For any value: an entry has a chain of encoded values, and the combiner gets many at once.
 * Memory is counted exactly, and a value that grows, as a set does, costs time in proportion to its size.
 */
export class ListAccumulators implements Accumulators {
  readonly table: KeyTable;
  /** For each of `nodes` and `spare`, which double as they grow. */
  private readonly budget: number;
  private nodes = new BinaryWriter();
  private spare = new BinaryWriter();
  /** Where the node of each pair of the batch starts, and where the last ends. */
  private readonly held = new Int32Array(BATCH_RECORDS + 1);
  private combinedBytes = 0;
  private readonly chain: number[] = [];
  private readonly gathered = new BinaryWriter();
  private readonly reader = new BinaryReader();

  constructor(
    private readonly shuffle: CombiningShuffle,
    arena: ByteBuffer,
    budget: number,
  ) {
    this.budget = budget / 4;
    this.table = new KeyTable(arena, 1, budget / 2);
  }

  get full(): boolean {
    return this.table.full || this.combinedBytes > this.budget / 2;
  }

  hold(pair: number, _key: unknown, value: unknown): number {
    const { nodes, held } = this;
    nodes.length = held[pair];
    beginNode(nodes);
    this.shuffle.value.write(nodes, value);
    held[pair + 1] = nodes.length;
    return nodes.length - held[0];
  }

  accumulate(found: Int32Array, count: number): void {
    const { nodes, held } = this;
    const { slots } = this.table;
    for (let pair = 0; pair < count; pair++) {
      const at = found[pair];
      closeNode(nodes, held[pair], held[pair + 1], at < 0 ? NO_NODE : slots[at]);
      slots[Math.abs(at)] = held[pair];
    }
    nodes.length = held[count];
    if (nodes.length > Math.max(2 * this.combinedBytes, Math.min(FIRST_COMBINE_BYTES, this.budget))) this.combineAll();
    held[0] = this.nodes.length;
  }

  write(entry: number, to: BinaryWriter): void {
    const { chain, gathered, reader } = this;
    const { view } = this.nodes;
    chain.length = 0;
    for (let node = this.table.slots[this.table.slotOf(entry)]; node !== NO_NODE; node = view.getInt32(node, true)) {
      chain.push(node);
    }
    if (chain.length === 1) {
      appendValue(view, chain[0], to);
      return;
    }
    gathered.length = 0;
    this.table.appendKey(entry, gathered);
    for (let link = chain.length - 1; link >= 0; link--) appendValue(view, chain[link], gathered);
    reader.open(gathered);
    this.combineGathered(chain.length, to);
  }

  clear(): void {
    this.table.clear();
    this.nodes.length = 0;
    this.held[0] = 0;
    this.combinedBytes = 0;
  }

  private combineGathered(count: number, to: BinaryWriter): void {
    const { reader, shuffle } = this;
    const key = shuffle.key.read(reader);
    try {
      shuffle.value.write(to, this.combineNext(key, count));
    } catch (error) {
      throw combinerFailure(key, error);
    }
  }

  /** Combines the reader's next values in a tree, so that one that grows is copied only a few times. */
  private combineNext(key: unknown, count: number): unknown {
    const { reader, shuffle } = this;
    if (count === 1) return shuffle.value.read(reader);
    let share = 1;
    while (share * MAX_VALUES_A_CALL < count) share *= MAX_VALUES_A_CALL;
    const values: unknown[] = [];
    for (let left = count; left > 0; left -= share) {
      values.push(share === 1 ? shuffle.value.read(reader) : this.combineNext(key, Math.min(share, left)));
    }
    return shuffle.combine(key, values);
  }

  /** Leaves each entry one value. */
  private combineAll(): void {
    const { spare, table } = this;
    spare.length = 0;
    for (let entry = 0; entry < table.size; entry++) {
      const node = spare.length;
      beginNode(spare);
      this.write(entry, spare);
      closeNode(spare, node, spare.length, NO_NODE);
      table.slots[table.slotOf(entry)] = node;
    }
    this.spare = this.nodes;
    this.nodes = spare;
    this.combinedBytes = spare.length;
  }
}

function beginNode(nodes: ByteBuffer): void {
  nodes.reserve(NODE_HEADER);
  nodes.length += NODE_HEADER;
}

function closeNode({ view }: ByteBuffer, node: number, end: number, previous: number): void {
  view.setInt32(node, previous, true);
  view.setInt32(node + 4, end - node - NODE_HEADER, true);
}

function appendValue(nodes: DataView, node: number, to: ByteBuffer): void {
  to.appendRange(nodes, node + NODE_HEADER, node + NODE_HEADER + nodes.getInt32(node + 4, true));
}
