// The container in which a node image is put together. It has no privileges and no network.
import { createHash } from "node:crypto";
import type { Cancel } from "../../base/cancel.ts";
import { KindredError, messageOf } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import { CTR, type NodeStore, surveyStore } from "../../kernel/images/node-store.ts";
import { inspectContainer, nodeHandle, type NodeHandle } from "../../kernel/node/handle.ts";
import type { Build } from "./request.ts";
import startContainerd from "./scripts/start-containerd.sh";
import stopContainerd from "./scripts/stop-containerd.sh";

/** Engines hand their proxies to a container, and these would stay in the image with their passwords. */
const PROXY_VARIABLES = ["HTTP", "HTTPS", "FTP", "ALL", "NO"].flatMap((scheme) => [
  `${scheme}_PROXY`,
  `${scheme.toLowerCase()}_proxy`,
]);
/** A killed build's container ends by itself. */
const LIFETIME = "6h";
const KINDS_ENTRYPOINT = ["/usr/local/bin/entrypoint", "/sbin/init"];
const STOPS_SYSTEMD = "SIGRTMIN+3";
/** Neither the kubelet nor `crictl rmi --prune` then removes an image that no registry may have. */
const PIN_IMAGES = `for name in $("$@" list --quiet); do "$@" label "$name" io.cri-containerd.pinned=pinned || exit; done`;

/** Runs `use` with a container of the image to start from, in which containerd runs. A failure removes it. */
export async function inBuildContainer<Result>(
  work: Work,
  build: Build,
  use: (container: NodeHandle) => Promise<Result>,
): Promise<Result> {
  let id: string | undefined;
  try {
    const container = await work.step("Starting a container to build in", async (work) => {
      id = await createContainer(work, build);
      return startContainer(work, build, id);
    });
    return await use(container);
  } catch (error) {
    if (id !== undefined)
      await build.provider.containers.remove(id, {}).catch((cause: unknown) => {
        work.emit({ type: "warning", message: `Could not clean up: ${messageOf(cause)}` });
      });
    throw error;
  }
}

/**
 * The container has no label, since the image would inherit that and pass it on to nodes. Its name follows from the
 * image's, so that repeating a killed build clears it away.
 */
async function createContainer(work: Work, { provider, start, image, platform }: Build): Promise<string> {
  const name = `kindred-build-${createHash("sha256").update(image).digest("hex").slice(0, 12)}`;
  await provider.containers.remove(name, work);
  const own = (await provider.images.inspect(start, work))?.settings?.env ?? [];
  const ownValue = (variable: string): string =>
    own.find((each) => each.startsWith(`${variable}=`))?.slice(variable.length + 1) ?? "";
  const env = Object.fromEntries(PROXY_VARIABLES.map((variable) => [variable, ownValue(variable)]));
  // Not cancellable, or the container could appear after its removal.
  return provider.containers.create({ name, image: start, platform, argv: ["sleep", LIFETIME], env }, {});
}

async function startContainer(
  work: Work,
  { provider, start, platform }: Build,
  id: string,
): Promise<NodeHandle> {
  await provider.containers.start(id, work);
  const container = nodeHandle(provider, await inspectContainer(provider, id, work), { neverBoots: true });
  const argv = ["sh", "-c", startContainerd, "start-containerd", "/run"];
  const { exitCode, stderr } = await container.exec({ argv }, work);
  if (exitCode === 0) return container;
  throw new KindredError("BUILD_FAILED", `containerd does not start in "${start}": ${stderr.trim()}`, {
    remedy: platform
      ? `Check that the engine emulates ${platform}.`
      : "Start from kindest/base or kindest/node, or from an image made of one.",
  });
}

export async function storeOf(container: Node, options: Cancel): Promise<NodeStore> {
  return { ...(await surveyStore(container, options)), staysPacked: true };
}

/** Turns the container into the node image, and removes it. */
export async function saveAsImage(work: Work, build: Build, container: NodeHandle): Promise<void> {
  const { provider, start, startsFinished, image } = build;
  const { id } = container.container;
  // The container has a command of its own, so the start image's must be stated again.
  const { settings } = (await provider.images.inspect(start, work)) ?? {};
  const { entrypoint: own = [], command: args = [], stopSignal = STOPS_SYSTEMD } = settings ?? {};
  // An empty entrypoint would leave the container's in place.
  const [entrypoint, command] =
    own.length > 0 ? [own, args] : [startsFinished && args.length > 0 ? args : KINDS_ENTRYPOINT, []];
  await container.run({ argv: ["sh", "-c", PIN_IMAGES, "sh", ...CTR, "images"] }, work);
  // containerd must have closed its database.
  await container.run({ argv: ["sh", "-c", stopContainerd, "stop-containerd", "/run"] }, work);
  await provider.containers.stop(id, { signal: work.signal, graceSeconds: 0 });
  // Not cancellable: an engine would finish it all the same, after the caller was told otherwise.
  await provider.images.commit?.(id, { reference: image, entrypoint, command, stopSignal }, {});
  await provider.containers.remove(id, {});
}
