// The plan gives a node's container its devices. These hooks refuse what the machine lacks, and pass CDI devices on.
import { isDeepStrictEqual } from "node:util";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import { nameNodes } from "../../contract/names.ts";
import type { Context, Hooks } from "../../kernel/context/context.ts";
import { allDevices, devicesOf } from "../../plan/devices.ts";

export const deviceHooks: Hooks = {
  prepareCreate: checkDevices,
  prepareRestore: checkDevices,

  // For `create node`. A create has looked already, and remembers.
  async editNewNode(run, spec, { config }) {
    if (spec.devices) await (await import("./nodes.ts")).machineDevices(run, config, spec.image);
    return spec;
  },

  prepareUpdate: (context, { from, to }) =>
    isDeepStrictEqual(allDevices(from), allDevices(to))
      ? Promise.resolve(undefined)
      : checkDevices(context, to),

  async configureNode(run, node, { config }) {
    if (!hasCdiDevices(config, node)) return undefined;
    return { restartContainerd: await (await import("./nodes.ts")).installSpecs(run, node, config) };
  },

  async nodesStarted(run, { nodes, record }) {
    if (!record) return;
    // An update may have taken a node's last device away.
    const concerned = nodes.filter(
      (node) => run.command === "update cluster" || hasCdiDevices(record.config, node),
    );
    if (concerned.length > 0) await (await import("./nodes.ts")).refreshSpecs(run, concerned, record.config);
  },

  /** A new cluster's nodes are numbered without gaps, and a node's own devices follow it to its new name. */
  describeConfig(_context, config, names) {
    const { devices } = config.extensions;
    if (!devices) return Promise.resolve(config);
    const newNames = nameNodes(config.cluster.name, config.cluster.nodes).map(({ name }) => name);
    const renamed = Object.entries(devices)
      .filter(([key]) => names.includes(key) || !newNames.includes(key))
      .map(([key, list]) => [newNames[names.indexOf(key)] ?? key, list] as const);
    return Promise.resolve({
      ...config,
      extensions: { ...config.extensions, devices: Object.fromEntries(renamed) },
    });
  },
};

async function checkDevices(context: Context, config: Config): Promise<undefined> {
  const [node] = config.cluster.nodes;
  if (!node || allDevices(config).length === 0) return;
  const { machineDevices } = await import("./nodes.ts");
  await context.step("Looking for the devices", (context) => machineDevices(context, config, node.image));
}

function hasCdiDevices(config: Config, node: Node): boolean {
  return devicesOf(config, node).some(({ type }) => type === "cdi");
}
