// Waits for a node's programs to answer again, and ends that soon for one that will not, with its own complaint.
import * as z from "zod";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import { getPath } from "../../base/records.ts";
import { formatSeconds, poll, withDeadline } from "../../base/wait.ts";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import { parseManifest } from "../../plan/system-objects.ts";
import { lastErrors } from "../node/services.ts";
import type { Documents } from "./documents.ts";
import { COMPONENTS, kubeletFlags } from "./plan.ts";
import probeScript from "./scripts/probe.sh";

export const MANIFESTS = "/etc/kubernetes/manifests";
export const PROXY_PROBE = { name: "kube-proxy", url: "http://localhost:10256/healthz" };

const LIMIT_MS = 240_000;
const PROBE_MS = 50;
/** How long the node waits by itself, since each exec and each look for a cause takes CPU time from the programs. */
const WAIT_SECONDS = 3;
const KUBELET_RESTARTS = 3;
const EXITS = 2;
const START_FAILURES = 3;
/** No restart mends these. */
const BAD_ARGUMENT =
  /unknown (shorthand )?flag|flag provided but not defined|invalid (argument|value) "|unrecognized feature gate/;
const CANNOT_START =
  /Error syncing pod.*(ErrImage|ImagePullBackOff|CreateContainerError|CreatePodSandbox)|hostPath type check|process manifest file/;
const REMEDY = "Check the config's feature gates, runtime config, mounts and patches.";

const httpGet = z.object({
  host: z.string().default("localhost"),
  path: z.string(),
  port: z.union([z.number(), z.string()]),
  scheme: z.string().default("HTTP"),
});
const probe = z.object({ httpGet }).optional().catch(undefined);
const staticContainer = z.object({
  ports: z.array(z.object({ name: z.string().optional(), containerPort: z.number() })).default([]),
  readinessProbe: probe,
  livenessProbe: probe,
});
const listing = z.object({
  containers: z
    .array(
      z.object({ id: z.string(), createdAt: z.coerce.number(), metadata: z.object({ name: z.string() }) }),
    )
    .default([]),
});

export interface Probe {
  readonly name: string;
  readonly url: string;
}

/** The kubelet's probe, and those of the node's static pods. Each program needs those before it. */
export async function probesOf(node: Node, documents: Documents, options: Cancel): Promise<Probe[]> {
  const probes = kubeletProbes(documents);
  const ofComponent = async (name: string): Promise<Probe[]> => {
    const text = await node.readFile(`${MANIFESTS}/${name}.yaml`, options).catch(ignoring("NOT_FOUND"));
    const containers = getPath(parseManifest(String(text ?? ""))[0], ["spec", "containers"]);
    const container = z.array(staticContainer).safeParse(containers).data?.[0];
    const target = (container?.readinessProbe ?? container?.livenessProbe)?.httpGet;
    if (!target) return [];
    const number = container?.ports.find((each) => each.name === target.port)?.containerPort ?? target.port;
    return [
      { name, url: `${target.scheme.toLowerCase()}://${hostInUrl(target.host)}:${number}${target.path}` },
    ];
  };
  if (node.role !== "control-plane") return probes;
  return [...probes, ...(await Promise.all(COMPONENTS.map(ofComponent))).flat()];
}

/** There is none if its health port is turned off. */
function kubeletProbes(documents: Documents): Probe[] {
  const setting = (flag: string, field: string): unknown =>
    kubeletFlags(documents).get(flag)?.at(-1) ?? documents.kubelet[field];
  const port = Number(setting("healthz-port", "healthzPort") ?? 10248);
  const address = setting("healthz-bind-address", "healthzBindAddress");
  const host = typeof address === "string" && !["::", "0.0.0.0"].includes(address) ? address : "localhost";
  return port === 0 ? [] : [{ name: "kubelet", url: `http://${hostInUrl(host)}:${port}/healthz` }];
}

function hostInUrl(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** The programs after one that is silent count as silent too. */
export async function runProbes(
  node: Node,
  probes: readonly Probe[],
  { waitSeconds = 0, signal }: Cancel & { readonly waitSeconds?: number },
): Promise<{ silent: string[]; kubeletRestarts: number }> {
  const args = probes.map(({ name, url }) => `${name}=${url}`);
  const argv = ["bash", "-c", probeScript, "probe.sh", String(waitSeconds), ...args];
  const output = await node.run({ argv }, { signal });
  const lines = output.trim().split("\n");
  const silent = probes.map(({ name }) => name).filter((name) => !lines.includes(name));
  return { silent, kubeletRestarts: Number(lines.at(-1)) || 0 };
}

/** `since` is when the programs were started, by the node's clock. */
export async function awaitHealth(
  work: Work,
  node: Node,
  { probes, since }: { readonly probes: readonly Probe[]; readonly since: string },
): Promise<void> {
  const diagnosis = new Diagnosis(node, since);
  const hasKubelet = probes.some(({ name }) => name === "kubelet");
  let awaited = "kubelet";
  // At a boot, a kubelet exits until containerd is up.
  let restartsAtFirst: number | undefined;
  const isHealthy = async (signal: AbortSignal): Promise<boolean> => {
    const { silent, kubeletRestarts } = await runProbes(node, probes, { signal, waitSeconds: WAIT_SECONDS });
    if (silent[0] === undefined) return true;
    restartsAtFirst ??= kubeletRestarts;
    if (hasKubelet && kubeletRestarts - restartsAtFirst >= KUBELET_RESTARTS)
      throw await diagnosis.ofKubelet({ signal });
    if (silent[0] !== awaited) work.progress(`waiting for ${(awaited = silent[0])}`);
    await diagnosis.check(silent, { signal });
    return false;
  };
  await withDeadline((signal) => poll(() => isHealthy(signal), { signal, intervalMs: PROBE_MS }), {
    signal: work.signal,
    timeoutMs: LIMIT_MS,
    expired: () => diagnosis.ofSilence(awaited, work),
  });
}

/** The component that an error from `awaitHealth` blames for exiting. */
export function crashedComponent(error: unknown): unknown {
  return error instanceof KindredError ? getPath(error.cause, ["crashed"]) : undefined;
}

class Diagnosis {
  readonly #node: Node;
  readonly #sinceMs: number;
  /** The log of each container that has exited, by its ID. */
  readonly #logs = new Map<string, string>();
  /** For each program, its exits while all that it needs did answer. */
  readonly #exits = new Map<string, number>();
  #firstSilent: string | undefined;

  constructor(node: Node, since: string) {
    this.#node = node;
    this.#sinceMs = Date.parse(since) || 0;
  }

  /** Rejects if one of the silent programs will not come up. */
  async check(silent: readonly string[], options: Cancel): Promise<void> {
    const [first = ""] = silent;
    for (const { id, name } of await this.#exited(options)) {
      if (!silent.includes(name) || this.#logs.has(id)) continue;
      const log = await this.#logOf(id, options);
      this.#logs.set(id, log);
      // The later programs exit while the API server is away, which may have been so until just now.
      const isOwnFault =
        name === first && (name === this.#firstSilent || /^(etcd|kube-apiserver)$/.test(name));
      const exits = (this.#exits.get(name) ?? 0) + Number(isOwnFault);
      this.#exits.set(name, exits);
      const badArguments = log.split("\n").filter((line) => BAD_ARGUMENT.test(line));
      if (badArguments.length > 0 || exits >= EXITS)
        throw this.#failure(name, "will not start", badArguments.join("\n") || log, { crashed: name });
    }
    this.#firstSilent = first;

    const lines = (await this.#kubeletLog(options)).split("\n");
    const failures = lines.filter((line) => line.includes(first) && CANNOT_START.test(line));
    if (failures.length >= START_FAILURES)
      throw this.#failure(first, "cannot be started", failures.at(-1) ?? "", { crashed: first });
  }

  async ofKubelet(options: Cancel): Promise<KindredError> {
    const log = await this.#kubeletLog(options);
    const fatal = log
      .split("\n")
      .filter((line) => BAD_ARGUMENT.test(line) || /command failed|Failed to start/.test(line));
    const message = `the kubelet will not start in node "${this.#node.name}":\n${lastErrors(fatal.join("\n") || log)}`;
    return new KindredError("KUBELET_FAILED", message, {
      remedy: "Check the config's kubelet arguments, feature gates and patches.",
    });
  }

  async ofSilence(name: string, options: Cancel): Promise<KindredError> {
    const argv = ["crictl", "ps", "--all", "--latest", "--quiet", "--name", `^${name}$`];
    const id = (await this.#node.exec({ argv }, options)).stdout.trim();
    const log = await (id ? this.#logOf(id, options) : this.#kubeletLog(options));
    return this.#failure(name, `did not answer within ${formatSeconds(LIMIT_MS)}`, log);
  }

  #failure(name: string, problem: string, log: string, cause?: object): KindredError {
    const code = { kubelet: "KUBELET_FAILED", "kube-proxy": "PODS_FAILED" }[name] ?? "CONTROL_PLANE_FAILED";
    const message = `${name} ${problem} in node "${this.#node.name}":\n${lastErrors(log)}`;
    return new KindredError(code, message, { remedy: REMEDY, cause });
  }

  async #exited(options: Cancel): Promise<{ id: string; name: string }[]> {
    const filter = ["--state", "exited", "--label", "io.kubernetes.pod.namespace=kube-system"];
    const argv = ["crictl", "ps", "--all", ...filter, "--output", "json"];
    const { exitCode, stdout } = await this.#node.exec({ argv }, options);
    return listing
      .parse(JSON.parse((exitCode === 0 && stdout) || "{}"))
      .containers.filter(({ createdAt }) => createdAt / 1e6 >= this.#sinceMs)
      .map(({ id, metadata }) => ({ id, name: metadata.name }));
  }

  /** etcd follows its complaint with a long usage text. */
  async #logOf(id: string, options: Cancel): Promise<string> {
    const { stdout, stderr } = await this.#node.exec(
      { argv: ["crictl", "logs", "--tail", "600", id] },
      options,
    );
    return `${stdout}\n${stderr}`;
  }

  async #kubeletLog(options: Cancel): Promise<string> {
    const since = `--since=@${Math.floor(this.#sinceMs / 1000)}`;
    const argv = ["journalctl", "--unit=kubelet", since, "--lines=600", "--output=cat", "--no-pager"];
    return (await this.#node.exec({ argv }, options)).stdout;
  }
}
