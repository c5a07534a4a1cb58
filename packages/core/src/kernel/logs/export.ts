import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { type CallOptions, emitterOf } from "../../base/events.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import { within } from "../../base/wait.ts";
import { VERSION } from "../../base/version.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Scope } from "../context/context.ts";
import { runHooks } from "../context/addons.ts";
import { clusterNotFound } from "../cluster/discovery.ts";
import { listContainers, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { connectApi } from "../kubernetes/api.ts";
import { isKnownBooted } from "../node/boot-gate.ts";
import { CONTAINERD_CONFIG } from "../node/containerd.ts";
import { clusterSecrets } from "./cluster-secrets.ts";
import {
  type Collector,
  engineCollectors,
  isWorkloadLog,
  type LogFilter,
  nodeCollectors,
} from "./node-logs.ts";
import { Redactor } from "./redact.ts";
import { secretsIn } from "./secrets.ts";

const COLLECTORS_AT_ONCE = 12;
const SECRETS_LIMIT_MS = 30_000;
/** A failed operation has little time for all of its logs. */
const SECRETS_LIMIT_AFTER_FAILURE_MS = 4000;

export async function exportLogs(
  cluster: ClusterAccess,
  scope: Scope,
  options: CallOptions & {
    readonly directory: string;
    /** Takes only the engine's logs of a node that has not been seen to boot, as it may never. */
    readonly skipUnbooted?: boolean;
  },
): Promise<void> {
  const { directory, signal } = options;
  const emit = emitterOf(options);
  const provider = await scope.provider(options);
  const nodes = await listContainers(provider, cluster.name, { signal });
  if (nodes.length === 0) throw await clusterNotFound(provider, cluster.name, { signal });

  for (const { name, running } of nodes) {
    await mkdir(join(directory, name), { recursive: true }).catch((cause: unknown) => {
      throw new KindredError("LOGS_UNWRITABLE", `cannot write logs to ${directory}: ${messageOf(cause)}`, {
        remedy: "Name a directory that you can write to.",
      });
    });
    if (!running)
      emit({ type: "info", message: `${name} is stopped: skipped all but its serial log and inspect data` });
  }

  const failures = new Set<string>();
  const noteFailure = (error: unknown): undefined => void failures.add(messageOf(error).split("\n")[0] ?? "");
  const kubernetesNodes = nodes.filter(({ role }) => role !== "external-load-balancer");
  const reachable = kubernetesNodes.filter(
    ({ running, container }) => running && (!options.skipUnbooted || isKnownBooted(provider, container)),
  );
  const holder = reachable[0] ?? (scope.addons.length > 0 ? kubernetesNodes[0] : undefined);
  const record = holder && (await readRecord(holder, { signal }).catch(noteFailure));
  // containerd logs its config, which may also come from a mount, or from kind.
  const containerdConfigs = await mapConcurrently(
    reachable,
    (node, signal) =>
      node.readFile(CONTAINERD_CONFIG, { signal }).then(String, ignoring("NOT_FOUND")).catch(noteFailure),
    { signal, limit: COLLECTORS_AT_ONCE },
  );
  const readSecrets = async (signal: AbortSignal): Promise<string[]> =>
    clusterSecrets(await connectApi(membersOf(cluster.name, reachable), { signal }), { signal });
  const limitMs = options.skipUnbooted ? SECRETS_LIMIT_AFTER_FAILURE_MS : SECRETS_LIMIT_MS;
  const ofCluster = await within(limitMs, readSecrets, { signal }).catch(() => undefined);
  signal?.throwIfAborted();
  const isSafe: LogFilter = (path) => {
    if (ofCluster || !isWorkloadLog(path)) return true;
    failures.add("those of your own pods, since the API server did not say which Secrets to hide in them");
    return false;
  };
  const redactor = new Redactor([
    ...(ofCluster ?? []),
    ...secretsIn([
      record,
      { containerdConfigPatches: containerdConfigs },
      nodes.map(({ container }) => container.raw),
      Object.fromEntries(Object.entries(scope.env).filter(([name]) => /_proxy$/i.test(name))),
    ]),
  ]);

  const addonLogs: Collector = async (signal) => {
    if (!record) return;
    await runHooks({ scope, cluster, provider, record, signal, emit }, async (addon, context) => {
      for (const [name, text] of Object.entries((await addon.logs?.(context)) ?? {}))
        await writeFile(join(directory, basename(name)), redactor.text(text));
    });
  };
  const collectors: Collector[] = [
    () => writeFile(join(directory, "kind-version.txt"), `kindred v${VERSION}\n`),
    async (signal) => {
      const { raw } = await provider.info({ signal });
      await writeFile(join(directory, `${provider.name}-info.txt`), redactor.json(raw));
    },
    addonLogs,
    ...nodes.flatMap((node) => engineCollectors(node, join(directory, node.name), redactor)),
    ...reachable.flatMap((node) => nodeCollectors(node, join(directory, node.name), redactor, isSafe)),
  ];

  await mapConcurrently(collectors, (collect, signal) => collect(signal).catch(noteFailure), {
    signal,
    limit: COLLECTORS_AT_ONCE,
  });
  if (failures.size === 0) return;
  throw new KindredError(
    "LOGS_INCOMPLETE",
    `some logs could not be collected:\n  ${[...failures].join("\n  ")}`,
    {
      remedy: `The rest are in ${directory}.`,
    },
  );
}
