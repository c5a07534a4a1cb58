import { homedir, tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { AddonContext } from "@kindred/core";
import { digest } from "../digest.ts";

/** macOS allows the path of a socket 104 bytes, and Linux 108. */
const LONGEST_SOCKET_PATH = 103;

export interface ManagerFiles {
  readonly directory: string;
  readonly log: string;
  readonly socket: string;
}

/** Where the manager of a cluster keeps its files on this machine. */
export async function filesOf({
  provider,
  cluster,
  network,
  env,
  signal,
}: AddonContext<unknown>): Promise<ManagerFiles> {
  // The network's ID tells two engines of one kind apart, each with a cluster of this name.
  const engine = (await provider.networks.inspect(network, { signal }))?.id;
  const { XDG_STATE_HOME: state = "" } = env;
  const directory = join(
    isAbsolute(state) ? state : join(env.HOME || homedir(), ".local", "state"),
    "kindred",
    "ccm",
    "v1",
  );
  const id = digest([directory, provider.name, engine, cluster.name], 12);
  return { directory, log: join(directory, `${cluster.name}-${id}.log`), socket: socketPath(directory, id) };
}

function socketPath(directory: string, id: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\kindred-ccm-${id}`;
  const path = join(directory, `${id}.sock`);
  return Buffer.byteLength(path) <= LONGEST_SOCKET_PATH ? path : join(tmpdir(), `kindred-ccm-${id}.sock`);
}
