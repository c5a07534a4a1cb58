// helm/kind-action's registry: a container of any image, under a name that the runner and the nodes both resolve.
// kindred's own --registry is always on localhost, so the workflows that push to NAME:PORT could not use it.
import { once } from "node:events";
import { accessSync, constants, readFileSync } from "node:fs";
import { get } from "node:http";
import { setTimeout } from "node:timers/promises";
import { read, run, succeeds } from "./runner.js";
import { onCluster } from "./state.js";

/** @import { Registry } from "./inputs.js" */
/** @import { State } from "./state.js" */

const HOSTS = "/etc/hosts";
const CERTS = "/etc/containerd/certs.d";
const START_LIMIT_MS = 30_000;

/** containerd 2 reads that folder unasked, and the containerd of older node images does not. */
export const REGISTRY_CONFIG = JSON.stringify({
  kind: "Cluster",
  apiVersion: "kind.x-k8s.io/v1alpha4",
  containerdConfigPatches: [`[plugins."io.containerd.grpc.v1.cri".registry]\nconfig_path = "${CERTS}"`],
});

/** @param {string} engine @param {Registry} registry */
export function checkRegistry(engine, { name }) {
  if (!["docker", "podman"].includes(engine) || !succeeds([engine, "version"]))
    throw new Error(
      "The input registry needs the docker or podman command. Use kindred's --registry instead.",
    );
  if (succeeds([engine, "container", "inspect", name]))
    throw new Error(`There is already a container named ${name}. Remove it, or set another registry_name.`);
}

/** @param {State} cluster @param {Registry} registry @returns {Promise<string>} Its address. */
export async function startRegistry(cluster, { name, port, image, deletes }) {
  const engine = cluster.provider;
  const address = `${name}:${port}`;
  /** @type {{ name: string, role: string }[]} */
  const containers = JSON.parse(read(onCluster(cluster, "get", "nodes", "--output=json")));
  const nodes = containers.filter(({ role }) => role !== "external-load-balancer").map((node) => node.name);
  const [inspected] = JSON.parse(read([engine, "container", "inspect", ...nodes]));
  const [network] = Object.keys(inspected.NetworkSettings.Networks);

  // It listens on the published port, so that the runner, the nodes and pods all have one address for it.
  // registry:3's debug server is turned off, since it would take port 5001.
  const settings = [`HTTP_ADDR=:${port}`, "HTTP_DEBUG_ADDR=", `STORAGE_DELETE_ENABLED=${deletes}`];
  read([
    ...[
      engine,
      "run",
      "--detach",
      `--name=${name}`,
      `--network=${network}`,
      `--publish=127.0.0.1:${port}:${port}`,
    ],
    ...[...settings.map((setting) => `--env=REGISTRY_${setting}`), image],
  ]);
  writeHosts(`${hostsWithout(name).replace(/(?<=.)$/, "\n")}${hostsLine(name)}`);
  const route = `[host.${JSON.stringify(`http://${address}`)}]\n`;
  for (const node of nodes) {
    run([engine, "exec", node, "mkdir", "-p", `${CERTS}/${address}`]);
    read([engine, "exec", "--interactive", node, "tee", `${CERTS}/${address}/hosts.toml`], route);
  }
  advertise(cluster, { host: address, hostFromClusterNetwork: address });
  await waitForAnswer(port);
  return address;
}

/** @param {string} engine @param {string} name */
export function removeRegistry(engine, name) {
  if (succeeds([engine, "container", "inspect", name])) read([engine, "rm", "--force", "--volumes", name]);
  if (readFileSync(HOSTS, "utf8") !== hostsWithout(name)) writeHosts(hostsWithout(name));
}

/** Tools such as Tilt look for it here. @param {State} cluster @param {Record<string, string>} hosting */
function advertise({ name, kubeconfig }, hosting) {
  const configMap = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "local-registry-hosting", namespace: "kube-public" },
    data: { "localRegistryHosting.v1": JSON.stringify(hosting) },
  };
  const target = [`--context=kind-${name}`, ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : [])];
  run(["kubectl", "apply", ...target, "--validate=false", "--filename=-"], JSON.stringify(configMap));
}

/** @param {number} port */
async function waitForAnswer(port) {
  const signal = globalThis.AbortSignal.timeout(START_LIMIT_MS);
  // fetch would refuse ports such as 6000.
  const answers = () =>
    once(get(`http://127.0.0.1:${port}/v2/`, { signal, agent: false }), "response").then(
      ([response]) => Boolean(response.resume()),
      () => false,
    );
  while (!(await answers())) {
    if (signal.aborted)
      throw new Error(
        `The registry does not answer on port ${port}. Check that registry_image heeds REGISTRY_HTTP_ADDR, or use port 5000.`,
      );
    await setTimeout(100);
  }
}

/** @param {string} name */
function hostsLine(name) {
  return `127.0.0.1 ${name} # added by kindred\n`;
}

/** @param {string} name */
function hostsWithout(name) {
  return readFileSync(HOSTS, "utf8").replaceAll(hostsLine(name), "");
}

/** In place, since a container's /etc/hosts is a mount that cannot be replaced. @param {string} content */
function writeHosts(content) {
  /** @type {string[]} */
  let asRoot = [];
  try {
    accessSync(HOSTS, constants.W_OK);
  } catch {
    asRoot = ["sudo", "--non-interactive"];
  }
  read([...asRoot, "tee", HOSTS], content);
}
