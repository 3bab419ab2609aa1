import { type Command, Option } from "commander";
import { type DashboardOptions, loadDashboard } from "../../ui/index.js";
import { exitWhenWritten } from "../exit.js";
import { repeated, wholeNumber, withExamples, withPlace } from "../options.js";
import { printLines } from "../print.js";

const DEFAULT_PORT = 4646;

export function register(program: Command): void {
  const command = program.command("ui").description("serve a dashboard of the runs and workers");
  const options = [
    new Option("--port <port>", "the port to listen on; 0 takes a free one")
      .env("MILLRACE_UI_PORT")
      .argParser(wholeNumber("--port"))
      .default(DEFAULT_PORT),
    new Option("--host <address>", "the address to listen on; any but loopback needs --token")
      .env("MILLRACE_UI_HOST")
      .default("127.0.0.1"),
    new Option("--token <secret>", "what a browser must give to see anything").env("MILLRACE_UI_TOKEN"),
    new Option("--allow-host <name>", "another name that browsers reach it by; may be repeated, and needs --token")
      .env("MILLRACE_UI_ALLOW_HOST")
      .argParser(repeated),
  ];
  for (const option of options) command.addOption(option);
  withExamples(withPlace(command), "ui", "ui --redis redis://queue:6379 --work-dir s3://etl/work").action(serve);
}

async function serve(flags: DashboardOptions): Promise<void> {
  // Cancelling a run can start its code, which inherits the environment, and `ps` shows the arguments.
  delete process.env.MILLRACE_UI_TOKEN;
  process.title = "millrace ui";
  const told = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const { startDashboard } = await loadDashboard();
  const dashboard = await startDashboard(flags);
  printLines([`The dashboard is at ${dashboard.url}${flags.token ? " and asks for its token" : ""}. Ctrl-C stops it.`]);
  await told;
  await dashboard.close();
  exitWhenWritten();
}
