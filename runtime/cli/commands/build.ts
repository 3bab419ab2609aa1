import type { Command } from "commander";
import { shownPath } from "../../base/index.js";
import { loadBuild, selectFolders } from "../../project/index.js";
import { exitWhenWritten, expectNoExit } from "../exit.js";
import { withExamples } from "../options.js";

export function register(program: Command): void {
  const command = program
    .command("build")
    .description("write each job as one file, which runs in production without its sources")
    .argument(
      "[job...]",
      "folders of jobs, flows or pipelines, folders that hold them, or flows' files (default: jobs)",
    )
    .option("--out-dir <folder>", "where to write (default: millrace-bundles in tsconfig's outDir, or in the project)");
  withExamples(
    command,
    "build",
    "build jobs/word-count --out-dir release",
    "run release/word-count.mjs --input books/ --output counts/",
  ).action(async (names: string[], { outDir }: { outDir?: string }) => {
    expectNoExit();
    const { buildBundles } = await loadBuild();
    for (const path of await buildBundles(selectFolders(names), outDir)) console.error(`built   ${shownPath(path)}`);
    exitWhenWritten();
  });
}
