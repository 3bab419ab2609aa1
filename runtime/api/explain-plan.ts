/** What `millrace explain` prints. Inputs are listed, if any are given, and nothing is run. */

import { inputsOf, outputsOf } from "../../dsl/job.js";
import { readSchema } from "../../dsl/read-schema.js";
import { typeText } from "../../dsl/type-text.js";
import { mapValues, plural, table } from "../base/index.js";
import { loadBundle, type PlannedStage, paramsOf, storeParams, type WiredJob } from "../job/index.js";
import { absolute, byName, jobProgram, planFlowStages, planJob, type RunOptions } from "../plan/index.js";
import { DEFAULT_TASK_MEMORY, defaultSlots } from "../pool/index.js";
import { bundleJob } from "../project/index.js";
import { type Detail, describeInput, explainFlow, formatNameOf, type Section } from "./explain-flow.js";

export type ExplainOptions = Pick<RunOptions, "job" | "input" | "side" | "paramTexts" | "exclude" | "encoding">;

export async function explainPlan(options: ExplainOptions): Promise<string[]> {
  const bundle = await bundleJob(options.job);
  const { jobs } = await loadBundle(bundle);
  if (bundle.kind === "pipeline") {
    const names = jobs.map(({ declaration }) => declaration.name).join(", ");
    return [
      `A pipeline chooses its steps as it runs, so it has no plan yet. Explain one of its jobs or flows: ${names}.`,
    ];
  }
  const [job] = jobs;
  const slots = defaultSlots(DEFAULT_TASK_MEMORY);
  const isSized = options.input !== undefined;
  const stored = isSized || options.paramTexts ? storeParams(job, options) : undefined;
  const plan = async (): Promise<readonly PlannedStage[]> => {
    const { inputs, side, soleInput } = jobProgram(job);
    const resolved = (named: Record<string, string[]>) => mapValues(named, (paths) => paths.map(absolute));
    const { stages } = await planJob(job, {
      inputs: resolved(byName(options.input, "input", inputs, soleInput)),
      side: resolved(byName(options.side, "side input", side)),
      params: stored ?? {},
      exclude: [options.exclude ?? []].flat(),
      encoding: options.encoding,
      taskMemory: DEFAULT_TASK_MEMORY,
      maxBadRecords: 0,
      slots,
    });
    return stages;
  };
  const stages = isSized ? await plan() : job.flow ? planFlowStages(job, [], { slots }) : [];
  const sections = job.flow
    ? explainFlow(job, stages, { isSized, params: stored && paramsOf(job, stored) })
    : explainJob(job, stages);
  return sections
    .flatMap(({ title, details }) => ["", title, ...table(details.map(([name, text]) => [`  ${name}`, text]))])
    .slice(1);
}

/** `stages` is empty if no inputs were given. */
function explainJob({ declaration }: WiredJob, stages: readonly PlannedStage[]): Section[] {
  const { name, shuffle, side = {} } = declaration;
  const stageOf = (kind: PlannedStage["kind"]) => stages.find((stage) => stage.kind === kind);
  const reads = Object.entries(inputsOf(declaration)).map(
    ([input, port]): Detail => ["Reads", describeInput(input, port, stageOf("map"))],
  );
  const sides = Object.entries(side).map(([input, port]): Detail => ["Side input", describeInput(input, port)]);
  const writes = Object.entries(outputsOf(declaration)).map(
    ([output, port]): Detail => ["Writes", `${output} (${formatNameOf(port)})`],
  );
  const title = { title: `${name} is a job: it reads every declared field, and its stages are fixed.`, details: [] };
  if (!shuffle) return [title, { title: "Stage map", details: [...reads, ...sides, ...writes] }];
  const [key, value] = [shuffle.key, shuffle.value].map((schema) => typeText(readSchema(schema, "shuffle").root));
  const sends: Detail = ["Sends", `${key} -> ${value}${shuffle.combine ? ", through the combiner" : ""}`];
  const reducers = stageOf("reduce")?.tasks ?? shuffle.reducers;
  const tasks = reducers === undefined ? "" : `, in ${plural(reducers, "task")}`;
  return [
    title,
    { title: "Stage map", details: [...reads, ...sides, sends] },
    { title: "Stage reduce", details: [["Reads", `the shuffle, sorted by key${tasks}`], ...writes] },
  ];
}
