import { KindredError, type ClusterAccess, type Provider } from "@kindred/core";
import { pullImage } from "@kindred/core/addon";
import { Balancers } from "../balancer/balancers.ts";
import { Helpers, type HelperSetup } from "../balancer/helpers.ts";
import { SERVICE_LABEL } from "../balancer/labels.ts";
import { WorkQueue, type QueueOptions } from "../control/queue.ts";
import { explain } from "../explain.ts";
import { watch, type WatchScope } from "../kubernetes/cache.ts";
import { createRecorder } from "../kubernetes/events.ts";
import type { Deployment, EndpointSlice, NodeObject, Service } from "../kubernetes/objects.ts";
import { reconcileNode, type NodeScope } from "../nodes/controller.ts";
import { isSimulated, takesTraffic } from "../nodes/facts.ts";
import { Machines } from "../nodes/machines.ts";
import { reconcileService, SERVICE_NAME_LABEL, type ServiceScope } from "../services/controller.ts";
import { findRival, METALLB_SELECTORS, type Rival } from "../services/rivals.ts";
import type { Context } from "./context.ts";
import type { Inventory } from "./inventory.ts";

const SERVICE_WORKERS = 6;

/** The controllers of one cluster, which run until their signal aborts. */
export interface Controllers {
  /** Takes the engine's latest listing. */
  observe(inventory: Inventory): void;
  idle(): Promise<void>;
}

export interface ControllerScope extends Context, WatchScope {
  readonly cluster: ClusterAccess;
  readonly provider: Provider;
  readonly inventory: () => Inventory;
}

/** Decides which change, in the API or on the engine, queues which key. */
export async function startControllers(scope: ControllerScope): Promise<Controllers> {
  const { cluster, provider, connection, signal, log, options } = scope;
  const { api } = connection;
  const machines = new Machines(cluster, signal);
  const [setup, engine, services, slices, nodes, ...metallb] = await Promise.all([
    findHelperSetup(scope, machines),
    provider.info({ signal }),
    watch<Service>(scope, "/api/v1/services"),
    watch<EndpointSlice>(scope, "/apis/discovery.k8s.io/v1/endpointslices"),
    watch<NodeObject>(scope, "/api/v1/nodes"),
    ...METALLB_SELECTORS.map((selector) => watch<Deployment>(scope, "/apis/apps/v1/deployments", selector)),
  ]);
  const publishesAll =
    options.enableLbPortMapping === true || engine.rootless || connection.route !== "direct";
  const helpers = new Helpers(provider, cluster.name);
  let rival: Rival | undefined;

  const nodeScope: NodeScope = {
    ...{ cluster: cluster.name, provider, api, nodes, machines },
    record: createRecorder({ api, log, kind: "Node", component: "cloud-node-controller" }),
  };
  const serviceScope: ServiceScope = {
    ...{ api, services, slices, nodes, machines, helpers, setup, engine, publishesAll },
    record: createRecorder({ api, log, kind: "Service", component: "service-controller" }),
    balancers: new Balancers(helpers),
    rival: () => rival,
    listenAddress: options.lbListenAddress,
  };
  const nodeQueue = queueFor(scope, "node", 2, (key, limit) => reconcileNode(nodeScope, key, limit));
  const serviceQueue = queueFor(scope, "service", SERVICE_WORKERS, (key, limit) =>
    reconcileService(serviceScope, key, limit),
  );

  const queueService = ({ metadata }: Service): void =>
    serviceQueue.add(`${metadata?.namespace ?? ""}/${metadata?.name ?? ""}`);
  const queueBalanced = (): void => services.list().filter(isBalanced).forEach(queueService);
  const queueNode = (node: NodeObject): void => {
    if (!isSimulated(node)) nodeQueue.add(node.metadata?.name ?? "");
  };
  const machinesChanged = onChange(() => {
    machines.invalidate();
    nodes.list().forEach(queueNode);
    queueBalanced();
  });
  const checkRival = (): void => {
    const found = findRival(
      scope.inventory().proxies,
      metallb.flatMap((cache) => cache.list()),
    );
    if (found === rival) return;
    if (found) log.warn(`standing down: ${found} serves this cluster's LoadBalancer Services`);
    else log.info(`serving LoadBalancer Services again, now that ${rival ?? ""} is gone`);
    rival = found;
    services.list().forEach(queueService);
  };
  const observe = (inventory: Inventory): void => {
    checkRival();
    for (const key of helpers.observe(inventory.helpers)) serviceQueue.add(key);
    machinesChanged("engine", inventory.nodes.map(({ id, running }) => [id, running]).sort());
    const served = inventory.helpers
      .filter(({ running }) => running)
      .map(({ labels }) => labels[SERVICE_LABEL]);
    scope.metrics.balancers.set({ engine: provider.name, cluster: cluster.name }, new Set(served).size);
  };

  observe(scope.inventory());
  for (const cache of metallb) cache.subscribe(checkRival);
  services.subscribe(queueService);
  slices.subscribe(({ metadata }) => {
    const service = services.get(metadata?.labels?.[SERVICE_NAME_LABEL] ?? "", metadata?.namespace);
    if (service && isBalanced(service)) queueService(service);
  });
  nodes.subscribe((changed) => {
    if (isSimulated(changed)) return;
    const name = changed.metadata?.name ?? "";
    const node = nodes.get(name);
    machinesChanged(
      `node/${name}`,
      node && [
        takesTraffic(node),
        node.spec?.providerID,
        node.status?.addresses,
        node.metadata?.annotations,
        node.status?.nodeInfo?.kubeletVersion,
      ],
    );
    queueNode(changed);
  });

  const where = publishesAll ? `, and publishing their ports on ${options.lbListenAddress}` : "";
  log.info({ api: connection.route }, `serving LoadBalancer Services${where}`);
  return { observe, idle: () => nodeQueue.idle().then(() => serviceQueue.idle()) };
}

function isBalanced(service: Service): boolean {
  return service.spec?.type === "LoadBalancer";
}

/** Acts when the state that is given under a name differs from the last one. */
function onChange(act: () => void): (name: string, state: unknown) => void {
  const states = new Map<string, string>();
  return (name, state) => {
    const text = JSON.stringify(state ?? null);
    if (states.get(name) === text) return;
    states.set(name, text);
    act();
  };
}

function queueFor(
  { signal, log, metrics }: ControllerScope,
  controller: string,
  workers: number,
  reconcile: QueueOptions["reconcile"],
): WorkQueue {
  return new WorkQueue({
    workers,
    signal,
    reconcile,
    report({ key, seconds, error }) {
      metrics.reconciles.observe({ controller, result: error === undefined ? "ok" : "error" }, seconds);
      // A Service's failures are told in its Events, and so are already in the log.
      if (error !== undefined)
        log[controller === "node" ? "warn" : "debug"]({ [controller]: key }, explain(error));
    },
  });
}

async function findHelperSetup(
  { cluster, provider, options, signal }: ControllerScope,
  machines: Machines,
): Promise<HelperSetup> {
  const [[node], config] = await Promise.all([machines.list(), cluster.config({ signal })]);
  if (!node) throw new KindredError("CLUSTER_NOT_FOUND", "the cluster has no nodes");
  const { lbImage } = options;
  if (lbImage !== undefined) await pullImage(provider, lbImage, { signal });
  const restart = config?.extensions.restartPolicy ?? "once";
  return {
    image: lbImage ?? node.image,
    followsNodes: lbImage === undefined,
    network: node.network.name,
    restart,
  };
}
