import { parseArgs } from "node:util";
import { align } from "./results/table.ts";
import type { Scenario } from "./scenario.ts";
import { SCENARIOS } from "./scenarios/index.ts";

const USUAL_RUNS = 5;

export interface Options {
  readonly plan: readonly { readonly scenario: Scenario; readonly runs: number }[];
  readonly json: boolean;
  readonly help: boolean;
}

export function parseOptions(args: readonly string[]): Options {
  const { values, positionals } = parseArgs({
    args: [...args],
    allowPositionals: true,
    options: { runs: { type: "string" }, json: { type: "boolean" }, help: { type: "boolean", short: "h" } },
  });
  if (values.runs !== undefined && !/^[1-9]\d{0,3}$/.test(values.runs)) {
    throw new Error(`--runs takes a whole number from 1 to 9999, not "${values.runs}"`);
  }
  const scenarios = positionals.length === 0 ? SCENARIOS : [...new Set(positionals)].map(scenarioNamed);
  return {
    plan: scenarios.map((scenario) => ({
      scenario,
      runs: Number(values.runs ?? scenario.runs ?? USUAL_RUNS),
    })),
    json: values.json ?? false,
    help: values.help ?? false,
  };
}

export function scenarioNamed(name: string): Scenario {
  const scenario = SCENARIOS.find((each) => each.name === name);
  if (!scenario) throw new Error(`there is no scenario "${name}"`);
  return scenario;
}

export function usage(): string {
  const scenarios = SCENARIOS.map(({ name, description, runs }) => [
    name,
    runs === undefined ? description : `${description} (${runs} runs)`,
  ]);
  return [
    "Usage: scripts/bench [SCENARIO...] [--runs N] [--json]",
    "",
    "Measures kindred and the real kind in turn, in the lab (see docs/contributing/lab.md). Use a quiet machine.",
    "The exit status is 1 if a run failed. A missed target does not change it.",
    "",
    ...align([
      ["--runs N", `how often to measure each side (default: ${USUAL_RUNS}, or as given below)`],
      ["--json", "print the results and every sample as JSON; the table goes to stderr"],
    ]),
    "",
    "Scenarios (default: all):",
    ...align(scenarios),
    "",
  ].join("\n");
}
