import type { Files } from "../run/files.js";
import { noSuchRun, readRun } from "../run/read-run.js";
import { isActive, type TaskFailure } from "../run/report.js";
import type { RunDetail, ShownFailure } from "./api.js";
import type { CatalogEntry } from "./catalog.js";
import type { FleetView } from "./fleet-view.js";
import { rowOf } from "./run-list.js";
import { excerptOf, type Sources, sourcesOf } from "./source-lines.js";

export async function runDetail(entry: CatalogEntry, files: Files, fleet?: FleetView): Promise<RunDetail> {
  const { key, address, pipeline, steps } = entry;
  const report = await readRun(address, files);
  if (!report) throw noSuchRun(address);
  const obstacle = report.fleet && isActive(report.state) && !pipeline ? await fleet?.explain(address) : undefined;
  const hasFrames = [report.failure, ...report.failures].some((failure) => failure?.stack?.length);
  const sources: Sources = hasFrames ? await sourcesOf(address, files) : new Map();
  const shown = (failure: TaskFailure): ShownFailure => ({
    ...failure,
    source: excerptOf(sources, failure.stack?.[0]),
  });
  return {
    ...report,
    key,
    notes: obstacle ? [obstacle, ...report.notes] : report.notes,
    pipeline: pipeline && { key: pipeline.key, runId: pipeline.summary.runId },
    steps: steps.map(rowOf),
    failure: report.failure && shown(report.failure),
    failures: report.failures.map(shown),
  };
}
