/** Each step lists its own inputs. This keeps two steps from reading two versions of the same files. */

import { inputsOf } from "../../dsl/job.js";
import type { FileInputOptions } from "../../dsl/options.js";
import { MillraceError, sha256, showValue } from "../base/index.js";
import type { FileSplit, Split } from "../formats/index.js";
import type { JobPlan } from "../job/index.js";
import type { RunStore } from "../ledger/index.js";
import { isSameVersion } from "../storage/index.js";
import type { StepCall } from "./dataset.js";

interface Reading {
  readonly step: string;
  readonly files: readonly (readonly [path: string, version: string])[];
}

/** The first step to read some paths records their files. A later one that finds others throws. */
export async function requireSameInputs(pipeline: RunStore, call: StepCall, plan: JobPlan): Promise<void> {
  const { declaration } = call.job;
  const { exclude } = pipeline.plan.request;
  const assignments = plan.stages.flatMap((stage) => (stage.sink === "ranges" ? [] : (stage.assignments ?? [])));
  for (const role of ["inputs", "side"] as const) {
    const isSide = role === "side";
    for (const [name, port] of Object.entries(isSide ? (declaration.side ?? {}) : inputsOf(declaration))) {
      // What a custom format reads may depend on the step's parameters.
      if (call[role][name].datasets.length > 0 || typeof port.format === "object") continue;
      const ownFilter = (port.options as FileInputOptions).filter ? [call.jobIndex, role, name] : [];
      const listing = JSON.stringify([call[role][name].paths, isSide ? [] : exclude, ownFilter]);
      const splits = isSide
        ? plan.settings.side[name]
        : assignments.flatMap(({ input, splits }) => (input === name ? splits : []));
      await recordReading(pipeline, listing, { step: call.name, files: [...versionsIn(splits)] });
    }
  }
}

/** A table's splits have no version. */
function versionsIn(splits: readonly (Split & Partial<FileSplit>)[]): Map<string, string> {
  return new Map(splits.flatMap(({ path, size, version }) => (size && version ? [[path, version]] : [])));
}

async function recordReading(pipeline: RunStore, listing: string, reading: Reading): Promise<void> {
  const folder = pipeline.step("");
  await folder.makeSubfolders();
  const first = await pipeline.files.agreeOn(folder.path("tasks", `input-${sha256(listing).slice(0, 16)}`), reading);
  const [before, now] = [new Map(first.files), new Map(reading.files)];
  const file = [...before.keys(), ...now.keys()].find(
    (file) => !isSameVersion(before.get(file) ?? "none", now.get(file) ?? "none"),
  );
  if (file === undefined) return;
  const change = !before.has(file) ? "appeared" : now.has(file) ? "changed" : "gone";
  throw new MillraceError(
    `${file} has ${change} since the step ${showValue(first.step)} read this input, so the two steps would not agree. ` +
      "Start a new run, on files that stay as they are until it ends.",
  );
}
