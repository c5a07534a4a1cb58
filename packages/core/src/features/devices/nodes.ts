// Lets a node's containerd give the node's CDI devices on to pods.
import { stringify } from "smol-toml";
import { NODES_AT_ONCE } from "../../base/work.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import type { Config, NodeRole } from "../../contract/config.ts";
import type { Context } from "../../kernel/context/context.ts";
import {
  applyContainerdPatches,
  CONTAINERD_CONFIG,
  restartContainerd,
} from "../../kernel/node/containerd.ts";
import { liesInMount } from "../../kernel/node/user-mounts.ts";
import { devicesOf } from "../../plan/devices.ts";
import { configOfNode } from "../../plan/nodes.ts";
import { hookPrograms, specsInNode } from "./cdi.ts";
import { cdiNames, lookAtMachine, type MachineDevices } from "./machine.ts";
import installScript from "./scripts/install-specs.sh";

const STAGED = "/var/lib/kindred-cdi.new";
const ENABLE_CDI = stringify({ version: 2, plugins: { "io.containerd.grpc.v1.cri": { enable_cdi: true } } });

/** Each operation has its own config, and looks at the machine once for all of its nodes. */
const looks = new WeakMap<Config, Promise<MachineDevices>>();

export function machineDevices(context: Context, config: Config, image: string): Promise<MachineDevices> {
  const look = looks.get(config) ?? lookAtMachine(context, config, image);
  looks.set(config, look);
  return look;
}

/** Makes the node's specs those of its devices, which may be none. Tells whether containerd must be restarted. */
export async function installSpecs(context: Context, node: Node, config: Config): Promise<boolean> {
  const { extraMounts } = configOfNode(config.cluster, { name: node.name, role: node.role as NodeRole });
  const names = cdiNames(devicesOf(config, node));
  // A user who mounts a folder of specs has chosen the node's specs, and that folder is not kindred's to change.
  if (!liesInMount("/etc/cdi", extraMounts)) {
    if (names.length > 0) {
      const machine = await machineDevices(context, config, node.image);
      await node.run({ argv: ["rm", "-rf", STAGED] }, context);
      await node.writeFiles(
        filesFor(machine, names, (path) => !liesInMount(path, extraMounts)),
        context,
      );
    }
    await node.run({ argv: ["bash", "-c", installScript, "install-specs.sh"] }, context);
  }
  return names.length > 0 && enableCdi(context, node);
}

/** The engine has just given the nodes what the machine's specs now say, which a new driver changes. */
export async function refreshSpecs(context: Context, nodes: readonly Node[], config: Config): Promise<void> {
  const refresh = async (node: Node, context: Context): Promise<void> => {
    if (await installSpecs(context, node, config)) await restartContainerd(node, context);
  };
  await context.map(nodes, refresh, { limit: NODES_AT_ONCE });
}

function filesFor(
  machine: MachineDevices,
  names: readonly string[],
  mayLink: (path: string) => boolean,
): NodeFile[] {
  const specs = specsInNode(machine.specs, names);
  return [
    ...specs.map((spec, index) => ({
      path: `${STAGED}/specs/kindred-${index}.json`,
      content: JSON.stringify(spec),
    })),
    ...hookPrograms(specs)
      .filter(mayLink)
      .map((path) => ({
        path: `${STAGED}/programs${path}`,
        content: machine.programs.get(path) ?? "",
        mode: 0o755,
      })),
  ];
}

/** It is on by default from containerd 2. A user's own setting stays. */
async function enableCdi(context: Context, node: Node): Promise<boolean> {
  if (!/ v?1\./.test(await node.run({ argv: ["containerd", "--version"] }, context))) return false;
  if (String(await node.readFile(CONTAINERD_CONFIG, context)).includes("enable_cdi")) return false;
  await applyContainerdPatches(context, node, { merge: [ENABLE_CDI], json: [] });
  return true;
}
