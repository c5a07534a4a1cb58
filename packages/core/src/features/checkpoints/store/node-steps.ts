// What a checkpoint and a rewind do in a node: to its pods' containers, and to its volumes' files.
import type { Cancel } from "../../../base/cancel.ts";
import { KindredError } from "../../../base/errors.ts";
import type { Node } from "../../../contract/cluster.ts";
import type { CommandResult } from "../../../contract/provider/index.ts";
import type { Hold } from "../../../kernel/node/hold.ts";
import pods from "./scripts/pods.sh";
import steps from "./scripts/steps.sh";
import volumes from "./scripts/volumes.sh";
import { dataDirectory, type SavedVolume } from "./store.ts";

const SCRIPT = [volumes, pods, steps].join("\n");

type Runner = Pick<Node, "name" | "exec">;

export async function runStep(
  node: Runner,
  args: readonly string[],
  { uids = [], signal }: Cancel & { readonly uids?: readonly string[] },
): Promise<string> {
  const command = { argv: ["bash", "-c", SCRIPT, "bash", ...args], stdin: uids.join("\n") };
  const result = await node.exec(command, { signal });
  if (result.exitCode === 0) return result.stdout;
  throw stepFailed(node, args, result);
}

/** For a step that lasts until it is told to let go. */
export function holdingStep(node: Runner, args: readonly string[]): Hold {
  const argv = ["bash", "-c", SCRIPT, "bash", ...args];
  return { node, argv, failure: (result) => stepFailed(node, args, result) };
}

function stepFailed(
  node: Runner,
  args: readonly string[],
  { exitCode, stderr }: CommandResult,
): KindredError {
  const reason = stderr.trim().split("\n").slice(-10).join("\n") || `exit status ${exitCode}`;
  return new KindredError("COMMAND_FAILED", `the step "${args[0]}" failed in node "${node.name}": ${reason}`);
}

export interface Location {
  /** With every link followed. */
  readonly real: string;
  /** A mount at, above or below it that is not the node's own disk. */
  readonly mount: string | undefined;
}

/** Finds out where paths lead at this moment. */
export async function locate(
  node: Runner,
  paths: readonly string[],
  options: Cancel,
): Promise<(path: string) => Location> {
  const fields = (await runStep(node, ["locate", ...paths], options)).split("\0");
  return (path) => {
    const at = 2 * paths.indexOf(path);
    return { real: fields[at] || path, mount: fields[at + 1] || undefined };
  };
}

/** What a checkpoint holds of one node's files. */
export interface NodeVolumes {
  readonly checkpoint: string;
  /** A volume's index names its copy. One that has no copy is `undefined`. */
  readonly volumes: readonly (SavedVolume | undefined)[];
  /** The provisioner's directory, if volumes that appear in it may be removed. */
  readonly provisioned: string | undefined;
}

export async function saveVolumes(
  node: Runner,
  { checkpoint, volumes, provisioned = "" }: NodeVolumes,
  options: Cancel,
): Promise<void> {
  const paths = volumes.flatMap((volume) => volume?.path ?? []);
  await runStep(node, ["save", dataDirectory(checkpoint), provisioned, ...paths], options);
}

export interface RemovedContainer {
  readonly id: string;
  /** Its pod's UID. */
  readonly uid: string;
}

export function removedIn(output: string): RemovedContainer[] {
  return [...output.matchAll(/^(\w+) (\S+)/gm)].map(([, id = "", uid = ""]) => ({ id, uid }));
}

/** Lets the pods' programs save what they save on SIGTERM. */
export async function restartGently(
  node: Runner,
  uids: readonly string[],
  { signal }: Cancel,
): Promise<RemovedContainer[]> {
  return removedIn(await runStep(node, ["restart_gently"], { uids, signal }));
}

/** Ends pods that are no longer in the API, and waits until the kubelet can run them anew. Give scheduled ones first. */
export async function retirePods(node: Runner, uids: readonly string[], { signal }: Cancel): Promise<void> {
  await runStep(node, ["retire"], { uids, signal });
}

/** Ends all pods but the wanted ones at once, and removes the volumes that were provisioned since. */
export async function sweepNode(
  node: Runner,
  { checkpoint, provisioned = "" }: NodeVolumes,
  { wanted, signal }: Cancel & { readonly wanted: readonly string[] },
): Promise<void> {
  await runStep(node, ["sweep", dataDirectory(checkpoint), provisioned], { uids: wanted, signal });
}

/** Puts back the volumes that have changed. It restarts their pods, and those in `restart`. */
export async function restoreVolumes(
  node: Runner,
  { checkpoint, volumes }: NodeVolumes,
  { restart, signal }: Cancel & { readonly restart: readonly string[] },
): Promise<RemovedContainer[]> {
  const args = volumes.flatMap((each, index) =>
    each ? [String(index), each.path, each.pods.join(" ")] : [],
  );
  if (args.length + restart.length === 0) return [];
  const step = ["restore", dataDirectory(checkpoint), ...args];
  return removedIn(await runStep(node, step, { uids: restart, signal }));
}

export interface Running {
  /** Earlier attempts come first. `image` is an ID. */
  readonly containers: readonly { id: string; name: string; uid: string; image: string }[];
  readonly images: readonly { id: string; repoTags: string[] | null }[];
}

export async function describeRunning(node: Runner, options: Cancel): Promise<Running> {
  const lines = (await runStep(node, ["describe"], options)).split("\n").filter(Boolean);
  const [containers = [], images = []] = lines.map((line) => JSON.parse(line) as unknown);
  return { containers, images } as Running;
}

/** The SHA-256 of each file that pods have from ConfigMaps and Secrets, by `POD_UID/VOLUME` and then by path. */
export async function readMountedFiles(
  node: Runner,
  options: Cancel,
): Promise<Map<string, Map<string, string>>> {
  const mounted = new Map<string, Map<string, string>>();
  const listed = await runStep(node, ["mounted_files"], options);
  for (const [, digest = "", uid, volume, path = ""] of listed.matchAll(
    /(\w{64}) {2}([^/]+)\/volumes\/[^/]+\/([^/]+)\/\.\.data\/([^\0]+)\0/g,
  )) {
    const key = `${uid}/${volume}`;
    mounted.set(key, (mounted.get(key) ?? new Map<string, string>()).set(path, digest));
  }
  return mounted;
}

/** Gives kube-proxy a moment to apply what it has queued. */
export async function awaitKubeProxy(node: Runner, options: Cancel): Promise<void> {
  await runStep(node, ["await_proxy"], options);
}
