// The container in which a node image is put together. It has no privileges and no network.
import { createHash } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { StepContext } from "../../base/steps/runner.ts";
import type { Node } from "../../contract/cluster.ts";
import type { PlatformOption, Provider } from "../../contract/provider/index.ts";
import { type NodeStore, surveyStore } from "../../kernel/images/node-store.ts";
import { inspectContainer, nodeHandle, type NodeHandle } from "../../kernel/node/handle.ts";
import startContainerd from "./scripts/start-containerd.sh";
import stopContainerd from "./scripts/stop-containerd.sh";

/** Engines hand their proxies to a container, and these would stay in the image with their passwords. */
const PROXY_VARIABLES = ["HTTP", "HTTPS", "FTP", "ALL", "NO"].flatMap((scheme) => [
  `${scheme}_PROXY`,
  `${scheme.toLowerCase()}_proxy`,
]);
/** A killed build's container ends by itself. */
const LIFETIME = "6h";

/**
 * It has no label, since the image would inherit that and pass it on to nodes. Its name follows from the image's,
 * so that repeating a killed build clears it away.
 */
export async function openWorkshop(
  provider: Provider,
  { start, image, platform }: PlatformOption & { readonly start: string; readonly image: string },
  context: StepContext,
): Promise<NodeHandle> {
  const { containers } = provider;
  const name = `kindred-build-${createHash("sha256").update(image).digest("hex").slice(0, 12)}`;
  await containers.remove(name, context);
  const own = (await provider.images.inspect(start, context))?.settings?.env ?? [];
  const ownValue = (variable: string): string =>
    own.find((each) => each.startsWith(`${variable}=`))?.slice(variable.length + 1) ?? "";
  const env = Object.fromEntries(PROXY_VARIABLES.map((variable) => [variable, ownValue(variable)]));
  // Not cancellable, or the container could appear after its removal.
  const id = await containers.create({ name, image: start, platform, argv: ["sleep", LIFETIME], env }, {});
  context.onRollback(() => containers.remove(id, {}));
  await containers.start(id, context);
  const node = nodeHandle(provider, await inspectContainer(provider, id, context), { neverBoots: true });
  const { exitCode, stderr } = await node.exec(
    { argv: ["sh", "-c", startContainerd, "start-containerd", "/run"] },
    context,
  );
  if (exitCode === 0) return node;
  throw new KindredError("BUILD_FAILED", `containerd does not start in "${start}": ${stderr.trim()}`, {
    remedy: platform
      ? `Check that the engine emulates ${platform}.`
      : "Start from kindest/base or kindest/node, or from an image made of one.",
  });
}

export async function storeOf(workshop: Node, options: Cancel): Promise<NodeStore> {
  return { ...(await surveyStore(workshop, options)), staysPacked: true };
}

/** Leaves the container stopped, with containerd's database whole. */
export async function closeWorkshop(
  provider: Provider,
  workshop: NodeHandle,
  { signal }: Cancel,
): Promise<void> {
  await workshop.run({ argv: ["sh", "-c", stopContainerd, "stop-containerd", "/run"] }, { signal });
  await provider.containers.stop(workshop.container.id, { signal, graceSeconds: 0 });
}
