import { clusterOf, flushDisk, TOOLS, type Tool } from "../measure/cluster.ts";
import { checkLoaded, newImage, removeFromNodes, withSmallLayer } from "../measure/images.ts";
import { withPeakMemory } from "../measure/memory.ts";
import { run } from "../measure/programs.ts";
import { target } from "../results/verdict.ts";
import { GROWTH_TOLERANCE, type Scenario } from "../scenario.ts";

const NODES = ["kind-control-plane", "kind-worker", "kind-worker2"];
const TAG = "bench.test/app:latest";

export const load: Scenario = {
  name: "load",
  description: "load a new 500 MB image into three nodes, then again with a 1 MB layer changed",
  comparisons: [
    { subject: "kindred new", baseline: "kind new", unit: "s", target: target("ratio", "<=", 0.7) },
    { subject: "kindred changed", baseline: "kind changed", unit: "s", target: target("ratio", "<=", 0.12) },
  ],
  async run({ runs, attempt }) {
    // Both tools load into this one cluster, each with content of its own.
    await clusterOf("kindred", { workers: 2 }).create("--ready");
    for (const tool of runs.flatMap(() => TOOLS)) {
      const base = await newImage("bench.test/base:latest", 499);
      const built: string[] = [];
      await attempt([`${tool} new`, `${tool} changed`], async (note) => {
        for (const series of [`${tool} new`, `${tool} changed`]) {
          const id = await withSmallLayer(base, TAG);
          built.push(id);
          note(series, await timeLoad(tool, TAG, id));
        }
      });
      await removeFromNodes(NODES, built);
      await run(["docker", "rmi", ...built, base]);
    }
  },
};

export const loadMemory: Scenario = {
  name: "load-memory",
  description: "the peak memory of kindred's own process while it loads 500 MB and 2 GB into three nodes",
  comparisons: [
    { subject: "peak for 2000 MB", unit: "MB", target: target("max", "<", 150) },
    {
      subject: "peak for 2000 MB",
      baseline: "peak for 500 MB",
      unit: "MB",
      target: target("ratio", "<=", GROWTH_TOLERANCE),
    },
  ],
  async run({ runs, attempt }) {
    await clusterOf("kindred", { workers: 2 }).create("--ready");
    for (const megabytes of [500, 2000]) {
      const id = await newImage(TAG, megabytes);
      for (const series of runs.map(() => `peak for ${megabytes} MB`)) {
        await attempt([series], async (note) => note(series, await peakOfLoad(TAG, id)));
        // The image stays on the engine, and is new to the nodes again.
        await removeFromNodes(NODES, [id]);
      }
      await run(["docker", "rmi", id]);
    }
  },
};

async function timeLoad(tool: Tool, tag: string, id: string): Promise<number> {
  await flushDisk();
  const { seconds } = await clusterOf(tool).cli(["load", "docker-image", tag]);
  await checkLoaded(NODES, tag, id);
  return seconds;
}

async function peakOfLoad(tag: string, id: string): Promise<number> {
  const { peak } = await withPeakMemory((options) =>
    clusterOf("kindred").cli(["load", "docker-image", tag], options),
  );
  await checkLoaded(NODES, tag, id);
  return peak;
}
