import type { AddonCommand } from "@kindred/core";
import { scaleSimulatedNodes } from "./scale-simulated-nodes.ts";
import type { SimulatedNodes } from "./settings.ts";

export const scaleCommand: AddonCommand = {
  path: "scale simulated-nodes",
  description: "Add or remove nodes that kwok simulates, which run no containers",
  takesCluster: true,
  options: [
    {
      usage: "--replicas <count>",
      description: "how many simulated nodes to have",
      required: true,
      parse: parseCount,
    },
    { usage: "--cpu <quantity>", description: "each new node's CPU (default: 32)" },
    { usage: "--memory <quantity>", description: "each new node's memory (default: 256Gi)" },
    {
      usage: "--pods <count>",
      description: "how many pods fit on each new node (default: 110)",
      parse: parseCount,
    },
    {
      usage: "--labels <labels>",
      description: "more labels for each new node, as key=value with commas",
      parse: parseLabels,
    },
    { usage: "--image <image>", description: "another image for the kwok controller, such as a mirror's" },
  ],
  async run({ options, cluster, signal, emit }) {
    const { replicas, cpu, memory, pods, labels, image } = options as unknown as SimulatedNodes;
    emit({
      type: "info",
      message: `Scaling the simulated nodes of cluster "${cluster.name}" to ${replicas} ...`,
    });
    const settings = { replicas, cpu, memory, pods, labels, image };
    const { added, removed } = await scaleSimulatedNodes(cluster, { ...settings, signal, onEvent: emit });
    emit({ type: "info", message: `Simulated nodes: ${replicas} (${added} added, ${removed} removed)` });
  },
};

function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Error("Give a whole number, 0 or more.");
  return Number(text);
}

function parseLabels(text: string, earlier: SimulatedNodes["labels"]): Record<string, string> {
  const pairs = text.split(",").map((pair): [string, string] => {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
    if (key === undefined || value === undefined) throw new Error("Give key=value, such as zone=east.");
    return [key, value];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
