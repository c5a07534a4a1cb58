import os from "node:os";
import { runInLab } from "./lab.ts";
import { parseOptions, usage, type Options } from "./options.ts";
import { hasFailed, reportOn } from "./results/report.ts";
import type { Machine, Message, Report, ScenarioReport, Versions } from "./results/report.ts";
import { formatNumber, formatReport } from "./results/table.ts";
import { messageOf } from "./scenario.ts";

async function main(args: readonly string[]): Promise<number> {
  let options: Options;
  try {
    options = parseOptions(args);
  } catch (error) {
    console.error(`bench: ${messageOf(error)}\nRun scripts/bench --help for the scenarios and options.`);
    return 2;
  }
  if (options.help) {
    process.stdout.write(usage());
    return 0;
  }

  // An interrupted benchmark still reports what it has.
  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort());
  const report = await measure(options, interruption.signal);
  (options.json ? process.stderr : process.stdout).write(formatReport(report));
  if (options.json) console.log(JSON.stringify(report, undefined, 2));
  return interruption.signal.aborted || report.scenarios.some(hasFailed) ? 1 : 0;
}

async function measure({ plan }: Options, signal: AbortSignal): Promise<Report> {
  const startedAt = new Date().toISOString();
  const [loadAverage = 0] = os.loadavg();
  const scenarios: ScenarioReport[] = [];
  let versions: Versions = {};
  for (const { scenario, runs } of plan) {
    if (signal.aborted) break;
    const progress = (text: string): void =>
      console.error(`[${process.uptime().toFixed(0).padStart(4)}s] ${scenario.name}: ${text}`);
    progress("starting");
    const messages: Message[] = [];
    for await (const message of runInLab(scenario, runs, signal)) {
      messages.push(message);
      if (message.type === "versions") versions = message.versions;
      else if (message.type === "abandoned") progress(`abandoned: ${message.error}`);
      else if ("error" in message.sample) progress(`${message.series} FAILED: ${message.sample.error}`);
      else progress(`${message.series} = ${formatNumber(message.sample.value)}`);
    }
    scenarios.push(reportOn(scenario, runs, messages));
  }
  return { formatVersion: 1, startedAt, machine: describeMachine(), loadAverage, versions, scenarios };
}

function describeMachine(): Machine {
  return {
    cpu: os.cpus()[0]?.model ?? "unknown",
    cores: os.availableParallelism(),
    memoryBytes: os.totalmem(),
    system: `${os.type()} ${os.release()} ${os.machine()}`,
  };
}

process.exitCode = await main(process.argv.slice(2));
