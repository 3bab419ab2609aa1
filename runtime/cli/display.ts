/** Shows a run as it goes, on standard error: bars that move on a terminal, and plain lines elsewhere. */

import { count, duration, percent, printable, table } from "../base/index.js";
import type { RunReport, StageReport, TaskLog, Watch } from "../ledger/index.js";

const BAR_WIDTH = 30;
const LINE_INTERVAL_MS = 5000;
/** A run that is over sooner needs no bars. */
const BARS_AFTER_MS = 300;
const MAX_ECHOED_LINES = 1000;

type LiveText = ReturnType<typeof import("log-update").createLogUpdate>;

export class Display implements Watch {
  private readonly terminal = process.stderr.isTTY && process.stderr.columns > 0 && process.env.TERM !== "dumb";
  private readonly openedAt = Date.now();
  private live?: LiveText;
  private loading = false;
  private closed = false;
  private runId?: string;
  private stage?: string;
  private lineAt = 0;
  private echoed = 0;
  private readonly seenFailures = new Set<string>();

  readonly onProgress = (report: RunReport): void => {
    // A resumed run's first report holds the failures of its earlier life.
    const old = this.runId === undefined && report.submittedAt < this.openedAt;
    if (this.runId === undefined) this.print(`Run ${report.runId}`);
    this.runId ??= report.runId;
    for (const { task, attempt, message } of report.failures) {
      const seen = this.seenFailures.size === this.seenFailures.add(`${report.runId} ${task} ${attempt}`).size;
      if (!seen && !old) this.print(`Task ${task}, attempt ${attempt}, failed: ${message.split("\n")[0]}`);
    }
    if (this.terminal) this.drawBars(report);
    else this.printStage(report);
  };

  readonly onNotice = (message: string): void => this.print(message);

  readonly onLog = ({ task, text }: TaskLog): void => {
    if (this.echoed > MAX_ECHOED_LINES) return;
    const lines = text.replace(/\n$/, "").split("\n").slice(0, MAX_ECHOED_LINES);
    this.print(lines.map((line) => `[${task}] ${line}`).join("\n"));
    this.echoed += lines.length;
    if (this.echoed > MAX_ECHOED_LINES) this.print(`For more of the job's output: millrace logs ${this.runId}`);
  };

  get underway(): boolean {
    return this.runId !== undefined;
  }

  close(): void {
    this.closed = true;
    this.live?.clear();
    this.live?.done();
  }

  private print(text: string): void {
    this.live?.clear();
    process.stderr.write(`${printable(text)}\n`);
  }

  private drawBars(report: RunReport): void {
    if (!this.loading && Date.now() - this.openedAt > BARS_AFTER_MS) {
      this.loading = true;
      void import("log-update").then(({ createLogUpdate }) => {
        if (!this.closed) this.live = createLogUpdate(process.stderr, { showCursor: true });
      });
    }
    const statuses = report.attempts.filter(({ state, status }) => state === "running" && status).slice(0, 4);
    const lines = [...stageBars(report.stages), ...statuses.map(({ task, status }) => `${task}: ${status}`)];
    this.live?.(printable([...lines, `${report.state}, ${duration(report.seconds)}`].join("\n")));
  }

  private printStage({ stages }: RunReport): void {
    const stage = stages.find(({ done, tasks }) => done < tasks);
    if (!stage || (titleOf(stage) === this.stage && Date.now() - this.lineAt < LINE_INTERVAL_MS)) return;
    this.stage = titleOf(stage);
    this.lineAt = Date.now();
    this.print(`${titleOf(stage)} ${percent(stage.fraction)} (${tasksOf(stage)})`);
  }
}

export function stageBars(stages: readonly StageReport[]): string[] {
  const bar = ({ fraction }: StageReport): string =>
    "█".repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  return table(
    stages.map((stage) => [titleOf(stage), bar(stage), percent(stage.fraction), tasksOf(stage)]),
    [2],
  );
}

function titleOf({ step, name }: StageReport): string {
  return step === undefined ? name : `${step}: ${name}`;
}

function tasksOf({ done, tasks, running }: StageReport): string {
  return `${count(done)}/${count(tasks)} tasks${running > 0 ? `, ${count(running)} running` : ""}`;
}
