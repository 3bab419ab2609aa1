#!/usr/bin/env bash
# Makes format-1.tar.gz: runs that Millrace 0.1.0 left in every state. Give it that release's dist/lib/cli.js.
set -u
here=$(cd "$(dirname "$0")" && pwd)
cli=$1
root=/tmp/format-1
rm -rf $root && mkdir -p $root/{count,load,both,in} && cd $root

printf 'ant bee\ncat ant\n' >in/a.txt
printf 'bee ant\n' >in/b.txt
job() {
  cat >"$1/job.ts" <<JOB
import { appendFileSync, readFileSync } from "node:fs";
import { defineJob, from, to } from "millrace";
import * as z from "zod";
const pairs = { key: z.string(), value: z.int() };
export const table = {
  prepare: async () => ({ open: (out) => ({ write: (word, n) => out.append(Buffer.from(word + "=" + n + ";")) }) }),
  commit: async (_, { target, parts, params }) => process.env.DIE ? process.kill(process.ppid, "SIGKILL") : appendFileSync(target, params.by + ":" + parts.map((part) => readFileSync(part)).join("")),
};
export default defineJob({ name: "$1", input: from.text({ pack: false }), shuffle: pairs, output: $2, params: z.object({ by: z.int() }) });
JOB
  echo 'export const map = (_, line, ctx) => { for (const word of line.split(" ")) ctx.emit(word, ctx.params.by); };' >"$1/mapper.ts"
  echo 'export const reduce = (word, ns, ctx) => { console.log("saw " + word); if (process.env.FAIL) throw new Error("told to fail"); ctx.emit(word, [...ns].reduce((a, b) => a + b)); };' >"$1/reducer.ts"
}
job count "to.text(pairs)"
job load "to.custom({ format: table, ...pairs })"
cat >both/pipeline.ts <<'PIPELINE'
import { definePipeline } from "millrace";
import count from "../count/job.js";
export default definePipeline({ name: "both", params: count.params, run: (p) => p.step("count", count, { input: p.input, params: p.params }) });
PIPELINE

run() { node ${PRELOAD:-} "$cli" run "$2" --run-id "$1" -i in -o "$root/out/$1" --param by=10 --work-dir work; }
kill_in_commit() { KILL_AT=0 PRELOAD="--import $here/../commit/kill-in-commit.mjs" run "$@"; }
mkdir out
run ended count
FAIL=1 run stopped-job count
FAIL=1 run stopped-pipeline both
kill_in_commit committing count
DIE=1 run loading load
rm -rf ./*/generated work/runs/*/scratch-*
tar --owner=0 --group=0 -czf "$here/format-1.tar.gz" .
