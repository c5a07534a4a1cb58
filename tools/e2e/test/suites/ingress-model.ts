// Gives seeded sets of Ingresses to a cluster, and compares who answers with a model. E2E_SEED chooses the sets.
import { createHash } from "node:crypto";
import { expect } from "vitest";
import { eventually, type TestCluster } from "../../src/index.ts";
import { ECHO_PORTS, send } from "../../src/ingress.ts";

const SEED = process.env.E2E_SEED ?? "1";
const NAMES = ["model-a", "model-b", "model-c", "model-d"];
const HOSTS = [undefined, "a.m.localhost", "b.m.localhost", "*.m.localhost", "*.a.m.localhost"];
const ASKED_HOSTS = ["a.m", "b.m", "c.m", "x.a.m", "y.x.a.m", "m"].map((name) => `${name}.localhost`);
const PATHS = ["/", "/a", "/a/", "/ab", "/a/b", "/a/b/", "/a.b", "/login"];
const ASKED_PATHS = [...PATHS, "/A", "/abc", "/a/bc", "/a/b/c", "/axb", "/other"];

let draws = 0;
const random = (below) => createHash("sha256").update(`${SEED}/${draws++}`).digest().readUInt32BE() % below;
const pick = (choices) => choices[random(choices.length)];
const some = (most, make) => Array.from({ length: 1 + random(most) }, make);

/** Each backend is another port. */
function drawSpecs() {
  const ports = [...ECHO_PORTS];
  const backend = () => ({ service: { name: "echo", port: { number: ports.shift() } } });
  const path = () => {
    const pathType = pick(["Exact", "Prefix", "Prefix", "ImplementationSpecific"]);
    return {
      path: pathType === "ImplementationSpecific" && random(3) === 0 ? undefined : pick(PATHS),
      pathType,
      backend: backend(),
    };
  };
  return NAMES.map(() => {
    const rule = () => ({ host: pick(HOSTS), http: random(8) === 0 ? undefined : { paths: some(2, path) } });
    const rules = random(8) === 0 ? undefined : some(2, rule);
    const defaultBackend = !rules || random(5) === 0 ? backend() : undefined;
    return { ingressClassName: pick(["nginx", "nginx", "traefik"]), rules, defaultBackend };
  });
}

/** The backend for a request, by the Ingress API's rules. Where those leave it open, the older Ingress wins. */
function modelled(specs, host, path) {
  const rules = specs.flatMap((spec) => (spec.rules ?? []).map((rule) => ({ ...rule, spec })));
  const chosen = [host, host.replace(/^[^.]+/, "*")].find((name) => rules.some((rule) => rule.host === name));
  const ofHost = rules.filter((rule) => rule.host === chosen);

  const textOf = ({ path = "/", pathType }) => (pathType === "Prefix" ? path.replace(/(.)\/$/, "$1") : path);
  const matches = (rule) => {
    if (rule.pathType === "Exact") return path === rule.path;
    if (rule.pathType === "ImplementationSpecific" || textOf(rule) === "/")
      return path.startsWith(textOf(rule));
    return `${path}/`.startsWith(`${textOf(rule)}/`);
  };
  const isExact = ({ pathType }) => Number(pathType === "Exact");
  const [best] = ofHost
    .flatMap(({ http }) => http?.paths ?? [])
    .filter(matches)
    .sort((a, b) => textOf(b).length - textOf(a).length || isExact(b) - isExact(a));

  const defaults = [
    ...ofHost.map(({ spec }) => spec),
    ...specs.filter(({ rules }) => !rules),
    ...(chosen ? [] : specs),
  ];
  const backend = best?.backend ?? defaults.find((spec) => spec.defaultBackend)?.defaultBackend;
  return backend?.service.port.number ?? 404;
}

/** For a cluster with the Service `echo`, and no other default backend or rule without a host. */
export async function expectModelledRouting(cluster: TestCluster, rounds: number, port = 80): Promise<void> {
  const requests = ASKED_HOSTS.flatMap((host) => ASKED_PATHS.map((path) => [host, path]));
  const answersBy = async (ask) => {
    const answers = {};
    for (const [host, path] of requests) answers[host + path] = await ask(host, path);
    return answers;
  };
  const served = async (host, path) => {
    const { status, body } = await send(`http://${host}:${port}${path}`);
    return status === 200 ? JSON.parse(body).port : status;
  };
  for (let round = 1; round <= rounds; round++) {
    const specs = drawSpecs();
    const kind = { apiVersion: "networking.k8s.io/v1", kind: "Ingress" };
    await cluster.apply(...specs.map((spec, index) => ({ ...kind, metadata: { name: NAMES[index] }, spec })));
    const expected = await answersBy((host, path) => modelled(specs, host, path));
    const story = `Seed ${SEED}, round ${round}: ${JSON.stringify(specs)}`;
    await eventually(async () => expect(await answersBy(served), story).toEqual(expected));
  }
  await cluster.kubectl(["delete", "ingress", ...NAMES]);
  await eventually(async () => expect(await served("c.m.localhost", "/other")).toBe(404));
}
