import { readdirSync } from "node:fs";
import type { Api } from "../measure/api.ts";
import {
  exposeBackend,
  GREETING,
  PAGE_PORT,
  SERVICES,
  startBackend,
  STREAM_PORT,
} from "../measure/backend.ts";
import { clusterOf } from "../measure/cluster.ts";
import { peakMemory, processFile } from "../measure/memory.ts";
import { stopwatch, until } from "../measure/time.ts";
import { fetchPage, throughput } from "../measure/traffic.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const MANY = 30;
const ALL_ANSWER = `${MANY} Services all answer`;

interface Service {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly ports: readonly { readonly port: number; readonly nodePort: number }[] };
  readonly status: { readonly loadBalancer: { readonly ingress?: readonly { readonly ip?: string }[] } };
}

export const balancers: Scenario = {
  name: "balancers",
  description: `LoadBalancer Services: the first answer, throughput, and ${MANY} at once`,
  comparisons: [
    { subject: "first answer", unit: "s", target: target("median", "<=", 2) },
    {
      subject: "balancer stream",
      baseline: "NodePort stream",
      unit: "MB/s",
      target: target("ratio", ">=", 0.9),
    },
    { subject: ALL_ANSWER, unit: "s" },
    { subject: "kindred-ccm's peak", unit: "MB", target: target("max", "<", 200) },
  ],
  async run({ runs, attempt }) {
    const cluster = clusterOf("kindred");
    await cluster.create("--cloud-provider", "--ready");
    const api = cluster.api();
    await startBackend(api);

    for (const run of runs) {
      await attempt(["first answer", "balancer stream", "NodePort stream"], async (note) => {
        note("first answer", await serve(api, `one-${run}`, 1));
        const [service] = await listBalanced(api);
        const nodePort = service?.spec.ports.find(({ port }) => port === STREAM_PORT)?.nodePort;
        if (!service || !nodePort) throw new Error("the Service has no node port");
        note("balancer stream", await throughput(addressOf(service), STREAM_PORT));
        note("NodePort stream", await throughput(await nodeAddress(api, cluster.controlPlane), nodePort));
      });
      await removeBalanced(api);
    }
    // One manager serves every run, so a leak would show in its peak.
    for (const run of runs) {
      await attempt([ALL_ANSWER, "kindred-ccm's peak"], async (note) => {
        note(ALL_ANSWER, await serve(api, `many-${run}`, MANY));
        note("kindred-ccm's peak", managerPeak());
      });
      if (run < runs.length) await removeBalanced(api);
    }
  },
};

/** Seconds from submitting the Services until the backend has answered at the address of each. */
async function serve(api: Api, prefix: string, count: number): Promise<number> {
  const names = Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
  const elapsed = stopwatch();
  await Promise.all(names.map((name) => exposeBackend(api, name, "LoadBalancer")));
  const silent = new Set(names);
  const ask = async (service: Service): Promise<void> => {
    const page = await fetchPage(addressOf(service), PAGE_PORT);
    if (page.includes(GREETING)) silent.delete(service.metadata.name);
  };
  const allAnswered = async (): Promise<true> => {
    const services = await listBalanced(api);
    await Promise.allSettled(services.filter(({ metadata }) => silent.has(metadata.name)).map(ask));
    if (silent.size > 0) throw new Error(`${silent.size} of ${count} gave none`);
    return true;
  };
  await until("the Services' answers", allAnswered, { everyMs: count === 1 ? 25 : 250 });
  return elapsed();
}

async function listBalanced(api: Api): Promise<Service[]> {
  return (await api.get<{ items: Service[] }>(`${SERVICES}?labelSelector=type%3DLoadBalancer`)).items;
}

/** A finalizer keeps each Service until its balancer has gone. */
async function removeBalanced(api: Api): Promise<void> {
  for (const { metadata } of await listBalanced(api))
    await api.send("DELETE", `${SERVICES}/${metadata.name}`);
  await until("the Services to go", async () => (await listBalanced(api)).length === 0, { everyMs: 250 });
}

function addressOf({ metadata, status }: Service): string {
  const ip = status.loadBalancer.ingress?.[0]?.ip;
  if (ip === undefined) throw new Error(`Service ${metadata.name} has no address`);
  return ip;
}

async function nodeAddress(api: Api, name: string): Promise<string> {
  const { status } = await api.get<{ status: { addresses: { type: string; address: string }[] } }>(
    `/api/v1/nodes/${name}`,
  );
  const address = status.addresses.find(({ type }) => type === "InternalIP")?.address;
  if (address === undefined) throw new Error(`node ${name} has no address`);
  return address;
}

/** The lab shows only its own processes, and `--cloud-provider` starts the manager with this flag. */
function managerPeak(): number {
  const [pid, ...others] = readdirSync("/proc")
    .map(Number)
    .filter((each) => processFile(each, "cmdline").includes("--control-socket"));
  const peak = pid === undefined || others.length > 0 ? undefined : peakMemory(pid);
  if (peak === undefined) throw new Error("there is not exactly one kindred-ccm process");
  return peak;
}
