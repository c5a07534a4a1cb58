import { randomUUID } from "node:crypto";
import {
  type AddonContext,
  type Cancel,
  type Container,
  type ContainerSpec,
  type ContainerSummary,
  hasCode,
  KindredError,
} from "@kindred/core";
import { poll, pullImage, within } from "@kindred/core/addon";
import { ignoring, messageOf } from "@kindred/core/internal";
import { checkFormat, FORMAT, FORMAT_LABEL, HOST_LABEL, MAKER_LABEL } from "./labels.ts";
import { DATA_DIRECTORY, IMAGE, SERVER_PORT, type Server } from "./servers.ts";
import type { Settings } from "./settings.ts";
import { undoLaunch } from "./undo.ts";

type Context = AddonContext<Settings>;
export type ServerSpec = Pick<ContainerSpec, "argv" | "env" | "labels" | "ports" | "restart">;

const START_LIMIT_MS = 60_000;

/** Leaves the server's container running, whether it was absent, stopped or being made by another call. */
export async function launch(context: Context, server: Server, serverSpec: ServerSpec): Promise<void> {
  const existing = await find(context, server);
  if (!existing || !(await startOrRemove(context, existing))) await create(context, server, serverSpec);
}

/** Starts a container. If its network is gone it removes it instead, as all of value is in the volume. */
export async function startOrRemove(
  { provider, signal }: Context,
  container: ContainerSummary,
): Promise<boolean> {
  try {
    if (container.paused) await provider.containers.unpause?.(container.id, { signal });
    if (!container.running) await provider.containers.start(container.id, { signal });
    return true;
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND")) throw error;
    await provider.containers.remove(container.id, { signal });
    return false;
  }
}

async function find({ provider, signal }: Context, { name }: Server): Promise<Container | undefined> {
  const [container] = await provider.containers.inspect([name], { signal });
  if (container) checkFormat("container", name, container.labels);
  return container;
}

async function create(context: Context, server: Server, serverSpec: ServerSpec): Promise<void> {
  const { provider, signal } = context;
  await pullImage(provider, IMAGE, { signal }).catch((cause: unknown) => {
    if (!hasCode(cause, "PULL_FAILED")) throw cause;
    const remedy = "Check the engine's connection, or load that image into it.";
    throw new KindredError("REGISTRY_FAILED", messageOf(cause), { remedy, cause });
  });
  const maker = randomUUID();
  const labels = { [FORMAT_LABEL]: FORMAT, [HOST_LABEL]: server.host, [MAKER_LABEL]: maker };
  context.onUndo(() => undoLaunch(context, server, maker));

  await provider.volumes.create({ name: server.volume, labels }, { signal });
  const volumes = await provider.volumes.list({ [FORMAT_LABEL]: "" }, { signal });
  checkFormat("volume", server.volume, volumes.find(({ name }) => name === server.volume)?.labels);

  const spec: ContainerSpec = {
    ...serverSpec,
    name: server.name,
    image: IMAGE,
    labels: { ...labels, ...serverSpec.labels },
    env: { REGISTRY_STORAGE_DELETE_ENABLED: "true", ...serverSpec.env },
    network: { name: context.network },
    mounts: [{ type: "volume", name: server.volume, target: DATA_DIRECTORY }],
  };
  // Engines reserve a name some time before its container can be seen.
  const exists = async (): Promise<boolean> =>
    Boolean(
      (await provider.containers.create(spec, { signal }).catch(ignoring("NAME_IN_USE"))) ??
      (await find(context, server)),
    );
  if (!(await comesTrue(exists, START_LIMIT_MS, context))) throw failure(server, "its name is taken");
  await provider.containers.start(server.name, { signal });
}

function comesTrue(
  check: () => Promise<boolean>,
  limitMs: number,
  options: Cancel,
): Promise<boolean | undefined> {
  return within(limitMs, (signal) => poll(check, { signal, intervalMs: 100 }), options);
}

/** Asks from inside the container, as the engine may be on another machine. */
export async function waitUntilServing(
  context: Context,
  server: Server,
  waiting?: { readonly limitMs: number; readonly cause: string },
): Promise<void> {
  const { provider, signal } = context;
  const argv = ["wget", "-q", "-Y", "off", "-O", "/dev/null", `http://127.0.0.1:${SERVER_PORT}/`];
  const serves = async (): Promise<boolean> => {
    const probe = provider.containers.exec(server.name, { argv }, { signal });
    if ((await probe.catch(ignoring("NOT_RUNNING", "ENGINE_ERROR")))?.exitCode === 0) return true;
    if ((await find(context, server))?.running) return false;
    throw failure(server, await causeInLog(context, server));
  };
  if (await comesTrue(serves, waiting?.limitMs ?? START_LIMIT_MS, context)) return;
  throw failure(server, waiting?.cause ?? (await causeInLog(context, server)));
}

async function causeInLog({ provider, signal }: Context, { name }: Server): Promise<string> {
  const lines: string[] = [];
  for await (const line of provider.containers.logs(name, { signal })) lines.push(line);
  return (
    lines.findLast((line) => /panic:|level=fatal|configuration error/.test(line)) ??
    lines.at(-1) ??
    "it printed nothing"
  );
}

function failure({ name }: Server, reason: string): KindredError {
  return new KindredError("REGISTRY_FAILED", `The container "${name}" did not start serving: ${reason}`, {
    remedy: 'Run "kindred delete registry --keep-data", and try again.',
  });
}
