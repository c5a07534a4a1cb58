import { clusterOf, TOOLS, type Shape } from "../measure/cluster.ts";
import { withPeakMemory } from "../measure/memory.ts";
import { fromLab } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

/** One plain `create cluster`, with neither --ready nor --wait, gives both times. */
function creation(name: string, description: string, shape: Shape, usableRatio: number): Scenario {
  return {
    name,
    description,
    comparisons: [
      {
        subject: "kindred usable",
        baseline: "kind usable",
        unit: "s",
        target: target("ratio", "<=", usableRatio),
      },
      { subject: "kindred returns", baseline: "kind returns", unit: "s", target: target("ratio", "<=", 0.9) },
    ],
    async run({ runs, attempt }) {
      for (const tool of runs.flatMap(() => TOOLS)) {
        const cluster = clusterOf(tool, shape);
        await attempt([`${tool} returns`, `${tool} usable`], async (note) => {
          const { returns, usable } = await cluster.create();
          note(`${tool} returns`, returns);
          note(`${tool} usable`, usable);
        });
        await cluster.remove();
      }
    },
  };
}

export const createDocker = creation("create-docker", "create one node on docker", {}, 0.42);
export const createPodman = creation(
  "create-podman",
  "create one node on podman",
  { engine: "podman" },
  0.42,
);
export const createThree = creation("create-three", "create three nodes on docker", { workers: 2 }, 0.48);

export const steadiness: Scenario = {
  name: "steadiness",
  description: "kindred's creates in a row: the slowest against the median, and the command's peak memory",
  runs: 50,
  comparisons: [
    { subject: "kindred usable", unit: "s", target: target("max/median", "<=", 1.3) },
    { subject: "kindred returns", unit: "s", target: target("max/median", "<=", 1.3) },
    { subject: "kindred peak", unit: "MB", target: target("max", "<", 120) },
  ],
  async run({ runs, attempt }) {
    const args = ["create", "cluster", "--config", fromLab("LAB_KIND_CONFIG")];
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt(["kindred peak", "kindred returns", "kindred usable"], async (note) => {
        const { returns, usable } = await cluster.boot(async () => {
          note("kindred peak", (await withPeakMemory((options) => cluster.cli(args, options))).peak);
        });
        note("kindred returns", returns);
        note("kindred usable", usable);
      });
      await cluster.remove();
    }
  },
};
