/** Runs that each replace one day of a table, with maps that write that day's partition. */
import { expect } from "vitest";
import { simulatedStep } from "./plan.js";
import { recordsOf, Scenario, SOURCES, stagePart } from "./scenario.js";
import type { World } from "./world.js";

export class TableScenario extends Scenario {
  /** The last run that succeeded, by day. */
  private readonly latest = new Map<string, string>();

  constructor(world: World) {
    super(world, false);
  }

  /** A run's id starts with its day. Two coordinators drive it. */
  async replaceDay(day: string): Promise<void> {
    const destinations = { output: { folder: this.out } };
    const id = await this.submit(day, { destinations, overwrite: "folders", replace: [`day=${day}`] });
    await Promise.all([this.finish(id), this.finish(id)]);
    this.latest.set(day, id);
  }

  expectDays(): void {
    const parts = [...this.latest]
      .sort()
      .flatMap(([day, id]) => SOURCES.map((_, map) => [`day=${day}/rows-m-0000${map}`, recordsOf(id, map)]));
    const listed = this.success().files.filter(({ name }) => name.startsWith("day="));
    expect(listed.map(({ name }) => [name, this.linesOf(name)])).toEqual(parts);
  }

  protected override step() {
    return simulatedStep(SOURCES, 0);
  }

  protected override async map(storage, task, id: string) {
    const files = await stagePart(storage, task, `day=${id[0]}/rows-m-0000${task.index}`, recordsOf(id, task.index));
    return { counters: { MAP_INPUT_RECORDS: 1 }, files: files.map((file) => ({ ...file, isPartitioned: true })) };
  }

  /** At every moment: if `_SUCCESS` is there, it lists the old files and each day that has succeeded, and they are whole. */
  protected override checkOutput(): void {
    const files = this.success()?.files;
    const wanted = ["sub/", ...[...this.latest.keys()].map((day) => `day=${day}/`)];
    const lost = files && wanted.find((folder) => !files.some(({ name }) => name.startsWith(folder)));
    if (lost) throw new Error(`_SUCCESS has lost ${lost}.`);
    const wrong = files?.find(({ name, bytes }) => this.world.memory.read(`${this.out}/${name}`)?.length !== bytes);
    if (wrong) throw new Error(`_SUCCESS lists ${wrong.name}, which is missing or has another size.`);
  }
}
