import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_NAMESPACE, type Api } from "../measure/api.ts";
import { GREETING, PAGE_PORT, SERVICES } from "../measure/backend.ts";
import { clusterOf, flushDisk } from "../measure/cluster.ts";
import { processFile } from "../measure/memory.ts";
import { submitPod } from "../measure/pods.ts";
import { fromLab, run } from "../measure/programs.ts";
import { stopwatch, until } from "../measure/time.ts";
import { target } from "../results/verdict.ts";
import type { Scenario } from "../scenario.ts";

const WITHOUT = "usable without --ingress";
const FIRST_ROUTE = "a route answers";
const ROUTES = { "new Ingress": addIngress, "new HTTPRoute": addHttpRoute };
const SERVE = `echo ${GREETING} >/var/www/index.html; exec httpd -f -p ${PAGE_PORT} -h /var/www`;

export const ingress: Scenario = {
  name: "ingress",
  description: "--ingress: from the create to a route's answer, and from a pod's being Ready to its route's",
  comparisons: [
    { subject: FIRST_ROUTE, baseline: WITHOUT, unit: "s", target: target("ratio", "<=", 1.35) },
    ...Object.keys(ROUTES).map((subject) => ({
      subject,
      unit: "s" as const,
      target: target("max", "<=", 1),
    })),
  ],
  async run({ runs, attempt }) {
    for (const cluster of runs.map(() => clusterOf("kindred"))) {
      await attempt([FIRST_ROUTE, ...Object.keys(ROUTES)], async (note) => {
        // The route is submitted when the create returns, as the baseline's pod is.
        await flushDisk();
        const elapsed = stopwatch();
        await cluster.cli(["create", "cluster", "--config", fromLab("LAB_KIND_CONFIG"), "--ingress"]);
        const api = cluster.api();
        await Promise.all([addBackend(api, "first"), addIngress(api, "first")]);
        await untilAnswered("first");
        note(FIRST_ROUTE, elapsed());

        for (const [series, addRoute] of Object.entries(ROUTES)) {
          const name = series.toLowerCase().replace(" ", "-");
          await Promise.all([addBackend(api, name), addRoute(api, name)]);
          await untilReady(api, name);
          const sinceReady = stopwatch();
          await untilAnswered(name);
          note(series, sinceReady());
        }
      });
      await cluster.remove();
      await attempt([WITHOUT], async (note) => note(WITHOUT, (await cluster.create()).usable));
      await cluster.remove();
    }
  },
};

const IDLE = "Traefik's CPU time in a minute";
const IDLE_INGRESSES = 30;
const IDLE_SECONDS = 20;
const TICKS_A_SECOND = 100;

export const ingressIdle: Scenario = {
  name: "ingress-idle",
  description: `what the ingress costs with ${IDLE_INGRESSES} Ingresses and no requests`,
  comparisons: [{ subject: IDLE, unit: "s", target: target("median", "<", 0.3) }],
  async run({ runs, attempt }) {
    const cluster = clusterOf("kindred");
    await cluster.cli(["create", "cluster", "--config", fromLab("LAB_KIND_CONFIG"), "--ingress", "--ready"]);
    const api = cluster.api();
    const names = Array.from({ length: IDLE_INGRESSES }, (_, index) => `idle-${index}`);
    await Promise.all([addBackend(api, "idle"), ...names.map((name) => addIngress(api, name, "idle"))]);
    for (const name of names) await untilAnswered(name);
    const pid = Number((await run(["pgrep", "--exact", "traefik"])).stdout);
    const cpuSeconds = (): number => {
      const [user, system] = processFile(pid, "stat").split(" ").slice(13, 15);
      return (Number(user) + Number(system)) / TICKS_A_SECOND;
    };
    for (let left = runs.length; left > 0; left--) {
      await attempt([IDLE], async (note) => {
        const before = cpuSeconds();
        await sleep(IDLE_SECONDS * 1000);
        note(IDLE, ((cpuSeconds() - before) * 60) / IDLE_SECONDS);
      });
    }
    await cluster.remove();
  },
};

async function addBackend(api: Api, name: string): Promise<void> {
  const spec = { selector: { app: name }, ports: [{ port: PAGE_PORT }] };
  await Promise.all([submitPod(api, name, SERVE), api.send("POST", SERVICES, { metadata: { name }, spec })]);
}

function addIngress(api: Api, name: string, service = name): Promise<string> {
  const paths = [
    { path: "/", pathType: "Prefix", backend: { service: { name: service, port: { number: PAGE_PORT } } } },
  ];
  const spec = { rules: [{ host: `${name}.localhost`, http: { paths } }] };
  return api.send("POST", "/apis/networking.k8s.io/v1/namespaces/default/ingresses", {
    metadata: { name },
    spec,
  });
}

function addHttpRoute(api: Api, name: string): Promise<string> {
  const spec = {
    parentRefs: [{ name: "localhost", namespace: "kindred-ingress" }],
    hostnames: [`${name}.localhost`],
    rules: [{ backendRefs: [{ name, port: PAGE_PORT }] }],
  };
  const route = { apiVersion: "gateway.networking.k8s.io/v1", kind: "HTTPRoute", metadata: { name }, spec };
  return api.send("POST", "/apis/gateway.networking.k8s.io/v1/namespaces/default/httproutes", route);
}

async function untilReady(api: Api, name: string): Promise<void> {
  const isReady = async (): Promise<boolean> => {
    const { status } = await api.get<{ status: { conditions?: { type: string; status: string }[] } }>(
      `${DEFAULT_NAMESPACE}/pods/${name}`,
    );
    return status.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;
  };
  await until(`pod ${name} to be Ready`, isReady, { everyMs: 25 });
}

async function untilAnswered(name: string): Promise<void> {
  const answers = async (): Promise<boolean> => {
    const options = { host: "127.0.0.1", headers: { host: `${name}.localhost` }, agent: false };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      get({ ...options, signal: AbortSignal.timeout(300) }, resolve).on("error", reject);
    });
    return (await text(response)).includes(GREETING);
  };
  await until(`${name}.localhost to answer`, answers, { everyMs: 50 });
}
