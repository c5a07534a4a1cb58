import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Message } from "./results/report.ts";
import type { Scenario } from "./scenario.ts";

const LAB = fileURLToPath(new URL("../../../scripts/lab", import.meta.url));
const WORKER = fileURLToPath(new URL("worker.js", import.meta.url));

/** Each scenario gets a new lab: engines do not clash, and none inherits another's leftovers. */
export async function* runInLab(
  scenario: Scenario,
  runs: number,
  signal: AbortSignal,
): AsyncIterable<Message> {
  const lab = spawn(LAB, ["node", WORKER, scenario.name, String(runs)], {
    env: { ...process.env, ...scenario.lab },
    stdio: ["ignore", "pipe", "inherit"],
    signal,
  });
  const failure = new Promise<string | undefined>((resolve) => {
    lab.on("error", (error) => resolve(signal.aborted ? "interrupted" : error.message));
    lab.on("close", (status, killer) =>
      resolve(status === 0 ? undefined : `the lab ended with ${status ?? killer ?? "no status"}`),
    );
  });
  for await (const line of createInterface({ input: lab.stdout })) yield JSON.parse(line) as Message;
  const error = await failure;
  if (error !== undefined) yield { type: "abandoned", error };
}
