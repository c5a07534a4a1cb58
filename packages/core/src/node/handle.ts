import { posix } from "node:path";
import { type ContainerRole, DEFAULT_NETWORK_NAME, ROLE_LABEL } from "../cluster/names.ts";
import type { Node } from "../cluster/types.ts";
import { KindredError } from "../errors.ts";
import { reservedAddresses } from "../network/address-label.ts";
import type { Attachment, Cancel, Command, CommandResult, Container, Provider } from "../provider/index.ts";
import { packFiles, unpackFiles } from "./archive.ts";
import { type BootOptions, waitForBoot } from "./boot-gate.ts";
import type { Session } from "./session.ts";

/** A Node with what core's own code also needs. */
export interface NodeHandle extends Node {
  readonly container: Container;
  /** The regular files under a directory, by their path relative to it. */
  readDirectory(path: string, options?: Cancel): Promise<Map<string, Buffer>>;
}

const OUTPUT_LINES_QUOTED = 25;

/** The only way in which core runs anything in a node, so that nothing can pass the boot gate. */
export function nodeHandle(provider: Provider, container: Container, session?: Session): NodeHandle {
  const { id, name } = container;
  const role = container.labels[ROLE_LABEL] as ContainerRole;

  async function exec(command: Command, options: Cancel = {}): Promise<CommandResult> {
    const current = container.running ? container : await inspectContainer(provider, id, options);
    if (!current.running) {
      throw new KindredError("NOT_RUNNING", `node "${name}" is not running`, {
        remedy: "Start its cluster with `kindred start cluster`.",
      });
    }
    if (role !== "external-load-balancer") await waitForBoot(provider, current, options);
    return session ? session.exec(command, options) : provider.containers.exec(id, command, options);
  }

  return {
    name,
    role,
    container,
    image: container.image,
    running: container.running,
    network: clusterAttachment(container),
    exec,
    async run(command, options) {
      const result = await exec(command, options);
      if (result.exitCode !== 0) throw commandFailed(name, command, result);
      return result.stdout;
    },
    async readFile(path, options = {}) {
      // Some engines take a third of a second over a copy. If this fails, the copy says why.
      const quick = session?.isListening && (await exec({ argv: ["base64", "--", path] }, options));
      if (quick && quick.exitCode === 0) return Buffer.from(quick.stdout, "base64");
      const [content] = (await unpackFiles(provider.containers.copyOut(id, path, options))).values();
      if (!content) throw new KindredError("NOT_FOUND", `node "${name}" has no regular file ${path}`);
      return content;
    },
    async readDirectory(path, options = {}) {
      const files = await unpackFiles(provider.containers.copyOut(id, path, options));
      return new Map(
        [...files].map(([file, content]) => [posix.relative(posix.basename(path), file), content]),
      );
    },
    async writeFiles(files, options = {}) {
      if (files.length > 0) await provider.containers.copyIn(id, "/", packFiles(files), options);
    },
    async serialLog(options = {}) {
      let text = "";
      for await (const line of provider.containers.logs(id, options)) text += `${line}\n`;
      return text;
    },
  };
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
  const summary = `command "${argv.join(" ")}" failed in node "${node}" with exit status ${result.exitCode}`;
  return new KindredError("COMMAND_FAILED", quoted ? `${summary}\nCommand Output:\n${quoted}` : summary);
}
