import { type EngineInfo, hasCode, KindredError, type KubernetesApi } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import type { Addresses } from "../balancer/addresses.ts";
import { addressesOf, type Balancers } from "../balancer/balancers.ts";
import type { Helpers, HelperSetup } from "../balancer/helpers.ts";
import { publish, type Published } from "../balancer/publishers.ts";
import { INVALID_OBJECT } from "../control/queue.ts";
import { explain } from "../explain.ts";
import type { Cache } from "../kubernetes/cache.ts";
import type { Recorder } from "../kubernetes/events.ts";
import type { EndpointSlice, NodeObject, Service } from "../kubernetes/objects.ts";
import { EXCLUDE_LABEL } from "../nodes/facts.ts";
import type { Machines } from "../nodes/machines.ts";
import { isStranded, planBackends, planListeners } from "./listeners.ts";
import { dutyFor, hasFinalizer, holdsFinalizer, LOAD_BALANCER_CLASS } from "./ownership.ts";
import type { Rival } from "./rivals.ts";
import { HOST_PORTS_ANNOTATION, readHostPorts, readSettings, type Settings } from "./settings.ts";
import { advertised, describePublished, ingressOf, planIngress, PUBLISHED_ANNOTATION } from "./status.ts";
import { writesTo } from "./writes.ts";

export const SERVICE_NAME_LABEL = "kubernetes.io/service-name";

export interface ServiceScope {
  readonly api: KubernetesApi;
  readonly record: Recorder;
  readonly services: Cache<Service>;
  readonly slices: Cache<EndpointSlice>;
  readonly nodes: Cache<NodeObject>;
  readonly machines: Pick<Machines, "list">;
  readonly helpers: Helpers;
  readonly balancers: Balancers;
  readonly setup: HelperSetup;
  readonly engine: EngineInfo;
  readonly rival: () => Rival | undefined;
  /** Whether every Service's ports are published on the host, and not only those that ask. */
  readonly publishesAll: boolean;
  readonly listenAddress: string;
}

interface Task extends ServiceScope {
  /** `NAMESPACE/NAME`. */
  readonly key: string;
  readonly service: Service;
  readonly signal: AbortSignal;
}

export async function reconcileService(scope: ServiceScope, key: string, signal: AbortSignal): Promise<void> {
  const [namespace = "", name = ""] = key.split("/");
  const service = scope.services.get(name, namespace);
  if (!service) return removeContainers(scope.helpers, key, signal);

  const task = { ...scope, key, service, signal };
  const rival = scope.rival();
  const duty = dutyFor(service, rival);
  if (duty === "yield") {
    const message = `Left to ${rival ?? ""}. To have kindred serve it, create it with loadBalancerClass: ${LOAD_BALANCER_CLASS}`;
    scope.record(service, { type: "Normal", reason: "LeftToAnotherProvider", message });
  }
  try {
    await (duty === "serve" ? serve(task) : release(task, holdsFinalizer(service, rival)));
  } catch (error) {
    if (!hasCode(error, INVALID_OBJECT)) scope.helpers.markStale(key);
    // What fails for a Service that has since changed is no news, and the change has queued it again.
    if (scope.services.get(name, namespace) === service && !hasCode(signal.reason, "STOPPED")) {
      const reason = duty === "serve" ? "SyncLoadBalancerFailed" : "DeleteLoadBalancerFailed";
      scope.record(service, {
        type: "Warning",
        reason,
        message: signal.aborted ? "no answer in time" : explain(error),
      });
    }
    throw error;
  }
}

async function serve(task: Task): Promise<void> {
  const { key, service, signal, balancers } = task;
  const tell = (reason: string, message: string): void =>
    task.record(service, { type: "Normal", reason, message });
  const writes = writesTo(task.api, service, signal);
  const settings = readSettings(service);
  const machines = await task.machines.list();
  if (!machines.some(({ role, running }) => role === "control-plane" && running)) return;
  const image = (task.setup.followsNodes ? machines[0]?.image : undefined) ?? task.setup.image;
  const setup = { ...task.setup, image };

  if (!hasFinalizer(service)) await writes.addFinalizer();
  if (!task.helpers.has("lb", key)) tell("EnsuringLoadBalancer", "Ensuring load balancer");
  const request = { service: key, setup, required: settings.required, previous: advertised(service) };
  const balancer = await balancers.ensure(request, signal);

  const addresses = addressesOf(balancer);
  const { namespace, name } = service.metadata ?? {};
  const slices = task.slices
    .list(namespace)
    .filter(({ metadata }) => metadata?.labels?.[SERVICE_NAME_LABEL] === name);
  const backends = planBackends(task.nodes.list(), machines);
  const listeners = planListeners(settings, { addresses, backends, slices });
  if (await balancers.route(balancer, listeners, signal))
    tell("UpdatedLoadBalancer", "Updated load balancer");
  if (isStranded(listeners, slices)) {
    const which = settings.local ? "No node that runs one of its pods" : "No node";
    const message = `${which} is Ready and without the label ${EXCLUDE_LABEL}`;
    task.record(service, { type: "Warning", reason: "UnAvailableLoadBalancer", message });
  }

  const ingress = planIngress(service, settings, addresses);
  if (ingress) {
    await writes.setIngress(ingress);
    tell("EnsuredLoadBalancer", `Ensured load balancer at ${ingress.map(({ ip }) => ip).join(" and ")}`);
  }
  await syncPublished({ ...task, setup }, settings, addresses);
}

async function syncPublished(task: Task, settings: Settings, { ipv4 }: Addresses): Promise<void> {
  const { key, service, signal, helpers, setup, engine, listenAddress } = task;
  const asked = service.metadata?.annotations?.[HOST_PORTS_ANNOTATION];
  if (!task.publishesAll && asked === undefined) return unpublish(task);
  let published: Published;
  try {
    if (!settings.families.includes("ipv4") || ipv4 === undefined) {
      throw new KindredError(INVALID_OBJECT, "a Service without IPv4 cannot be published on the host", {
        remedy: "Reach it from the cluster's network, or give it both IP families.",
      });
    }
    const request = {
      service: key,
      setup,
      engine,
      address: ipv4,
      listenAddress,
      ports: readHostPorts(asked, settings.ports),
    };
    published = await publish(helpers, request, signal);
  } catch (error) {
    // The annotation must not name ports that have closed. One that still works outlives an engine's hiccup.
    if (hasCode(error, INVALID_OBJECT) || !helpers.has("ports", key)) await unpublish(task);
    throw error;
  }
  await announce(task, describePublished(settings, published.open));
  if (published.fault) throw published.fault;
}

async function announce({ api, service, signal, record }: Task, published: string): Promise<void> {
  if (published === (service.metadata?.annotations?.[PUBLISHED_ANNOTATION] ?? "")) return;
  await writesTo(api, service, signal).setPublished(published || null);
  if (published)
    record(service, {
      type: "Normal",
      reason: "PublishedPorts",
      message: `Published on the host: ${published}`,
    });
}

async function unpublish({ api, helpers, key, service, signal }: Task): Promise<void> {
  if (helpers.has("ports", key)) await helpers.remove("ports", key, signal);
  if (service.metadata?.annotations?.[PUBLISHED_ANNOTATION] === undefined) return;
  await writesTo(api, service, signal).setPublished(null).catch(ignoring("NOT_FOUND"));
}

/** The finalizer goes last, so that a failure on the way is tried again. */
async function release(task: Task, ownsFinalizer: boolean): Promise<void> {
  const { key, service, signal, helpers } = task;
  if (!ownsFinalizer && !helpers.has("lb", key) && !helpers.has("ports", key)) return;
  const writes = writesTo(task.api, service, signal);
  task.record(service, { type: "Normal", reason: "DeletingLoadBalancer", message: "Deleting load balancer" });
  const balancer = await helpers.find("lb", key, signal);
  const held = balancer ? Object.values(addressesOf(balancer)) : [];
  // A rival may already have written an address of its own.
  const advertisesOurs = ingressOf(service).some(({ ip = "" }) => held.includes(ip) || !task.rival());
  if (advertisesOurs && !service.metadata?.deletionTimestamp) await writes.setIngress(null);
  await unpublish(task);
  await helpers.remove("lb", key, signal);
  if (ownsFinalizer) await writes.removeFinalizer().catch(ignoring("NOT_FOUND"));
  task.record(service, { type: "Normal", reason: "DeletedLoadBalancer", message: "Deleted load balancer" });
}

async function removeContainers(helpers: Helpers, key: string, signal: AbortSignal): Promise<void> {
  for (const role of ["ports", "lb"] as const)
    if (helpers.has(role, key)) await helpers.remove(role, key, signal);
}
