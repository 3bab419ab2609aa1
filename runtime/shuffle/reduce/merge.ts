import { ByteBuffer } from "../../codec/index.js";
import { compareKeys, wordAt } from "../key-bytes.js";
import { BLOCK_BYTES, keySize, RECORD_HEADER, type RecordBlocks, recordSize } from "../records.js";

/** The first record that a sorted run has left. */
class Head {
  readonly block = new ByteBuffer();
  at = 0;
  end = 0;
  /** The first four bytes of the key, which settle most comparisons. Infinite once the run is used up. */
  word = 0;

  constructor(
    private readonly run: RecordBlocks,
    readonly rank: number,
  ) {
    this.advance();
  }

  advance(): void {
    this.at = this.end;
    if (this.at === this.block.length) {
      this.at = 0;
      if (!this.run.next(this.block)) {
        this.word = Infinity;
        return;
      }
    }
    const { view } = this.block;
    const key = this.at + RECORD_HEADER;
    this.end = this.at + recordSize(view, this.at);
    this.word = wordAt(view, key, key + keySize(view, this.at)) >>> 0;
  }

  precedes(other: Head): boolean {
    if (this.word !== other.word || this.word === Infinity) return this.word < other.word;
    const { view } = this.block;
    const size = keySize(view, this.at);
    const order = compareKeys(view, this.at + RECORD_HEADER, other.block.view, other.at + RECORD_HEADER, size);
    return order === 0 ? this.rank < other.rank : order < 0;
  }
}

/** A k-way merge of sorted runs with a loser tree. Equal keys come out in run order. It holds one block per run. */
export class MergedRuns implements RecordBlocks {
  /** Node `n` holds the loser between its children `2n` and `2n + 1`. The runs are the leaves after the nodes. */
  private readonly losers: Head[];
  private winner: Head;

  constructor(runs: readonly RecordBlocks[]) {
    const heads = runs.map((run, rank) => new Head(run, rank));
    this.losers = [...heads];
    const play = (node: number): Head => {
      if (node >= heads.length) return heads[node - heads.length];
      const left = play(2 * node);
      const right = play(2 * node + 1);
      const rightWins = right.precedes(left);
      this.losers[node] = rightWins ? left : right;
      return rightWins ? right : left;
    };
    this.winner = play(1);
  }

  next(into: ByteBuffer): boolean {
    const { losers } = this;
    let { winner } = this;
    into.length = 0;
    while (winner.word !== Infinity && into.length < BLOCK_BYTES) {
      into.appendRange(winner.block.view, winner.at, winner.end);
      winner.advance();
      for (let node = (winner.rank + losers.length) >> 1; node > 0; node >>= 1) {
        const rival = losers[node];
        if (!rival.precedes(winner)) continue;
        losers[node] = winner;
        winner = rival;
      }
    }
    this.winner = winner;
    return into.length > 0;
  }
}
