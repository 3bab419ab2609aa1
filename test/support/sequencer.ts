import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The files and folders that take longest, which must not be left to run alone at the end. */
const SLOW = [
  "simulation",
  "servers/install",
  "servers/fleet",
  "schedule/",
  "servers/",
  "fleet/",
  "flow/",
  "pipeline/",
];

function rankOf({ moduleId }: TestSpecification): number {
  return [...SLOW, ""].findIndex((part) => moduleId.slice(moduleId.lastIndexOf("/test/")).includes(part));
}

/** Starts slow files first. Those that wait for servers and downloads take turns with those that keep a core busy. */
export class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const ranked = (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
    const waiting = ranked.filter(({ project }) => project.name === "servers");
    const busy = ranked.filter((file) => !waiting.includes(file));
    return [...waiting.flatMap((file) => [...busy.splice(0, 2), file]), ...busy];
  }
}
