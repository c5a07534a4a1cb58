import { join } from "node:path";
import { createKindred, type ApiRequest, type KubernetesApi, type KubernetesObject } from "@kindred/core";
import docker from "@kindred/provider-docker";
import nerdctl from "@kindred/provider-nerdctl";
import podman from "@kindred/provider-podman";
import { execa } from "execa";
import type { TestCluster } from "./cluster.ts";
import { BUSYBOX_IMAGE, CHECKOUT } from "./environment.ts";
import { eventually } from "./eventually.ts";
import { lines, program } from "./programs.ts";
import { ask, parseGreeting, type Greeting } from "./traffic.ts";

export const CCM_BIN = join(CHECKOUT, "apps/ccm/bin/kindred-ccm.js");

const SERVE = `
greet='echo $HOSTNAME $SOCAT_PEERADDR'
for family in 4 6; do
  [ $family = 6 ] && only=,ipv6only=1
  socat TCP$family-LISTEN:8080,fork,reuseaddr,backlog=64$only "SYSTEM:$greet; exec cat" &
  socat -t 5 UDP$family-RECVFROM:8080,fork$only "SYSTEM:read line; $greet" &
done
wait`;

export interface Service {
  readonly metadata: { readonly finalizers?: string[]; readonly annotations?: Record<string, string> };
  readonly spec: { readonly ports: { readonly nodePort?: number }[]; readonly healthCheckNodePort?: number };
  readonly status: { readonly loadBalancer: { readonly ingress?: { readonly ip: string }[] } };
}

/** A namespace with one Service, `web`, whose port 80 leads to each of its server pods. */
export interface Playground {
  request<T = unknown>(request: ApiRequest): Promise<T>;
  apply(object: KubernetesObject): Promise<void>;
  /** Resolves with the pod's address once it is ready. */
  addServer(name: string, node: string): Promise<string>;
  removeServer(name: string): Promise<void>;
  expose(spec?: object, annotations?: object): Promise<void>;
  /** A merge patch of the Service's spec. */
  change(spec: object | undefined, annotations?: object): Promise<Service>;
  service(): Promise<Service>;
  removeService(): Promise<void>;
  /** Waits for the Service's first address. */
  address(): Promise<string>;
  /** Creates a server and the Service, and resolves with its address once that answers. */
  serve(node: string, spec?: object, annotations?: object): Promise<string>;
  /** `REASON: MESSAGE` of each Event of the Service. */
  events(): Promise<string[]>;
  /** The Service's containers. */
  containers(): Promise<string[]>;
  /** Connects from inside a server pod. */
  askFrom(pod: string, host: string): Promise<Greeting | undefined>;
}

/** It serves until it is killed, at the end of its grace period. */
export function serverPod(graceSeconds = 1): Record<string, unknown> {
  const container = { name: "main", image: BUSYBOX_IMAGE, command: ["sh", "-c", SERVE] };
  return {
    containers: [container],
    terminationGracePeriodSeconds: graceSeconds,
    automountServiceAccountToken: false,
  };
}

const apis = new WeakMap<TestCluster, Promise<KubernetesApi>>();

/** Many tests poll at once, which would keep two cores busy with starting kubectl. */
function apiOf(cluster: TestCluster): Promise<KubernetesApi> {
  const provider = ({ podman, nerdctl }[cluster.provider] ?? docker)();
  const api = apis.get(cluster) ?? createKindred({ provider }).cluster(cluster.name).api();
  apis.set(cluster, api);
  return api;
}

export async function playground(cluster: TestCluster, namespace: string): Promise<Playground> {
  const api = await apiOf(cluster);
  const root = `/api/v1/namespaces/${namespace}`;
  const path = `${root}/services/web`;
  await api.apply([{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }]);

  const self: Playground = {
    request: async <T>(request: ApiRequest) => (await api.request(request)) as T,
    apply: (object) => api.apply([{ ...object, metadata: { ...object.metadata, namespace } }]),
    async addServer(name, nodeName) {
      const body = { metadata: { name, labels: { app: "web" } }, spec: { ...serverPod(), nodeName } };
      // Until the default ServiceAccount exists, a pod is refused.
      await eventually(() => api.request({ method: "POST", path: `${root}/pods`, body }));
      return eventually(async () => {
        const { status } = await self.request<{ status: { phase: string; podIP: string } }>({
          path: `${root}/pods/${name}`,
        });
        if (status.phase === "Running") return status.podIP;
        throw new Error(`The pod ${name} is not running: ${JSON.stringify(status)}`);
      });
    },
    async removeServer(name) {
      await api.request({ method: "DELETE", path: `${root}/pods/${name}` });
    },
    async expose(spec = {}, annotations = {}) {
      const base = { type: "LoadBalancer", selector: { app: "web" }, ports: portsOn(80) };
      const body = { metadata: { name: "web", annotations }, spec: { ...base, ...spec } };
      await api.request({ method: "POST", path: `${root}/services`, body });
    },
    change: (spec, annotations) =>
      self.request({ method: "PATCH", path, body: { spec, metadata: { annotations } } }),
    service: () => self.request({ path }),
    async removeService() {
      await api.request({ method: "DELETE", path });
    },
    address: () =>
      eventually(async () => {
        const address = (await self.service()).status.loadBalancer.ingress?.[0]?.ip;
        if (address !== undefined) return address;
        throw new Error(`The Service has no address. Its events:\n${(await self.events()).join("\n")}`);
      }),
    async serve(node, spec, annotations) {
      await Promise.all([self.addServer("a", node), self.expose(spec, annotations)]);
      const host = await self.address();
      await eventually(() => ask({ host }));
      return host;
    },
    async events() {
      const list = { path: `${root}/events?fieldSelector=involvedObject.kind%3DService` };
      const { items } = await self.request<{ items: { reason: string; message: string }[] }>(list);
      return items.map(({ reason, message }) => `${reason}: ${message}`);
    },
    containers: () => containersLabelled(cluster, `io.kindred.ccm.service=${namespace}/web`),
    async askFrom(pod, host) {
      const socat = ["socat", "-t", "5", "-", `TCP:${host}:80,connect-timeout=3`];
      const { stdout, stderr } = await cluster.kubectl(["exec", "-n", namespace, pod, "--", ...socat], {
        reject: false,
      });
      if (stdout !== "") return parseGreeting(stdout);
      if (stderr.includes("socat[")) return undefined;
      throw new Error(`The client did not run: ${stderr}`);
    },
  };
  return self;
}

/** The port for TCP and for UDP. */
export function portsOn(port: number, fields: object = {}): object[] {
  return ["TCP", "UDP"].map((protocol) => ({
    name: protocol.toLowerCase(),
    protocol,
    port,
    targetPort: 8080,
    ...fields,
  }));
}

export async function containersLabelled({ engine }: TestCluster, label: string): Promise<string[]> {
  return lines(await engine(["ps", "--all", "--filter", `label=${label}`, "--format", "{{.Names}}"])).sort();
}

/** The ID of the process that holds a cluster's Lease, which its identity includes. */
export async function managerPid(cluster: TestCluster): Promise<number> {
  const lease = await cluster.get<{ spec: { holderIdentity?: string } }>(
    "lease",
    "kindred-ccm",
    "-n",
    "kube-system",
  );
  const pid = Number(lease.spec.holderIdentity?.split("_").at(-2));
  if (pid > 1) return pid;
  throw new Error("No manager holds the Lease");
}

export async function isAlive(pid: number): Promise<boolean> {
  const { stdout } = await program("ps")(["-o", "stat=", "-p", String(pid)], { reject: false });
  return /^[^Z]/.test(stdout);
}

export interface Manager extends AsyncDisposable {
  readonly pid: number | undefined;
  log(): string;
  /** Resolves with its exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | undefined>;
}

/** Runs kindred-ccm in the foreground. */
export function startManager(args: readonly string[] = [], env: Record<string, string> = {}): Manager {
  const child = execa(process.execPath, [CCM_BIN, ...args], {
    env,
    reject: false,
    buffer: false,
    stdin: "ignore",
  });
  let log = "";
  child.stderr.on("data", (data) => (log += String(data)));
  const stop = async (signal: NodeJS.Signals = "SIGTERM"): Promise<number | undefined> => {
    child.kill(signal);
    return (await child).exitCode;
  };
  return { pid: child.pid, log: () => log, stop, [Symbol.asyncDispose]: () => stop().then(() => undefined) };
}
