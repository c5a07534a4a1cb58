import { KindredError } from "../base/errors.ts";
import type { ClusterAccess, Node } from "../contract/cluster.ts";
import type { LoadImagesOptions, LoadOptions } from "../contract/operations.ts";
import type { Bytes } from "../contract/provider/index.ts";
import type { Scope } from "../contract/scope.ts";
import type { Call, Operation } from "../lifecycle/frame/call.ts";
import { runOperation } from "../lifecycle/frame/run.ts";
import { requireReadable, sendArchive } from "../lifecycle/images/send-archive.ts";
import { sendImages } from "../lifecycle/images/send-images.ts";
import { chooseProvider } from "../parts/plugins/providers.ts";

export function loadImages(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadImagesOptions & { readonly references: readonly string[] },
): Promise<void> {
  const { from, references } = options;
  return load({ scope, cluster, options }, async (nodes, { provider, signal, emit }) => {
    const engine =
      typeof from === "string"
        ? await chooseProvider({ name: from, env: scope.env, signal, onEvent: emit })
        : (from ?? provider);
    await sendImages(nodes, { engine, references }, { signal, emit });
  });
}

export async function loadImageArchive(
  cluster: ClusterAccess,
  scope: Scope,
  options: LoadOptions & { readonly archive: string | Uint8Array | Bytes },
): Promise<void> {
  const { archive } = options;
  if (typeof archive === "string") await requireReadable(archive);
  await load({ scope, cluster, options }, (nodes, call) => sendArchive(nodes, archive, call));
}

function load(
  operation: Operation & { readonly options: LoadOptions },
  send: (nodes: readonly Node[], call: Call) => Promise<void>,
): Promise<void> {
  const { cluster, options } = operation;
  return runOperation(operation, async (call) => {
    const nodes = chooseNodes(cluster.name, await cluster.internalNodes(call), options.nodes ?? []);
    return {
      steps: [{ id: "load", run: (context) => send(nodes, { ...call, ...context }) }],
      result: () => undefined,
    };
  });
}

function chooseNodes(cluster: string, all: readonly Node[], names: readonly string[]): readonly Node[] {
  const unknown = names.find((name) => !all.some((node) => node.name === name));
  if (unknown !== undefined) {
    throw new KindredError("NODE_NOT_FOUND", `unknown node: "${unknown}"`, {
      remedy: `Cluster "${cluster}" has these nodes: ${all.map(({ name }) => name).join(", ")}.`,
    });
  }
  const chosen = names.length > 0 ? all.filter(({ name }) => names.includes(name)) : all;
  const stopped = chosen.find(({ running }) => !running);
  if (stopped) {
    throw new KindredError("NOT_RUNNING", `Node "${stopped.name}" is not running`, {
      remedy: `Run "kindred start cluster --name ${cluster}", or choose other nodes with --nodes.`,
    });
  }
  return chosen;
}
