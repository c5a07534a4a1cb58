import { clusterOf } from "../measure/cluster.ts";
import { run } from "../measure/programs.ts";
import { stopwatch } from "../measure/time.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const [HEALTHY, HUNG] = ["status, healthy", "status, a node hangs"];

// With its shim stopped, a node still counts as running, and an exec in it never returns.
const SIGNAL_SHIM = 'kill -s "$1" $(ps -o ppid= -p "$0")';

export const status: Scenario = {
  name: "status",
  description: "`status` of three nodes, healthy and with one worker that hangs",
  comparisons: [
    { subject: HEALTHY, unit: "s", target: target("median", "<=", 1) },
    { subject: HUNG, unit: "s", target: target("median", "<=", 5) },
  ],
  async run({ runs, attempt }) {
    const cluster = clusterOf("kindred", { workers: 2 });
    await cluster.create("--ready");
    for (const series of runs.map(() => HEALTHY))
      await attempt([series], async (note) => note(series, (await cluster.cli(["status"])).seconds));

    const { stdout: pid } = await run(["docker", "inspect", "--format", "{{.State.Pid}}", "kind-worker"]);
    await run(["sh", "-ec", SIGNAL_SHIM, pid.trim(), "STOP"]);
    try {
      for (const series of runs.map(() => HUNG)) {
        await attempt([series], async (note) => {
          const elapsed = stopwatch();
          const said = await cluster.cli(["status"]).then(() => "that all is well", String);
          if (!said.includes("kind-worker does not answer")) throw new Error(`status said ${said}`);
          note(series, elapsed());
        });
      }
    } finally {
      await run(["sh", "-ec", SIGNAL_SHIM, pid.trim(), "CONT"]);
    }
  },
};
