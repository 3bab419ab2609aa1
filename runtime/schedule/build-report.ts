/** Describes a run from what its coordinator knows. */

import { FIELD_SEEN } from "../../dsl/counters.js";
import { addCounters, childOf } from "../base/index.js";
import { type Counters, REJECTED_OUTPUT, type StagedFile, taskId } from "../job/index.js";
import {
  type AttemptReport,
  blankReport,
  type OutputReport,
  type PartitionReport,
  type RunPlan,
  type RunReport,
  type RunStore,
  rejectedPrefixOf,
  type StageReport,
} from "../ledger/index.js";
import { notesOn } from "./notes.js";
import type { Flight, Stage } from "./stage-state.js";
import type { Timeline } from "./timeline.js";

const KEPT_PARTITIONS = 500;
const KEPT_RUNNING = 500;
const KEPT_HOT_KEYS = 10;

export function buildReport(store: RunStore, stages: readonly Stage[], timeline: Timeline): RunReport {
  const blank = blankReport(store);
  const counters: Counters = { ...blank.counters };
  for (const stage of stages) if (stage.name !== "sample") addCounters(counters, stage.counters);
  const reducers = stages.find(({ name }) => name === "reduce");
  const running = stages.flatMap((stage) => [...stage.flights.values()]).slice(0, KEPT_RUNNING);
  const partitions = partitionsOf(reducers);
  const hotKeys = (reducers?.winners() ?? [])
    .flatMap((manifest) => manifest.hotKeys ?? [])
    .sort((a, b) => b.records - a.records)
    .slice(0, KEPT_HOT_KEYS);
  return {
    ...blank,
    stages: blank.stages.map((planned, position) => (stages[position] ? stageReport(stages[position]) : planned)),
    counters: Object.fromEntries(Object.entries(counters).filter(([name]) => !name.startsWith(FIELD_SEEN))),
    hotKeys,
    notes: store.plan.pipeline || reducers?.complete === false ? blank.notes : notesOn(counters, partitions, hotKeys),
    attempts: [...blank.attempts, ...timeline.attempts(), ...running.flatMap((flight) => attemptReport(flight) ?? [])],
    partitions: partitions
      .toSorted((a, b) => b.records - a.records)
      .slice(0, KEPT_PARTITIONS)
      .sort((a, b) => a.index - b.index),
    failures: [...blank.failures, ...timeline.failures()],
  };
}

/** Undefined for an attempt that has not started. */
export function attemptReport({ attempt, worker, startedAt, fraction, status }: Flight): AttemptReport | undefined {
  if (worker === undefined || startedAt === undefined) return undefined;
  const task = taskId(attempt.stage, attempt.index);
  const speculative = attempt.copyOf !== undefined || undefined;
  return { task, number: attempt.number, worker, state: "running", startedAt, speculative, fraction, status };
}

/** Adds where the output is about to go. */
export function withOutputs(report: RunReport, plan: RunPlan, staged: readonly StagedFile[]): RunReport {
  const outputs = Object.entries(plan.destinations).map(([name, place]): OutputReport => {
    const files = staged.filter((file) => file.output === name);
    const path = "folder" in place ? place.folder : (plan.secrets[place.target.slice("env:".length)] ?? place.target);
    const total = (field: "bytes" | "records"): number => files.reduce((sum, file) => sum + file[field], 0);
    return { name, path, files: files.length, bytes: total("bytes"), records: total("records") };
  });
  const records = report.counters.BAD_RECORDS;
  const folder = outputs.find(({ name }) => name === REJECTED_OUTPUT)?.path;
  const rejected =
    records && folder
      ? { records, path: childOf(folder, REJECTED_OUTPUT), prefix: rejectedPrefixOf(plan) || undefined }
      : undefined;
  const note =
    rejected && `${records} bad ${records === 1 ? "record was" : "records were"} set aside in ${rejected.path}.`;
  return {
    ...report,
    outputs: outputs.filter(({ name }) => name !== REJECTED_OUTPUT),
    rejected,
    notes: note ? [note, ...report.notes] : report.notes,
  };
}

function stageReport(stage: Stage): StageReport {
  const furthest = new Map<number, number>();
  let { startedAt } = stage;
  for (const flight of stage.flights.values()) {
    if (flight.startedAt === undefined) continue;
    furthest.set(flight.attempt.index, Math.max(flight.fraction, furthest.get(flight.attempt.index) ?? 0));
    startedAt = Math.min(startedAt ?? flight.startedAt, flight.startedAt);
  }
  const work = [...furthest.values()].reduce((sum, fraction) => sum + fraction, stage.done);
  return {
    name: stage.name,
    tasks: stage.tasks.length,
    done: stage.done,
    running: furthest.size,
    fraction: stage.complete ? 1 : work / stage.tasks.length,
    startedAt,
    endedAt: stage.complete ? stage.endedAt : undefined,
  };
}

function partitionsOf(reducers: Stage | undefined): PartitionReport[] {
  return (reducers?.tasks ?? []).flatMap(({ index, winner }) => {
    if (!winner) return [];
    const { REDUCE_INPUT_RECORDS: records = 0, REDUCE_SHUFFLE_BYTES: bytes = 0 } = winner.counters;
    return { index, records, bytes };
  });
}
