import { posix } from "node:path";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import { type ContainerRole, DEFAULT_NETWORK_NAME, ROLE_LABEL } from "../../contract/names.ts";
import type {
  Attachment,
  Command,
  CommandResult,
  Container,
  Provider,
} from "../../contract/provider/index.ts";
import { withPresentLimits } from "../../plan/nodes.ts";
import { reservedAddresses } from "../network/fixed-address.ts";
import { type BootOptions, waitForBoot } from "./boot-gate.ts";
import type { ExecMultiplexer, Execute } from "./exec-multiplexer.ts";
import { type FileAccess, readFiles, writeFiles } from "./files.ts";

/** A Node with what core's own code also needs. */
export interface NodeHandle extends Node {
  readonly container: Container;
  /** The name of its Node, which a kubeadm patch can make differ from its own. */
  kubernetesName(options: Cancel): Promise<string>;
  /** The regular files under a directory, by their path relative to it. */
  readDirectory(path: string, options?: Cancel): Promise<Map<string, Buffer>>;
}

export interface HandleOptions {
  /** Carries the node's commands. */
  readonly multiplexer?: ExecMultiplexer | undefined;
  /** Has the engine copy files, so that they need not wait for the boot. */
  readonly isBooting?: boolean;
  /** Trusts the container's state as it was listed, for a handle that is used only for a moment. */
  readonly isJustListed?: boolean;
  /** It runs a node's image, but not its init, so there is no boot to wait for. */
  readonly neverBoots?: boolean;
}

export const KUBELET_FLAGS = "/var/lib/kubelet/kubeadm-flags.env";
const OUTPUT_LINES_QUOTED = 25;
/** How long a file waits for the boot. A node may never boot, and its files must still be within reach. */
const FILE_BOOT_LIMIT_MS = 4000;

/** The only way in which core runs anything in a node, so that nothing can pass the boot gate. */
export function nodeHandle(
  provider: Provider,
  container: Container,
  { multiplexer, isBooting, isJustListed, neverBoots }: HandleOptions = {},
): NodeHandle {
  const { id, name } = container;
  const role = container.labels[ROLE_LABEL] as ContainerRole;

  const direct: Execute = (command, options) => provider.containers.exec(id, command, options);
  const execBooted: Execute = (command, options) =>
    multiplexer?.exec(direct, command, options) ?? direct(command, options);

  let sharedWait: Promise<void> | undefined;
  async function passBootGate(options: BootOptions): Promise<void> {
    // A multiplexer ends with its node's boot. Otherwise the node may have restarted since it was listed.
    if (neverBoots || multiplexer?.isListening) return;
    const current = isJustListed ? container : await inspectContainer(provider, id, options);
    if (!current.running || current.paused) {
      const message = `node "${name}" is ${current.paused ? "paused" : "not running"}`;
      throw new KindredError("NOT_RUNNING", message, {
        remedy: "Start its cluster with `kindred start cluster`.",
      });
    }
    if (role === "external-load-balancer") return;
    await (isJustListed
      ? (sharedWait ??= waitForBoot(provider, current, options))
      : waitForBoot(provider, current, options));
  }

  async function exec(command: Command, options: Cancel = {}): Promise<CommandResult> {
    await passBootGate(options);
    return execBooted(command, options);
  }

  async function fileAccess({ signal }: Cancel): Promise<FileAccess> {
    if (isBooting || role === "external-load-balancer") return { provider, container };
    const hasBooted = await passBootGate({ signal, timeoutMs: FILE_BOOT_LIMIT_MS }).then(
      () => true as const,
      ignoring("NOT_RUNNING", "BOOT_TIMEOUT", "NODE_DIED"),
    );
    return { provider, container, exec: hasBooted && execBooted };
  }

  let kubeletFlags: Buffer | undefined;
  const handle: NodeHandle = {
    name,
    role,
    container: withPresentLimits(container),
    image: container.image,
    running: container.running && !container.paused,
    network: clusterAttachment(container),
    exec,
    async run(command, options) {
      const result = await exec(command, options);
      if (result.exitCode !== 0) throw commandFailed(name, command, result);
      return result.stdout;
    },
    async readFile(path, options = {}) {
      const files = await readFiles(await fileAccess(options), path, options);
      const content = files.get(posix.basename(path));
      if (!content) throw new KindredError("NOT_FOUND", `node "${name}" has no regular file ${path}`);
      return content;
    },
    async kubernetesName(options) {
      kubeletFlags ??= await handle
        .readFile(KUBELET_FLAGS, options)
        .catch(ignoring("NOT_FOUND", "NOT_RUNNING"));
      return /--hostname-override=([^\s"]+)/.exec(String(kubeletFlags))?.[1]?.toLowerCase() ?? name;
    },
    async readDirectory(path, options = {}) {
      const files = await readFiles(await fileAccess(options), path, options);
      return new Map(
        [...files].map(([file, content]) => [posix.relative(posix.basename(path), file), content]),
      );
    },
    async writeFiles(files, options = {}) {
      if (files.length > 0) await writeFiles(await fileAccess(options), files, options);
    },
    async serialLog(options = {}) {
      let text = "";
      for await (const line of provider.containers.logs(id, options)) text += `${line}\n`;
      return text;
    },
  };
  return handle;
}

export async function inspectContainer(
  provider: Provider,
  name: string,
  options: Cancel,
): Promise<Container> {
  const [container] = await provider.containers.inspect([name], options);
  if (!container) throw new KindredError("NOT_FOUND", `container "${name}" no longer exists`);
  return container;
}

/** Starts a node, if it is stopped, and resolves with a fresh handle once it has booted. */
export async function bootNode(provider: Provider, name: string, options: BootOptions): Promise<NodeHandle> {
  await provider.containers.start(name, options);
  return bootedNode(provider, name, options);
}

/** A fresh handle on a node that has been started, once it has booted. */
export async function bootedNode(
  provider: Provider,
  name: string,
  options: BootOptions,
): Promise<NodeHandle> {
  const node = nodeHandle(provider, await inspectContainer(provider, name, options));
  if (node.role !== "external-load-balancer") await waitForBoot(provider, node.container, options);
  return node;
}

/** Users may attach a node to further networks. */
function clusterAttachment({ networks, labels }: Container): Attachment {
  const reserved = reservedAddresses(labels);
  const name = reserved?.name ?? DEFAULT_NETWORK_NAME;
  const live = networks.find((network) => network.name === name) ?? networks[0];
  return { name: live?.name ?? name, ipv4: live?.ipv4 ?? reserved?.ipv4, ipv6: live?.ipv6 ?? reserved?.ipv6 };
}

function commandFailed(node: string, { argv }: Command, result: CommandResult): KindredError {
  const output = `${result.stdout}\n${result.stderr}`.split("\n").filter((line) => line.trim() !== "");
  const quoted = output.slice(-OUTPUT_LINES_QUOTED).join("\n");
  // The text of a script would bury the output. Its name follows it, as its $0.
  const words = argv.map((word) => (word.startsWith("#!") ? "SCRIPT" : word));
  const summary = `command "${words.join(" ")}" failed in node "${node}" with exit status ${result.exitCode}`;
  return new KindredError("COMMAND_FAILED", quoted ? `${summary}\nCommand Output:\n${quoted}` : summary);
}

export function notANodeImage({ image }: Pick<Node, "image">, missing: string): KindredError {
  const message = `image "${image}" is not a kind node image: it has no ${missing}`;
  return new KindredError("NOT_A_NODE_IMAGE", message, {
    remedy: "Use kindest/node, or an image made with `kindred build node-image`.",
  });
}
