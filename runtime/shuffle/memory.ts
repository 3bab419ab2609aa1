import { ByteBuffer, SLACK } from "../codec/index.js";

/** The part of a task's memory that holds records. Node itself, the heap and the outputs have the rest. */
const SHUFFLE_SHARE = 0.375;
/** Offsets are 32-bit integers. */
const MAX_SHUFFLE_BYTES = 2 ** 30;

export function shuffleBytesOf(taskMemory: number): number {
  return Math.min(MAX_SHUFFLE_BYTES, Math.floor(taskMemory * SHUFFLE_SHARE));
}

/**
 * The large buffers of a task. A process reuses them from task to task, because fresh pages cost page faults, and
 * because the garbage collector frees old buffers too late to keep memory use flat.
 */
export class Workspace {
  private readonly arenas = new Map<string, ByteBuffer>();
  private readonly kept = new Map<string, unknown>();

  /** `spare` holds buffers that nothing uses any more. A large allocation starts a full collection, so these come first. */
  constructor(private readonly spare: ByteBuffer[] = []) {}

  /** A workspace with buffers of its own, kept under this name. */
  part(name: string): Workspace {
    return this.keep(name, () => new Workspace(this.spare));
  }

  /** An empty workspace that takes over the buffers of this one, which must not be used again. */
  successor(): Workspace {
    return new Workspace([...this.spare, ...this.buffers()].sort((a, b) => a.bytes.length - b.bytes.length));
  }

  /** What an earlier task made under this name, if one did. */
  keep<Value>(name: string, make: () => Value): Value {
    if (!this.kept.has(name)) this.kept.set(name, make());
    return this.kept.get(name) as Value;
  }

  /** An empty buffer with room for `capacity` bytes, which take memory only once they are written. */
  arena(use: "records" | "table", capacity: number): ByteBuffer {
    const arena = this.arenas.get(use) ?? this.take(capacity);
    this.arenas.set(use, arena);
    arena.length = 0;
    arena.reserve(capacity);
    return arena;
  }

  private take(capacity: number): ByteBuffer {
    const fitting = this.spare.findIndex(({ bytes }) => bytes.length >= capacity + SLACK);
    return fitting < 0 ? new ByteBuffer(capacity) : this.spare.splice(fitting, 1)[0];
  }

  private buffers(): ByteBuffer[] {
    const parts = [...this.kept.values()].filter((value) => value instanceof Workspace);
    return [...this.arenas.values(), ...parts.flatMap((part) => part.buffers())];
  }
}
