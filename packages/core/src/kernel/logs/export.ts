import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { ignoring, KindredError, messageOf } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import { within } from "../../base/wait.ts";
import { clusterNotFound } from "../cluster/discovery.ts";
import { listContainers, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { forEachAddon } from "../context/addons.ts";
import type { Context } from "../context/context.ts";
import { connectApi } from "../kubernetes/api.ts";
import { isKnownBooted } from "../node/boot-gate.ts";
import { CONTAINERD_CONFIG } from "../node/containerd.ts";
import type { NodeHandle } from "../node/handle.ts";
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

/** `afterFailure` takes only the engine's logs of a node that has not been seen to boot, as it may never. */
export async function exportLogs(
  context: Context,
  directory: string,
  { afterFailure = false } = {},
): Promise<void> {
  const { provider, cluster, scope } = context;
  const nodes = await listContainers(provider, cluster.name, context);
  if (nodes.length === 0) throw await clusterNotFound(provider, cluster.name, context);
  await makeFolders(directory, nodes);
  for (const { name, running } of nodes) {
    const message = `${name} is stopped: skipped all but its serial log and inspect data`;
    if (!running && !afterFailure) context.emit({ type: "info", message });
  }

  const failures = new Set<string>();
  const noteFailure = (error: unknown): undefined => void failures.add(messageOf(error).split("\n")[0] ?? "");
  const kubernetesNodes = nodes.filter(({ role }) => role !== "external-load-balancer");
  const reachable = kubernetesNodes.filter(
    ({ running, container }) => running && (!afterFailure || isKnownBooted(provider, container)),
  );
  const holder = reachable[0] ?? (scope.addons.length > 0 ? kubernetesNodes[0] : undefined);
  const record = holder && (await readRecord(holder, context).catch(noteFailure));
  // containerd logs its config, which may also come from a mount, or from kind.
  const containerdConfigs = await context.map(
    reachable,
    (node, context) =>
      node.readFile(CONTAINERD_CONFIG, context).then(String, ignoring("NOT_FOUND")).catch(noteFailure),
    { limit: COLLECTORS_AT_ONCE },
  );
  const limitMs = afterFailure ? SECRETS_LIMIT_AFTER_FAILURE_MS : SECRETS_LIMIT_MS;
  const ofCluster = await askForSecrets(context, reachable, limitMs);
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

  const collectors: Collector[] = [
    () => writeFile(join(directory, "kind-version.txt"), `kindred v${VERSION}\n`),
    async (signal) => {
      const { raw } = await provider.info({ signal });
      await writeFile(join(directory, `${provider.name}-info.txt`), redactor.json(raw));
    },
    async (signal) => {
      if (!record) return;
      await forEachAddon(context.until(signal), record, async (addon, given) => {
        for (const [name, text] of Object.entries((await addon.logs?.(given)) ?? {}))
          await writeFile(join(directory, basename(name)), redactor.text(text));
      });
    },
    ...nodes.flatMap((node) => engineCollectors(node, join(directory, node.name), redactor)),
    ...reachable.flatMap((node) => nodeCollectors(node, join(directory, node.name), redactor, isSafe)),
  ];
  await context.map(collectors, (collect, { signal }) => collect(signal).catch(noteFailure), {
    limit: COLLECTORS_AT_ONCE,
  });
  if (failures.size === 0) return;
  const message = `some logs could not be collected:\n  ${[...failures].join("\n  ")}`;
  throw new KindredError("LOGS_INCOMPLETE", message, { remedy: `The rest are in ${directory}.` });
}

async function makeFolders(directory: string, nodes: readonly NodeHandle[]): Promise<void> {
  for (const { name } of nodes) {
    await mkdir(join(directory, name), { recursive: true }).catch((cause: unknown) => {
      throw new KindredError("LOGS_UNWRITABLE", `cannot write logs to ${directory}: ${messageOf(cause)}`, {
        remedy: "Name a directory that you can write to.",
      });
    });
  }
}

/** Resolves with `undefined` if the API does not answer in time. */
async function askForSecrets(
  context: Context,
  nodes: NodeHandle[],
  limitMs: number,
): Promise<string[] | undefined> {
  const ask = async (signal: AbortSignal): Promise<string[]> =>
    clusterSecrets(await connectApi(membersOf(context.cluster.name, nodes), { signal }), { signal });
  const secrets = await within(limitMs, ask, context).catch(() => undefined);
  context.signal.throwIfAborted();
  return secrets;
}
