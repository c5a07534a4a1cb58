import { connect } from "node:net";
import {
  type Cancel,
  type ContainerSummary,
  KindredError,
  type PrepareContext,
  type Provider,
} from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { AUTH_LABEL, checkFormat, HOST_LABEL, PUBLISHES_LABEL } from "./labels.ts";
import { hasOtherLogin } from "./password.ts";
import { registryHost } from "./servers.ts";
import type { Settings } from "./settings.ts";

/** The containers of the registry on that port. Rejects if these settings cannot share it. */
export async function findRegistry(
  provider: Provider,
  { port, auth }: Settings,
  options: Cancel,
): Promise<ContainerSummary[]> {
  const containers = await provider.containers.list({ [HOST_LABEL]: registryHost(port) }, options);
  for (const { name, labels, running } of containers) {
    checkFormat("container", name, labels);
    const hasPassword = labels[AUTH_LABEL] === "password";
    if (hasPassword && !auth) throw authConflict(port, "needs a password, but registry.auth is not set");
    if (!hasPassword && auth) throw authConflict(port, "has no password, but registry.auth sets one");
    if (!auth || !running) continue;
    const differs = hasOtherLogin(provider, name, auth, options).catch(ignoring("NOT_FOUND", "NOT_RUNNING"));
    if (await differs) throw loginConflict(port);
  }
  return containers;
}

export function publishes({ labels }: ContainerSummary): boolean {
  return PUBLISHES_LABEL in labels;
}

/** Refuses, before any node boots, a registry that could not be started or shared. */
export async function checkRegistry(context: PrepareContext<Settings>): Promise<void> {
  const { provider, settings, engine, signal } = context;
  const isOurs = async (): Promise<boolean> =>
    (await findRegistry(provider, settings, { signal })).some((found) => publishes(found) && found.running);
  if (await isOurs()) return;
  const holder = await containerOnPort(provider, settings.port, { signal });
  const taken =
    holder !== undefined || (engine.capabilities.publishesLocally && (await answers(settings.port)));
  // A concurrent create may have started the registry since the first look, or be starting it.
  if (taken && !(await findRegistry(provider, settings, { signal })).some(justStarted)) {
    throw portConflict(settings.port, holder);
  }

  function justStarted(found: ContainerSummary): boolean {
    return publishes(found) && (holder === undefined || holder === found.name);
  }
}

export function portConflict(port: number, container?: string): KindredError {
  const holder = container === undefined ? "another program" : `the container "${container}"`;
  return new KindredError("PORT_IN_USE", `The registry's port ${port} is in use by ${holder}`, {
    remedy: `Stop ${container ?? "that program"}, or choose another port with --registry=PORT.`,
  });
}

export function loginConflict(port: number): KindredError {
  return authConflict(port, "has another user name or password than registry.auth");
}

function authConflict(port: number, difference: string): KindredError {
  return new KindredError("REGISTRY_CONFLICT", `The registry at ${registryHost(port)} ${difference}`, {
    remedy:
      "Use its settings, or choose another port. To change its settings and keep its images, " +
      `first run "kindred delete registry --port ${port} --keep-data".`,
  });
}

async function containerOnPort(
  provider: Provider,
  port: number,
  options: Cancel,
): Promise<string | undefined> {
  const running = (await provider.containers.list({}, options)).filter((container) => container.running);
  if (running.length === 0) return undefined;
  const ids = running.map(({ id }) => id);
  return (await provider.containers.inspect(ids, options)).find(({ ports }) =>
    ports.some(
      ({ hostPort, hostAddress, protocol }) =>
        hostPort === port && protocol === "tcp" && ["", "0.0.0.0", "127.0.0.1"].includes(hostAddress),
    ),
  )?.name;
}

/** Connects, since listening would itself take the port from a concurrent create. */
function answers(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: "127.0.0.1", port, timeout: 1000 });
    const finish = (answered: boolean): void => {
      socket.destroy();
      resolve(answered);
    };
    socket.once("connect", () => finish(true));
    socket.once("error", () => finish(false));
    socket.once("timeout", () => finish(false));
  });
}
