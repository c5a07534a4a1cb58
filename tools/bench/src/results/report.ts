import type { Scenario } from "../scenario.ts";
import type { Sample } from "./statistics.ts";
import { judge, seriesOf, type Result, type Samples } from "./verdict.ts";

export type Versions = Readonly<Record<string, string>>;

/** A line of the worker's output. Samples leave the lab one by one, so that a crash loses none. */
export type Message =
  | { readonly type: "versions"; readonly versions: Versions }
  | { readonly type: "sample"; readonly series: string; readonly sample: Sample }
  | { readonly type: "abandoned"; readonly error: string };

export interface Machine {
  readonly cpu: string;
  readonly cores: number;
  readonly memoryBytes: number;
  readonly system: string;
}

export interface ScenarioReport {
  readonly name: string;
  readonly runs: number;
  readonly results: readonly Result[];
  readonly samples: Samples;
  /** Why the scenario did not reach its end. */
  readonly error?: string;
}

export interface Report {
  readonly formatVersion: 1;
  readonly startedAt: string;
  readonly machine: Machine;
  /** Over the minute before the start. Far from zero, the figures mean little. */
  readonly loadAverage: number;
  readonly versions: Versions;
  readonly scenarios: readonly ScenarioReport[];
}

/** A run that left no sample counts as failed. */
export function reportOn(scenario: Scenario, runs: number, messages: readonly Message[]): ScenarioReport {
  const error = messages.find((message) => message.type === "abandoned")?.error;
  const samplesOf = (series: string): Sample[] => {
    const taken = messages.flatMap((each) =>
      each.type === "sample" && each.series === series ? [each.sample] : [],
    );
    while (taken.length < runs) taken.push({ error: error ?? "not measured" });
    return taken;
  };
  const samples = Object.fromEntries(
    scenario.comparisons.flatMap(seriesOf).map((series) => [series, samplesOf(series)]),
  );
  const results = scenario.comparisons.map((comparison) => judge(comparison, samples));
  return { name: scenario.name, runs, results, samples, error };
}

export function hasFailed({ results, error }: ScenarioReport): boolean {
  return error !== undefined || results.some(({ verdict }) => verdict === "failed");
}
